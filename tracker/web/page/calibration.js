// The full-screen stage: one target at a time, then a drawing test. Every viewer sees the same one.

import { Pen, byId, colour, element, tint } from "./kit.js";

const RUNNING = ["touching", "fitting"];
const HEADINGS = {
  fitting: "Fitting the lenses",
  done: "Calibrated. Draw to test it.",
  failed: "The calibration is not used",
  cancelled: "Cancelled",
};
const MOST_STROKES = 60;
const MOST_POINTS = 600;

const stage = byId("stage");
const strokes = new Map();

export const stageIsOpen = () => !stage.hidden;

export function showCalibration(calibration, touches) {
  byId("calibrate").hidden = !calibration;
  const running = RUNNING.includes(calibration?.phase);
  if (running) stage.hidden = false;
  if (!calibration && stageIsOpen()) close();
  if (!stageIsOpen()) return;

  const { phase, target, targets, errors = [], region: [left, top, right, bottom] = [0, 0, 1, 1] } = calibration;
  const onDisplay = (each) => ({ ...each, x: (each.x - left) / (right - left), y: (each.y - top) / (bottom - top) });
  const pen = new Pen(byId("targets"));
  const messages = [...calibration.messages];
  if (phase === "touching") {
    drawTargets(pen, calibration);
    messages.push("Hold a finger in the ring until it is full. These buttons need a mouse or a second browser.");
    if (!fillsScreen()) messages.push("This page does not fill its screen. Touch only where it is shown full screen.");
  }
  drawErrors(pen, errors.map(onDisplay));
  if (phase === "done") drawStrokes(pen, touches.map(onDisplay));
  else strokes.clear();

  byId("step").textContent = HEADINGS[phase] ?? `Target ${target + 1} of ${targets.length}`;
  byId("messages").replaceChildren(...messages.map((text) => element("p", text)));
  byId("guide").classList.toggle("high", targets?.[target]?.[1] > 0.5);
  const shown = { undo: phase === "touching", cancel: running, clear: phase === "done", finish: !running };
  for (const [id, visible] of Object.entries(shown)) byId(id).hidden = !visible;
}

const fillsScreen = () => document.fullscreenElement || (innerWidth >= screen.width && innerHeight >= screen.height);

function drawTargets(pen, { target, targets, held }) {
  targets.forEach((point, n) => pen.ring(point, 3, { fill: colour(n < target ? "good" : "line") }));
  const point = targets[target];
  if (!point) return;
  const radius = Math.min(Math.max(pen.width / 40, 18), 48); // wider than the finger that covers it
  pen.ring(point, radius, { stroke: colour("dim"), width: 2 });
  if (held) pen.ring(point, radius, { share: held, stroke: colour(held < 1 ? "accent" : "good"), width: 7 });
  pen.ring(point, 4, { fill: colour("ink") });
}

function drawErrors(pen, errors) {
  for (const { x, y, mm } of errors) {
    pen.ring([x, y], 4, { fill: colour(mm < 1 ? "good" : mm < 2 ? "fair" : "bad") });
    pen.text(mm.toFixed(1), [x, y], 16, colour("dim"));
  }
}

function drawStrokes(pen, touches) {
  for (const { id, x, y } of touches) {
    strokes.set(id, [...(strokes.get(id) ?? []).slice(-MOST_POINTS), [x, y]]);
    pen.ring([x, y], 22, { stroke: tint(id), width: 2 });
  }
  if (strokes.size > MOST_STROKES) strokes.delete(strokes.keys().next().value);
  for (const [id, points] of strokes) pen.path([points[0], ...points], { stroke: tint(id), width: 3 });
}

function close() {
  stage.hidden = true;
  if (document.fullscreenElement) document.exitFullscreen();
}

byId("clear").onclick = () => strokes.clear();
byId("finish").onclick = close;
