// Rates, latency by stage, the links, and what is wrong.

import { byId, element } from "./kit.js";

const REFUSAL_MS = 8000;

let refusal = { text: "", until: 0 };

export function showHealth(health) {
  const refused = performance.now() < refusal.until ? [refusal.text] : [];
  const state = health.degraded ? ["Degraded", "fair"] : ["Tracking", "good"];
  showState(...state, [...refused, ...health.problems]);
  byId("fps").textContent = Math.round(health.fps);
  byId("device").textContent = `${health.device}, ${health.calibrated ? "calibrated" : "not calibrated"}`;

  const stages = [
    ["Capture", health.latency_ms.capture],
    ["Tracking", health.latency_ms.tracking],
    ...health.outputs.map(({ name, latency_ms }) => [`Frame to ${name}`, latency_ms]),
  ];
  const ms = (value) => value?.toFixed(1) ?? "–";
  byId("latency").replaceChildren(...stages.map(([name, { median, p99 }]) => row(name, ms(median), ms(p99))));
  byId("links").replaceChildren(
    ...health.cameras.map((each) => link(`Camera ${each.name}`, each.ok, `${each.fps} fps, ${each.dropped} dropped, ${each.damaged} damaged`)),
    ...health.outputs.map((each) => link(each.name, each.ok, `${(each.bytes / 1000).toFixed(1)} kB sent`)),
  );
}

export function showRefusal(text) {
  refusal = { text, until: performance.now() + REFUSAL_MS };
}

export function showOffline() {
  showState("Offline", "bad", ["The tracker does not answer, or has too many viewers. Trying again."]);
}

function showState(word, tone, problems) {
  Object.assign(byId("state"), { textContent: word, className: `pill ${tone}` });
  const list = byId("problems");
  if (list.textContent !== problems.join("")) list.replaceChildren(...problems.map((text) => element("li", text)));
}

const row = (...cells) => element("tr", cells.map((cell) => element("td", cell)));
const link = (name, ok, detail) => row([element("span", "● ", ok ? "good" : "bad"), name], ok ? detail : "down");
