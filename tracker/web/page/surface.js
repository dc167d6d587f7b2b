// The surface: what each camera covers, the things that lie there, and the touches with their trails.

import { byId, colour, element, fill, say, tint } from "./kit.js";
import { Pen } from "./pen.js";

const TRAIL_MS = 700;

let trails = new Map();
const covering = new Map();

// A touch has the colour of the camera that sees it, and is white where several do.
export const touchColour = ({ cameras }) => (cameras.length === 1 ? tint(cameras[0]) : "#e8edf4");

export function showSurface({ surface: { width_mm, height_mm }, names, cameras, health, touches, objects, blobs, tag_mm }) {
  if (health.silent) return;
  const now = performance.now();
  const recent = (id) => (trails.get(id) ?? []).filter(([, , then]) => now - then < TRAIL_MS);
  trails = new Map(touches.map(({ id, x, y }) => [id, [...recent(id), [x, y, now]]]));
  for (const { index, coverage } of cameras) covering.set(index, coverage);

  say(byId("count"), touches.length);
  say(byId("count-word"), touches.length === 1 ? "touch" : "touches");
  say(byId("surface-size"), `${width_mm} × ${height_mm} mm`);
  const keys = names.map((name, index) => [tint(index), `Camera ${name}`]);
  if (names.length > 1) keys.push([touchColour({ cameras: [] }), "Seen by several"]);
  if (tag_mm) keys.push([colour("fair"), "A tag, with its number. Its top edge is thick"]);
  if (blobs.length) keys.push([colour("dim"), "A thing with no tag"]);
  fill(byId("legend"), keys, key);

  const pen = new Pen(byId("surface"), width_mm / height_mm);
  pen.box([0, 0, 1, 1], { fill: colour("night") });
  for (const [index, coverage] of covering) {
    const live = health.cameras[index]?.live ?? true;
    const look = live ? { fill: `${tint(index)}16`, stroke: `${tint(index)}70` } : { stroke: colour("bad"), dash: [6, 6] };
    if (index < names.length) pen.path(coverage, { closed: true, width: 1, ...look });
  }
  for (const { x, y, major_mm, minor_mm, angle } of blobs) {
    const [cos, sin] = [Math.cos, Math.sin].map((of) => of((angle * Math.PI) / 180));
    const rim = Array.from({ length: 32 }, (_, n) => {
      const [along, across] = [major_mm * Math.cos((n * Math.PI) / 16), minor_mm * Math.sin((n * Math.PI) / 16)];
      return [x + (along * cos - across * sin) / 2 / width_mm, y + (along * sin + across * cos) / 2 / height_mm];
    });
    pen.path(rim, { closed: true, stroke: colour("dim"), width: 2 });
  }
  for (const { marker, x, y, angle } of objects) {
    const corner = (degrees) => {
      const [radians, reach] = [((angle + degrees) * Math.PI) / 180, tag_mm * Math.SQRT1_2];
      return [x + (reach * Math.sin(radians)) / width_mm, y - (reach * Math.cos(radians)) / height_mm];
    };
    pen.path([-45, 45, 135, 225].map(corner), { closed: true, stroke: colour("fair") });
    pen.path([-45, 45].map(corner), { stroke: colour("fair"), width: 5 }); // its top edge
    pen.text(marker, [x, y], 0, colour("ink"));
  }
  const radius = Math.min(Math.max(pen.width, pen.height) / 70, 11);
  for (const touch of touches) {
    const [ink, place] = [touchColour(touch), [touch.x, touch.y]];
    pen.path(trails.get(touch.id), { stroke: `${ink}99`, width: radius / 3 });
    pen.ring(place, radius, { fill: `${ink}55`, stroke: ink, width: 2 });
    pen.text(touch.id, place, -1.9 * radius, colour("ink"));
  }
}

function key([ink, text]) {
  const swatch = element("span", "■ ");
  swatch.style.color = ink;
  return element("span", [swatch, text]);
}
