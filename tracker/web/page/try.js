// The page of `twintouch try`: what to press, and what has been drawn.

import { byId, colour, counted, say, tint } from "./kit.js";
import { command, converse, isSilent } from "./line.js";
import { Pen } from "./pen.js";
import { drawSpots, pictureOf } from "./spots.js";

const CORNERS = [["top left", 0, 0], ["top right", 1, 0], ["bottom right", 1, 1], ["bottom left", 0, 1]];
const PICTURE_EVERY = 4; // questions

const strokes = new Map();
let [last, asked] = [0, 0];

function taskOf({ phase, corners, is_live }) {
  if (!is_live) return phase === "drawing" ? `The video has drawn ${counted(strokes.size, "stroke")}.` : "Learning from the video.";
  if (phase === "presses") return "Press the sheet with one finger for a second, and lift it. Do that a few times.";
  return phase === "corners" ? `Press the sheet's ${CORNERS[corners % 4][0]} corner for a second.` : "Draw on the sheet.";
}

async function showCamera([camera]) {
  if (!camera) return;
  const picture = await pictureOf(camera.picture);
  const pen = new Pen(byId("camera"), picture.width / picture.height);
  pen.ink.drawImage(picture, 0, 0, pen.width, pen.height);
  drawSpots(pen, camera.spots);
}

function show(answer) {
  const { phase, corners, points, surface, fingers, problems, cameras } = answer;
  for (const [number, id, x, y] of points) {
    if (!strokes.has(id)) strokes.set(id, []);
    strokes.get(id).push([x, y]);
    last = number;
  }
  const pen = new Pen(byId("sheet"), surface.width_mm / surface.height_mm);
  pen.box([0, 0, 1, 1], { fill: colour("night") });
  for (const [id, path] of strokes) {
    pen.ring(path[0], 4, { fill: tint(id) });
    pen.path(path, { stroke: tint(id), width: 6 });
  }
  if (phase === "corners") pen.ring(CORNERS[corners % 4].slice(1), 40, { fill: colour("accent") });
  say(byId("task"), taskOf(answer));
  say(byId("learnt"), phase === "presses" ? "" : `Fingers are ${fingers.polarity} here, and about ${fingers.finger_mm} mm wide.`);
  say(byId("trouble"), problems.join(" "));
  byId("corners").hidden = !answer.is_live || phase !== "drawing";
  if (cameras) showCamera(cameras);
}

byId("clear").onclick = async () => (await command({ ask: "clear" })) && strokes.clear();
byId("corners").onclick = () => command({ ask: "corners" });
setInterval(() => (byId("state").hidden = !isSilent()), 500);
converse(() => ({ ask: ++asked % PICTURE_EVERY ? "points" : "camera", after: last }), show);
