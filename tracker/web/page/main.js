// Keeps what the tracker said last, and has each part of the page show it.

import { showCameras } from "./cameras.js";
import { showHealth, showOffline } from "./health.js";
import { byId, toast } from "./kit.js";
import { command, converse, isSilent } from "./line.js";
import { screenReport, showStage, stageIsOpen } from "./stage.js";
import { meterWanted, showSteps } from "./steps.js";
import { showSurface } from "./surface.js";

const CAMERAS_MS = 200;
const LOOK_MS = 100;

const table = { cameras: [] };
let askedAt = -Infinity;

function nextQuestion() {
  if (performance.now() - askedAt < CAMERAS_MS) return { ask: "touches", ...screenReport() };
  askedAt = performance.now();
  if (stageIsOpen()) return { ask: "health", ...screenReport() };
  return { ask: "cameras", layer: document.querySelector("[name=layer]:checked").value, meter: meterWanted() };
}

function show(answer) {
  Object.assign(table, answer);
  if (!table.health) return;
  showStage(table);
  if (answer.health) showHealth(table);
  if (answer.cameras) showCameras(table);
  showSteps(table, answer);
  showSurface(table);
}

function checkSilence() {
  if (!isSilent() || performance.now() < 2 * CAMERAS_MS) return;
  askedAt = -Infinity;
  showOffline();
  if (table.health) showStage(table);
}

byId("relearn").onclick = async () => {
  if (await command({ ask: "relearn" })) toast("The background is relearnt: what the cameras see now counts as empty.", "good");
};
converse(nextQuestion, show);
setInterval(checkSilence, LOOK_MS);
