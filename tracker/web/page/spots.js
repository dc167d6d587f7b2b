// A camera's picture, and the outlines on it with the tracker's reasons.

import { colour } from "./kit.js";

export async function pictureOf(src) {
  const image = Object.assign(new Image(), { src });
  await image.decode();
  return image;
}

export function drawSpots(pen, spots) {
  for (const { outline, down, label } of spots) {
    pen.path(outline, { closed: true, stroke: colour(down ? "good" : "bad"), width: 2 });
    if (label) pen.text(label, outline.reduce((a, b) => (b[1] < a[1] ? b : a)), -10, colour(down ? "good" : "bad"));
  }
}
