// Each camera's picture, with its contours, why a blob is no touch, and what is ignored.

import { byId, colour, counted, say, tint } from "./kit.js";
import { Pen } from "./pen.js";
import { drawSpots, pictureOf } from "./spots.js";

const STALE_MS = 1200;

// For each camera: its part of the page, and the region that is being drawn on it.
export const cards = [];

const fingertips = ({ spots }) => spots.filter(({ down }) => down).length;
const rejected = ({ spots }) => spots.filter(({ down, label }) => label && !down).length; // a palm has many peaks, and one label

export function showCameras({ names, cameras, health }) {
  while (cards.length > names.length) cards.pop().figure.remove();
  while (cards.length < names.length) cards.push(newCard(cards.length));
  for (const card of cards) {
    const { index, part } = card;
    const camera = cameras.find((each) => each.index === index);
    if (camera) card.seenAt = performance.now();
    // A camera has no picture for a moment whenever its background is relearnt.
    card.live = (health.cameras[index]?.live ?? true) && performance.now() - card.seenAt < STALE_MS;
    card.figure.classList.toggle("down", !card.live);
    card.figure.classList.toggle("touched", Boolean(card.live && camera && fingertips(camera)));
    say(part(".name"), `Camera ${names[index]}`);
    part("canvas").setAttribute("aria-label", `The picture of camera ${names[index]}`);
    if (!card.live) say(part(".count"), ": no picture");
    else if (camera) say(part(".count"), `: ${counted(fingertips(camera), "fingertip")}, ${rejected(camera)} rejected`);
    if (camera) draw(card, camera);
  }
}

function newCard(index) {
  const figure = byId("camera").content.firstElementChild.cloneNode(true);
  figure.style.setProperty("--tint", tint(index));
  byId("cameras").append(figure);
  return { index, figure, part: (selector) => figure.querySelector(selector), seenAt: -Infinity, dragged: null };
}

async function draw(card, { picture, spots, ignored, lamps = [], corners_to_mark = [] }) {
  const image = await pictureOf(picture);
  const pen = new Pen(card.part("canvas"), image.width / image.height, 0.5);
  pen.ink.drawImage(image, 0, 0, pen.width, pen.height);
  ignored.forEach((region, n) => {
    pen.box(region, { fill: "#fbbf2440", stroke: colour("fair") });
    pen.text(`ignored ${n + 1}`, [(region[0] + region[2]) / 2, region[1]], -9, colour("fair"));
  });
  for (const region of [...lamps, card.dragged].filter(Boolean)) pen.box(region, { stroke: colour("fair"), dash: [4, 5] });
  for (const corner of corners_to_mark) {
    const [x, y] = [corner.endsWith("left") ? 0.03 : 0.75, corner.startsWith("top") ? 0.03 : 0.75];
    pen.box([x, y, x + 0.22, y + 0.22], { stroke: colour("fair"), dash: [4, 5] });
    pen.text("tape here", [x + 0.11, y + 0.11], 0, colour("fair"));
  }
  drawSpots(pen, spots);
}
