// Each camera's picture, with its contours, and why a blob is no touch.

import { Pen, byId, colour, element } from "./kit.js";

export function showCameras(cameras) {
  const shelf = byId("cameras");
  if (!cameras.length) return; // keep the last pictures while the background is relearnt
  while (shelf.children.length > cameras.length) shelf.lastChild.remove();
  while (shelf.children.length < cameras.length) {
    shelf.append(element("figure", [element("canvas", []), element("figcaption", [])]));
  }
  cameras.forEach((camera, n) => draw(camera, ...shelf.children[n].children));
}

async function draw({ name, picture, spots }, canvas, caption) {
  const image = Object.assign(new Image(), { src: picture });
  await image.decode();
  const pen = new Pen(canvas, image.width / image.height);
  pen.ink.drawImage(image, 0, 0, pen.width, pen.height);
  for (const { outline, flaw } of spots) {
    pen.path(outline, { closed: true, stroke: colour(flaw ? "bad" : "good"), width: 2 });
    if (flaw) pen.text(flaw, outline[0], -12, colour("bad"));
  }
  const rejected = spots.filter(({ flaw }) => flaw).length;
  caption.textContent = `Camera ${name}: ${spots.length - rejected} fingertips, ${rejected} rejected`;
}
