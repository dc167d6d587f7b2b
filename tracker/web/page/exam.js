// The Test step: starting the exam, the watch of the bare table, and the last certificate.

import { byId, colour, element, fill, prose, row, say } from "./kit.js";
import { command } from "./line.js";
import { Pen } from "./pen.js";
import { openDrawing, startOnStage } from "./stage.js";

const BORDER = 0.04; // of the map, so that a fault on the edge has room

export function test({ exam: { phase, messages, share, watch }, steps: { certificate }, surface }) {
  const [watching, marking] = [phase === "watching", phase === "working"];
  byId("examine").hidden = byId("draw").hidden = watching || marking;
  byId("certify").hidden = !watching;
  byId("stop-exam").hidden = !watching && !marking;
  say(byId("watch"), watching ? `Leave the table bare. ${watch}` : "");
  Object.assign(byId("marking"), { hidden: !marking, value: share });
  fill(byId("exam-text"), messages, (text) => element("p", prose(text), phase === "failed" ? "bad" : ""));
  byId("exam-card").hidden = !certificate;
  if (certificate) showCertificate(certificate, surface);
}

function showCertificate({ figures, faults, advice, doubts, all }, { width_mm, height_mm }) {
  fill(byId("figures"), figures, ([name, value, limit, holds]) => row([name, element("span", value, holds ? "good" : "bad"), limit]));
  fill(byId("advice"), advice, (text) => element("li", text));
  fill(byId("doubts"), doubts, (text) => element("li", text));
  fill(byId("certificates"), all, ([name, headline]) => {
    const link = (text, form) => Object.assign(element("a", text), { href: `exams/${name}.${form}`, target: "_blank" });
    return element("li", [`${headline} `, link("Certificate", "html"), ", ", link("JSON", "json")]);
  });
  byId("faults").hidden = !faults.length;
  if (!faults.length) return;
  const pen = new Pen(byId("faults"), width_mm / height_mm, 0.35);
  pen.box([0, 0, 1, 1], { fill: colour("night") });
  for (const { kind, x, y } of faults) {
    const place = [x, y].map((share) => BORDER + share * (1 - 2 * BORDER));
    pen.ring(place, 4, { fill: colour("bad") });
    pen.text(kind, place, 13, colour("dim"));
  }
}

byId("examine").onclick = () => startOnStage({ ask: "examine" });
byId("certify").onclick = () => command({ ask: "certify" });
byId("stop-exam").onclick = () => command({ ask: "cancel" });
byId("draw").onclick = openDrawing;
