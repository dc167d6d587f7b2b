// The Teach step: starting a lesson, the learning, and its outcome.

import { byId, element, fill, prose, say } from "./kit.js";
import { command } from "./line.js";
import { startOnStage } from "./stage.js";

export function teach({ teaching: { phase, messages, share }, health }) {
  const learning = phase === "working";
  say(byId("show-hands"), health.lesson ? "Add a take" : "Start");
  byId("show-hands").hidden = learning;
  byId("unteach").hidden = learning || !health.lesson;
  byId("stop-learning").hidden = !learning;
  Object.assign(byId("learning"), { hidden: !learning, value: share });
  fill(byId("lesson-text"), messages, (text) => element("p", prose(text), phase === "failed" ? "bad" : ""));
}

byId("show-hands").onclick = () => startOnStage({ ask: "teach" });
byId("unteach").onclick = () => command({ ask: "unteach" });
byId("stop-learning").onclick = () => command({ ask: "cancel" });
