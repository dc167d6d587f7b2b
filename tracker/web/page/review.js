// The review of a recording: seeking, choosing a moment or a contact, marking it, and teaching from the marks.

import { byId, colour, element, fill, prose, say } from "./kit.js";
import { command, converse, isSilent } from "./line.js";
import { Pen } from "./pen.js";
import { drawEvidence, drawTimeline, KINDS } from "./plots.js";
import { drawSpots, pictureOf } from "./spots.js";

const NEAR_S = 0.06; // a ruling counts for the frames this near to it
const CLICK = 0.06; // of the picture, from an outline

const desk = { edition: -1, frame: -1 };
let wanted = 0;
let chosen = null; // a moment, or a place at a time, as the tracker is asked about it
let startedAt = null; // while it plays: the clock's time at the recording's zero

const nearest = (values, goal) => values.reduce((best, each, n) => (Math.abs(each - goal) < Math.abs(values[best] - goal) ? n : best), 0);
const time = () => desk.times[wanted];

function seek(frame) {
  wanted = Math.min(Math.max(frame, 0), desk.times.length - 1);
}

function pause() {
  startedAt = null;
}

function step(frames) {
  pause();
  seek(wanted + frames);
}

function choose(subject) {
  [chosen, desk.evidence] = [subject, null];
  command({ ask: "evidence", edition: desk.edition, ...chosen }, "evidence");
}

function goTo(moment) {
  const { t, until } = desk.now.moments[moment] ?? {};
  if (t === undefined) return;
  pause();
  seek(nearest(desk.times, Math.min((t + until) / 2, t + 0.2)));
  choose({ moment });
}

function jump(way) {
  const { moments } = desk.now;
  const here = moments[chosen?.moment];
  const later = moments.filter(({ t }) => t < time()).length;
  goTo(here && here.t - 1 < time() && time() < here.until + 1 ? chosen.moment + way : later - (way < 0));
}

function nextQuestion() {
  if (startedAt !== null) {
    seek(nearest(desk.times, performance.now() / 1000 - startedAt));
    if (wanted === desk.times.length - 1) pause();
  }
  return { ask: wanted === desk.frame ? "state" : "frame", frame: wanted, edition: desk.edition };
}

function show(answer) {
  if (typeof desk.share === "number" && answer.share === null) [desk.frame, chosen, desk.evidence] = [-1, null, null]; // it was played anew
  Object.assign(desk, answer);
  if (answer.cameras || answer.evidence) drawPictures();
  const moment = desk.now.moments[chosen?.moment];
  say(byId("table-name"), desk.name);
  say(byId("clock"), `${time().toFixed(2)} s, frame ${wanted}`);
  say(byId("play"), startedAt === null ? "Play" : "Pause");
  Object.assign(byId("seek"), { max: desk.times.length - 1, value: wanted });
  drawTimeline(desk, time());
  showSubject(moment);
  showMoments();
  showTeaching();
}

function showSubject(moment) {
  const { evidence } = desk;
  const n = evidence ? nearest(evidence.t, time()) : 0;
  say(byId("subject"), moment ? `Likely ${moment.kind}, at ${moment.t.toFixed(2)} s` : chosen ? "This contact" : "Evidence");
  say(byId("reason"), moment?.reason ?? (chosen ? "" : "Choose a moment, or click an outline."));
  say(byId("decision"), !evidence ? "" : Math.abs(evidence.t[n] - time()) < NEAR_S ? `In this frame: ${evidence.reasons[n]}.` : "In this frame it is not followed.");
  drawEvidence(evidence, desk.levels, time());
  for (const [id, is_finger] of [["finger", true], ["none", false]]) {
    byId(id).disabled = !chosen;
    byId(id).setAttribute("aria-pressed", (moment ?? chosen)?.is_finger === is_finger);
  }
}

function showMoments() {
  const marked = { true: " Marked: a finger.", false: " Marked: none.", null: "" };
  fill(byId("moments"), desk.now.moments, ({ t, kind, reason, is_finger }, n) => {
    const button = element("button", [element("b", `${t.toFixed(2)} s, ${kind}. `, KINDS[kind]), reason, element("b", marked[is_finger])]);
    button.onclick = () => goTo(n);
    return element("li", button);
  });
  byId("moments").querySelectorAll("button").forEach((button, n) => button.setAttribute("aria-current", n === chosen?.moment));
}

function showTeaching() {
  const { before, now, messages, share, fingers, takes } = desk;
  const lines = before ? [`Before: ${before.summary.join(" ")}`, `After: ${now.summary.join(" ")}`] : now.summary;
  fill(byId("summary"), [...lines, ...messages], (text) => element("p", prose(text)));
  byId("teach").hidden = share !== null;
  byId("unteach").hidden = share !== null || !takes;
  Object.assign(byId("learning"), { hidden: share === null, value: share });
  if (byId("fingers").value !== fingers) byId("fingers").value = fingers;
  byId("fingers").hidden = !fingers;
}

function drawPictures() {
  fill(byId("pictures"), (desk.cameras ?? []).map(({ name }) => name), (name, camera) => {
    const canvas = element("canvas", []);
    canvas.setAttribute("aria-label", `The picture of camera ${name}`);
    canvas.onclick = ({ offsetX, offsetY }) => pick(camera, [offsetX / canvas.clientWidth, offsetY / canvas.clientHeight]);
    return canvas;
  });
  desk.cameras?.forEach(async ({ picture, spots }, camera) => {
    const image = await pictureOf(picture);
    const pen = new Pen(byId("pictures").children[camera], image.width / image.height, 0.5);
    pen.ink.drawImage(image, 0, 0, pen.width, pen.height);
    drawSpots(pen, spots);
    const path = desk.evidence?.path ?? [];
    const [t, ...places] = path[nearest(path.map(([when]) => when), time())] ?? [];
    if (Math.abs(t - time()) < 0.5 && places[camera]) pen.ring(places[camera], 20, { stroke: colour("accent"), width: 2 });
  });
}

function pick(camera, [x, y]) {
  const spots = desk.cameras[camera].spots;
  const distances = spots.map(({ outline }) => Math.min(...outline.map(([u, v]) => Math.hypot(u - x, v - y))));
  const n = nearest(distances, 0);
  pause();
  if (distances[n] < CLICK) choose({ place_mm: spots[n].place_mm, t: time() });
}

function mark(button, is_finger) {
  chosen.is_finger = button.getAttribute("aria-pressed") === "true" ? null : is_finger;
  command({ ask: "mark", ...chosen });
}

const actions = {
  play: () => (startedAt = startedAt === null ? performance.now() / 1000 - desk.times[wanted % (desk.times.length - 1)] : null),
  back: () => step(-1),
  on: () => step(1),
  earlier: () => jump(-1),
  later: () => jump(1),
  finger: ({ target }) => mark(target, true),
  none: ({ target }) => mark(target, false),
  teach: () => command({ ask: "teach" }),
  unteach: () => command({ ask: "unteach" }),
};
const KEYS = { " ": "play", ArrowLeft: "back", ArrowRight: "on", p: "earlier", n: "later" };

for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
byId("seek").oninput = ({ target }) => step(target.valueAsNumber - wanted);
byId("timeline").onclick = ({ offsetX, target }) => {
  const { times } = desk;
  step(nearest(times, times[0] + (offsetX / target.clientWidth) * (times[times.length - 1] - times[0])) - wanted);
};
document.onkeydown = (event) => {
  const isTaken = event.target.matches(event.key === " " ? "button, textarea" : "input, textarea");
  if (isTaken || event.ctrlKey || event.metaKey || event.altKey || !KEYS[event.key]) return;
  event.preventDefault();
  actions[KEYS[event.key]]();
};
converse(nextQuestion, show);
setInterval(() => (byId("state").hidden = !isSilent()), 500);
