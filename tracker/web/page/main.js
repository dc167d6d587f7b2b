// The conversation with the tracker: one question at a time, so a slow browser just asks less often.

import { showCalibration, stageIsOpen } from "./calibration.js";
import { showCameras } from "./cameras.js";
import { showHealth, showOffline, showRefusal } from "./health.js";
import { byId } from "./kit.js";
import { showCoverage, showTouches } from "./surface.js";

const TOUCHES_MS = 33;
const CAMERAS_MS = 200;
const RETRY_MS = 1000;

const commands = [];
let camerasAt = -Infinity;

function nextQuestion() {
  if (commands.length) return commands.shift();
  if (stageIsOpen() || performance.now() - camerasAt < CAMERAS_MS) return { ask: "touches" };
  camerasAt = performance.now();
  return { ask: "cameras", layer: document.querySelector("[name=layer]:checked").value };
}

function show(answer) {
  if (answer.error) return showRefusal(answer.error);
  if (answer.cameras) {
    showCoverage(answer.surface, answer.cameras);
    showCameras(answer.cameras);
    showHealth(answer.health);
  }
  showTouches(answer.touches);
  showCalibration(answer.calibration, answer.touches);
}

function connect() {
  const socket = new WebSocket(`ws://${location.host}/socket`);
  const ask = () => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(nextQuestion()));
  socket.onopen = ask;
  socket.onmessage = ({ data }) => {
    setTimeout(() => requestAnimationFrame(ask), TOUCHES_MS / 2); // a hidden tab asks nothing
    show(JSON.parse(data));
  };
  socket.onclose = () => {
    commands.length = 0;
    showOffline();
    showCalibration(null, []);
    setTimeout(connect, RETRY_MS);
  };
}

for (const ask of ["relearn", "undo", "cancel"]) byId(ask).onclick = () => commands.push({ ask });
byId("calibrate").onclick = () => byId("setup").showModal();
byId("setup").onsubmit = ({ submitter, target: { columns, rows } }) => {
  if (submitter.value !== "start") return;
  document.documentElement.requestFullscreen?.().catch(() => {}); // the stage warns if that was refused
  commands.push({ ask: "calibrate", columns: columns.valueAsNumber, rows: rows.valueAsNumber });
};
connect();
