// Starting a pass, its outcome, and the calibration in use.

import { byId, colour, element, fill, prose, say } from "./kit.js";
import { Pen } from "./pen.js";
import { startOnStage } from "./stage.js";

const BORDER = 0.06; // of the map, so that the outer figures have room

export function calibrate({ names, steps, calibration: { phase, messages, errors }, surface, grid }) {
  ["columns", "rows"].forEach((name, n) => (byId("pass").elements[name].defaultValue = grid[n])); // what was typed stays
  const each = (verb, realign) => names.map((name, camera) => [`${verb} camera ${name}`, { camera, realign }]);
  const partial = names.length > 1 ? [...each("Realign", true), ...each("Redo", false)] : [];
  const kinds = [["Calibrate everything", {}], ["Realign, with four touches a camera", { realign: true }], ...partial];
  fill(byId("pass").elements.kind, kinds, ([text, fields]) => new Option(text, JSON.stringify(fields)));

  fill(byId("outcome-text"), messages, (text) => element("p", prose(text), phase === "failed" || phase === "lost" ? "bad" : ""));
  say(byId("in-use"), phase === "done" ? "" : steps.in_use?.text ?? "No calibration is in use.");
  const shown = errors ?? steps.in_use?.errors ?? [];
  byId("errors").hidden = !shown.length;
  if (shown.length) drawErrors(shown, surface);
}

function drawErrors(errors, { width_mm, height_mm }) {
  const pen = new Pen(byId("errors"), width_mm / height_mm, 0.45);
  const inset = (share) => BORDER + share * (1 - 2 * BORDER);
  pen.box([0, 0, 1, 1], { fill: colour("night") });
  for (const { x, y, mm } of errors) {
    pen.ring([inset(x), inset(y)], 3, { fill: colour(mm < 1 ? "good" : mm < 2 ? "fair" : "bad") });
    pen.text(mm.toFixed(1), [inset(x), inset(y)], 11, colour("dim"));
  }
}

byId("pass").onsubmit = (event) => {
  event.preventDefault();
  const { kind, columns, rows } = event.target.elements;
  startOnStage({ ask: "calibrate", columns: columns.valueAsNumber, rows: rows.valueAsNumber, ...JSON.parse(kind.value) });
};
