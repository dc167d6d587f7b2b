// Aim: which camera sees a finger, whether they overlap, the focus, and whether a knock would show.

import { cards, fingertips } from "./cameras.js";
import { say } from "./kit.js";

const SHARP = 0.25; // of a fingertip: with more, two that touch run together
const SHOWN = 3; // readings in the figure. The verdict takes the best of more: a hand's own edges are soft
const JUDGED = 25;

const touched = new Set();
const overlapping = new Set();
const blurs = new Map();
const bare = new Map();
const least = (index, count) => Math.min(...(blurs.get(index) ?? []).slice(-count));

// A hand hides marks for a moment, so most readings decide.
function cornersToMark(index) {
  const readings = bare.get(index) ?? [];
  const wanting = readings.filter((each) => each.length);
  return 2 * wanting.length >= readings.length ? (wanting[wanting.length - 1] ?? null) : null;
}

export function aim({ names, steps }, cameras) {
  if (!cameras.some((each) => "blur_mm" in each)) return cards.every(({ live }) => live) ? null : lost(names);
  const enough_mm = SHARP * steps.finger_mm;
  const seeing = cameras.filter((each) => cards[each.index].live && fingertips(each));
  for (const camera of seeing) {
    touched.add(camera.index);
    if (seeing.length > 1 && seeing.every((each) => fingertips(each) === 1)) overlapping.add(camera.index);
  }
  for (const { index, blur_mm, corners_to_mark } of cameras) {
    bare.set(index, [...(bare.get(index) ?? []), corners_to_mark].slice(-JUDGED));
    cards[index].corners = cornersToMark(index);
    if (blur_mm !== null) blurs.set(index, [...(blurs.get(index) ?? []), blur_mm].slice(-JUDGED));
    const gauge = cards[index].part(".focus");
    gauge.control.value = blur_mm === null ? 0 : enough_mm / (enough_mm + least(index, SHOWN));
    say(gauge.lastChild, blur_mm === null ? "no edge in view" : `${least(index, SHOWN).toFixed(1)} mm of blur`);
  }

  const first = (wrong) => names.find((_, index) => wrong(index));
  let name;
  if (!cards.every(({ live }) => live)) return lost(names);
  if ((name = first((index) => !touched.has(index)))) return ["fair", `Camera ${name} has seen no finger yet. If it is dark or white, do Light first.`];
  if (names.length > 1 && (name = first((index) => !overlapping.has(index)))) return ["fair", `Put one finger where camera ${name} and its neighbour both see it.`];
  if ((name = first((index) => least(index, JUDGED) > enough_mm))) return ["fair", `Focus camera ${name}, to ${enough_mm.toFixed(1)} mm of blur or less.`];
  if ((name = first(cornersToMark))) {
    const corners = cornersToMark(names.indexOf(name)).join(", ");
    return ["fair", `Camera ${name} sees too few fixed marks to notice a knock. Stick tape at the surface's edge in these corners of its picture: ${corners}.`];
  }
  return ["good", `${names.length > 1 ? "The cameras overlap, and are" : "The camera is"} in focus. A knock would show.`];
}

export const lost = (names) => ["bad", `Camera ${names[cards.findIndex(({ live }) => !live)]} has no picture.`];
