// The way through the set-up. Each step shows its part of the page, and the tracker judges them all.

import { aim } from "./aim.js";
import { calibrate } from "./calibrate.js";
import { test } from "./exam.js";
import { byId, hideToast, say } from "./kit.js";
import { light } from "./light.js";
import { command } from "./line.js";
import { mask } from "./mask.js";
import { teach } from "./teach.js";

const STEPS = { aim, light, mask, calibrate, teach, test };
const NAMES = Object.keys(STEPS);
const METERS = { aim: "focus", light: "light", mask: "lamps" };

let current = "live";

export const meterWanted = () => METERS[current] ?? null;

export function showSteps(table, answer) {
  const { steps, health, verdicts } = table;
  if (steps && !location.hash && !health.calibrated) location.replace("#/aim");
  const [before, wanted] = [current, location.hash.slice(2)];
  current = steps && NAMES.includes(wanted) ? wanted : "live";
  document.body.dataset.step = current;
  byId("steps").hidden = !steps;
  for (const part of document.querySelectorAll("[data-steps]")) part.hidden = !part.dataset.steps.split(" ").includes(current);
  for (const link of byId("steps").children) link.setAttribute("aria-current", link.id === current && "step");
  for (const name of steps ? NAMES : []) byId(name).classList.toggle("passed", verdicts[name].tone === "good");
  byId("simulated").hidden = byId("rehearsal").hidden = !steps?.simulated;
  say(byId("rest"), steps?.hands_rest ? "Move the hands" : "Rest the hands");
  byId("rest").onclick = () => command({ ask: "rehearse", event: steps.hands_rest ? "move" : "rest" });
  if (current === "live") return;

  const next = NAMES[NAMES.indexOf(current) + 1];
  say(byId("step-title"), byId(current).textContent);
  say(byId("next"), next ? `Next: ${byId(next).textContent}` : "Finish");
  byId("next").hash = `/${next ?? "live"}`;
  if (current !== before) byId("step-title").focus();
  STEPS[current](table, answer.cameras ?? []);
  byId("verdict").className = verdicts[current].tone;
  say(byId("verdict"), verdicts[current].text);
}

byId("steps").onclick = byId("next").onclick = hideToast;
byId("knock").onclick = () => command({ ask: "rehearse", event: "knock" });
