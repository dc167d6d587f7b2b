// Rates, latency by stage, the links, what is wrong, and what was set on the page.

import { byId, element, fill, prose, row, say, toast } from "./kit.js";
import { command, isRefused, whySilent } from "./line.js";

const SAVING_MS = 60000; // for the user to choose a folder

export function showHealth({ health, steps, has_files, wear }) {
  say(byId("table-name"), health.name);
  document.title = `${health.name} · twintouch`;
  byId("files").hidden = !has_files;
  showAdjustments(health, steps);
  if (health.silent) return showStale("Stopped", health.problems);
  document.body.classList.remove("stale");
  // A search tries out exposures that nobody has chosen, and all their faults end with it.
  if (["clear", "finger"].includes(steps?.finder.phase)) showState("Finding the light", "fair", []);
  else showState(...(health.degraded ? ["Degraded", "fair"] : ["Tracking", "good"]), health.problems);
  byId("wear-table").hidden = !wear.length;
  fill(byId("wear"), wear, ([name, readings]) => row([`Camera ${name}`, ...readings.map(([text, ok]) => element("span", text || "–", ok ? "" : "bad"))]));
  // The loop makes an update for each camera's frame, so its own rate is their sum.
  say(byId("fps"), Math.round(health.cameras.length ? Math.max(...health.cameras.map(({ fps }) => fps)) : health.fps));
  say(byId("device"), `Version ${health.version}, on ${health.device}, ${health.calibrated ? "calibrated" : "not calibrated"}`);

  const stages = [
    ["Capture", health.latency_ms.capture],
    ["Tracking", health.latency_ms.tracking],
    ...health.outputs.map(({ name, latency_ms }) => [`Frame to ${name}`, latency_ms]),
  ];
  const ms = (value) => (health.fps && value !== undefined ? value.toFixed(1) : "–");
  fill(byId("latency"), stages.map(([name, { median, p99 }]) => [name, ms(median), ms(p99)]), row);
  const links = [
    ...health.cameras.map(({ name, state, ok, live, fps, dropped, damaged }) => (
      [`Camera ${name}`, ok, live ? `${state}, ${fps} fps, ${dropped} dropped, ${damaged} damaged` : "down"]
    )),
    ...health.outputs.map(({ name, ok, bytes }) => [name, ok, ok ? `${(bytes / 1000).toFixed(1)} kB sent` : "down"]),
  ];
  fill(byId("links"), links, ([name, ok, detail]) => row([[element("span", "● ", ok ? "good" : "bad"), name], detail]));
}

export function showOffline() {
  showStale(isRefused() ? "Refused" : "Offline", [isRefused() ? whySilent() : `${whySilent()} Trying again.`]);
}

function showStale(word, problems) {
  document.body.classList.add("stale");
  showState(word, "bad", problems);
  for (const id of ["fps", "count"]) say(byId(id), "–");
  for (const id of ["latency", "links"]) fill(byId(id), [], row);
}

function showState(word, tone, problems) {
  say(byId("state"), word);
  byId("state").className = `pill ${tone}`;
  fill(byId("problems"), problems, (text) => element("li", prose(text)));
}

function showAdjustments({ adjustments, adjustments_file }, steps) {
  const text = (value) => (Array.isArray(value) ? `${value.length || "no"} region${value.length === 1 ? "" : "s"}` : value ?? "not set");
  const rows = adjustments.map(({ camera, key, value, config }) => (
    [camera ? `${key} of camera ${camera}` : key, `${text(value)}`, `${text(config)}`]
  ));
  byId("adjusted-card").hidden = !rows.length && !steps?.can_undo_reset;
  byId("adjusted-table").hidden = byId("adjusted-file").hidden = !rows.length;
  byId("reset").hidden = !steps || !rows.length;
  byId("unreset").hidden = !steps?.can_undo_reset;
  fill(byId("adjusted"), rows, row);
  say(byId("adjusted-file"), adjustments_file ? `They are stored in ${adjustments_file}.` : "They last until this command ends.");
}

async function download(button) {
  button.disabled = true;
  try {
    const answer = await fetch(button.dataset.file);
    if (!answer.ok) return toast(await answer.text(), "bad");
    const [, name] = answer.headers.get("Content-Disposition").split('"');
    const href = URL.createObjectURL(await answer.blob());
    Object.assign(element("a", []), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
  } catch {
    toast("The download broke off. Try again.", "bad");
  } finally {
    button.disabled = false;
  }
}

byId("reset").onclick = async () => {
  if (await command({ ask: "reset" })) toast("The config alone counts again.", "good");
};
byId("unreset").onclick = () => command({ ask: "unreset" });
for (const button of byId("files").children) button.onclick = () => download(button);
