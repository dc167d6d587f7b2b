// Light: exposure, gain and polarity, and how far a finger stands out of the noise.

import { lost } from "./aim.js";
import { cards } from "./cameras.js";
import { byId, say } from "./kit.js";
import { command } from "./line.js";

const CLEAR = 20; // times the noise. A candidate needs 5, and a light or fast touch has a third of a press
export const TOO_WHITE = 0.1; // of the picture
const HOLD_MS = 1500; // the meter keeps its peak, so that a lifting finger does not pull it down
const FORGET_MS = 30000;
const SHORTEST_MS = 0.1;

const readings = new Map();
let searching = false;

export function light({ names, steps }, cameras) {
  searching = ["clear", "finger"].includes(steps.finder.phase);
  say(byId("find"), searching ? "Stop" : "Find the light");
  say(byId("finder"), steps.finder.message);
  byId("finder").className = searching ? "asking" : steps.finder.phase === "failed" ? "bad" : "";
  byId("polarity").disabled = searching;
  if (document.activeElement !== byId("polarity")) byId("polarity").value = steps.polarity;
  cards.forEach((card) => showSliders(card, steps.cameras[card.index]));
  for (const camera of cameras.filter((each) => "contrast" in each)) measure(camera, steps);

  if (!cards.every(({ live }) => live)) return lost(names);
  if (searching) return ["fair", "Finding the light."];
  for (const [index, name] of names.entries()) {
    const { contrast, white } = readings.get(index) ?? {};
    if (white > TOO_WHITE) return ["bad", `Camera ${name} has too much light: ${Math.round(100 * white)} % is white.`];
    if (!contrast) return ["fair", `Camera ${name} sees no finger yet.`];
    if (contrast < CLEAR) return ["fair", `Fingers are faint to camera ${name}.`];
  }
  return ["good", "Fingers stand out clearly."];
}

function measure({ index, contrast, white }, { polarity, cameras }) {
  const [settings, now] = [JSON.stringify([polarity, cameras[index].values]), performance.now()];
  const reading = readings.get(index)?.settings === settings ? readings.get(index) : { settings, contrast: 0 };
  if (contrast > reading.contrast || now - reading.at > (contrast ? HOLD_MS : FORGET_MS)) {
    Object.assign(reading, { contrast: contrast ?? 0, at: now });
  }
  readings.set(index, { ...reading, white });
  const gauge = cards[index].part(".contrast");
  gauge.control.value = reading.contrast;
  say(gauge.lastChild, reading.contrast ? `${Math.round(reading.contrast)} × the noise` : "no finger yet");
}

function showSliders({ index, part }, { values, ranges, fps }) {
  for (const [key, unit] of [["exposure_ms", " ms"], ["gain", ""]]) {
    const { control: slider, lastChild: output } = part(`.${key}`);
    slider.disabled = searching || !ranges[key];
    say(output, !ranges[key] ? "no such control" : key in values ? `${values[key]}${unit}` : "the camera's choice");
    if (!ranges[key]) continue;
    const [low, high] = ranges[key];
    // An exposure longer than a frame would slow the camera.
    const scale = key === "gain"
      ? { min: Math.max(low, 0), max: high, step: high - low > 30 ? 1 : 0.1 }
      : { min: Math.ceil(10 * Math.max(low, SHORTEST_MS) - 1e-6) / 10, max: Math.min(high, 1000 / fps), step: 0.1 };
    if (document.activeElement !== slider) Object.assign(slider, scale, { value: values[key] ?? scale.min });
    slider.oninput = () => command({ ask: "controls", camera: index, [key]: slider.valueAsNumber }, `${key} ${index}`);
  }
}

byId("find").onclick = () => command({ ask: searching ? "cancel" : "find light" });
byId("polarity").onchange = ({ target }) => command({ ask: "polarity", polarity: target.value });
