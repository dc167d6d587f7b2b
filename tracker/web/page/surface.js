// The surface: what each camera covers, and the touches with their trails.

import { Pen, byId, colour, element, tint } from "./kit.js";

const TRAIL_MS = 700;

let aspect = 16 / 9;
let covering = [];
let trails = new Map();

export function showCoverage({ width_mm, height_mm }, cameras) {
  aspect = width_mm / height_mm;
  covering = cameras;
  byId("surface-size").textContent = `${width_mm} × ${height_mm} mm`;
  const keys = cameras.map(({ index, name }) => {
    const swatch = element("span", "■ ");
    swatch.style.color = tint(index);
    return element("span", [swatch, `Camera ${name}`]);
  });
  const overlap = cameras.length > 1 ? [element("span", "The lighter band is the overlap.")] : [];
  byId("legend").replaceChildren(...keys, ...overlap);
}

export function showTouches(touches) {
  const now = performance.now();
  const recent = (id) => (trails.get(id) ?? []).filter(([, , then]) => now - then < TRAIL_MS);
  trails = new Map(touches.map(({ id, x, y }) => [id, [...recent(id), [x, y, now]]]));
  byId("count").textContent = touches.length;

  const pen = new Pen(byId("surface"), aspect);
  pen.fill(colour("night"));
  for (const { index, coverage } of covering) {
    pen.path(coverage, { closed: true, fill: `${tint(index)}16`, stroke: `${tint(index)}70`, width: 1 });
  }
  const radius = Math.min(pen.width / 70, 11);
  for (const [id, trail] of trails) {
    pen.path(trail, { stroke: `${tint(id)}99`, width: radius / 3 });
    pen.ring(trail.at(-1), radius, { fill: `${tint(id)}55`, stroke: tint(id), width: 2 });
    pen.text(id, trail.at(-1), -1.9 * radius, colour("ink"));
  }
}
