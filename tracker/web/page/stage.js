// The full-screen stage: one target or prompt at a time, or a drawing test.
// A target is drawn only where the fit believes it is, and the tracker is told which one that is.

import { byId, colour, element, fill, hideToast, prose, say, toast } from "./kit.js";
import { command, isSilent, whySilent } from "./line.js";
import { Pen } from "./pen.js";
import { touchColour } from "./surface.js";

const MOST_STROKES = 60;
const MOST_POINTS = 600;
const HINT = "Hold a finger in the ring until it is full. Two fingers skip it, three go back, and four cancel.";
const CHORDS = { skip: "Keep holding to skip.", back: "Keep holding to go back.", cancel: "Keep holding to cancel." };

// A window's name outlives a reload, and needs no storage.
if (!window.name.startsWith("twintouch ")) window.name = `twintouch ${Math.random().toString(36).slice(2)}`;

const strokes = new Map();
let mode = null; // "pass", "course", "drawing", or closed
let courseOf = null; // the step
let drawn = null;

export const stageIsOpen = () => mode !== null;

export function screenReport() {
  return { screen: window.name, size: fillsScreen() ? [innerWidth, innerHeight] : null, target: drawn };
}

export async function startOnStage(question) {
  goFullScreen();
  if (!(await command({ screen: window.name, ...question })) && !mode) leaveFullScreen();
}

export function openDrawing() {
  goFullScreen();
  enter("drawing");
}

export function showStage(table) {
  const { phase } = table.calibration ?? {};
  if (phase === "touching" || phase === "fitting") {
    if (mode !== "pass") enter("pass");
  } else if (table.course) {
    courseOf = table.course.step;
    if (mode !== "course") enter("course");
  } else if (mode === "course") {
    location.hash = `/${courseOf}`;
    enter(null);
    if ((courseOf === "teach" ? table.teaching : table.exam).phase === "idle") toast("That was lost: twintouch has started again.", "bad");
  } else if (mode === "pass") {
    location.hash = "/calibrate"; // where the outcome stays
    enter(phase === "done" && fillsScreen() ? "drawing" : null);
    if (phase === "idle") toast("The pass was lost: twintouch has started again.", "bad"); // one that stores nothing
  }
  drawn = null;
  if (!mode) return;
  const pen = new Pen(byId("targets"));
  const { heading, messages, buttons, high, share } = { pass: showPass, course: showCourse, drawing: showDrawing }[mode](pen, table);
  Object.assign(byId("course"), { hidden: share === undefined, value: share ?? 0 });
  byId("target").hidden = drawn === null;
  say(byId("step"), heading);
  fill(byId("messages"), messages, (text) => element("p", prose(text)));
  byId("guide").classList.toggle("high", Boolean(high));
  for (const button of byId("guide").querySelectorAll("button")) button.hidden = !buttons.includes(button.id);
}

const paused = (why, ...buttons) => ({ heading: "Paused", messages: [why], buttons });

function showCourse(pen, { course: { words, dot, path, share, pause, screen: shownOn }, health }) {
  if (isSilent() || health.silent) return paused(whySilent());
  if (shownOn !== window.name) return { heading: pause ?? words, messages: ["The prompts are shown elsewhere. If this is the touch display, go on here."], buttons: ["resume", "skip", "cancel"], share };
  if (!fillsScreen()) return paused("The dots are in their places only when this page is full screen.", "resume", "cancel");
  if (pause) return paused(pause, "cancel");
  if (dot) {
    pen.path(path, { stroke: colour("line"), width: 3 });
    pen.ring(dot, 34, { stroke: colour("accent"), width: 3 }); // wider than the finger that covers it
    pen.ring(dot, 9, { fill: colour("accent") });
  }
  return { heading: words, messages: [], buttons: ["skip", "cancel"], high: !dot || dot[1] > 0.5, share };
}

function showPass(pen, { calibration: { phase, target, targets, order, held, pause, chord, messages, screen: shownOn }, health }) {
  if (isSilent() || health.silent) return paused(`${whySilent()} Wait: no touch counts now.`);
  if (phase === "fitting") return { heading: "Fitting", messages: [], buttons: ["cancel"] };
  const heading = `Target ${order.indexOf(target) + 1} of ${order.length}`;
  if (shownOn !== window.name) {
    const where = ["The targets are shown elsewhere. If this is the touch display, go on here."];
    return { heading: pause ? `${heading}, paused` : heading, messages: pause ? [pause, ...where] : where, buttons: ["resume", "undo", "skip", "cancel"] };
  }
  if (!fillsScreen()) return paused("The targets are in their places only when this page is full screen.", "resume", "cancel");
  if (pause) return paused(pause, "cancel");

  for (const n of order) pen.ring(targets[n], 3, { fill: colour(n < target ? "good" : "line") });
  const [x, y] = targets[target];
  const radius = Math.min(Math.max(pen.width / 40, 18), 48); // wider than the finger that covers it
  const share = chord?.held ?? held;
  pen.ring([x, y], radius, { stroke: colour("dim"), width: 2 });
  if (share) pen.ring([x, y], radius, { share, stroke: colour(chord ? "fair" : share < 1 ? "accent" : "good"), width: 7 });
  Object.assign(byId("target").style, { left: `${100 * x}%`, top: `${100 * y}%` });
  drawn = target;
  return { heading, messages: [...messages, CHORDS[chord?.does] ?? HINT], buttons: ["undo", "skip", "cancel"], high: y > 0.5 };
}

function showDrawing(pen, { touches, display: [left, top, right, bottom], health, verdicts }) {
  const silent = isSilent() || health.silent;
  for (const touch of silent ? [] : touches) {
    const place = [(touch.x - left) / (right - left), (touch.y - top) / (bottom - top)];
    strokes.set(touch.id, [...(strokes.get(touch.id) ?? []).slice(-MOST_POINTS), place]);
    pen.ring(place, 22, { stroke: touchColour(touch), width: 2 });
  }
  if (strokes.size > MOST_STROKES) strokes.delete(strokes.keys().next().value);
  for (const points of strokes.values()) pen.path([points[0], ...points], { stroke: colour("good"), width: 3 });
  const trouble = silent ? [whySilent()] : fillsScreen() ? health.problems.slice(0, 1) : ["This page is not full screen, so the line is not under your finger."];
  return { heading: `${verdicts.calibrate.tone === "good" && !silent ? "Calibrated. " : ""}Draw to test it.`, messages: trouble, buttons: ["clear", "finish"] };
}

function fillsScreen() {
  const whole = Math.abs(innerWidth - screen.width) <= 1 && Math.abs(innerHeight - screen.height) <= 1;
  return (whole || Boolean(document.fullscreenElement)) && visualViewport.scale < 1.01;
}

function goFullScreen() {
  document.documentElement.requestFullscreen?.().catch(() => {}); // the stage says so if that was refused
}

function leaveFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
}

function enter(next) {
  mode = next;
  strokes.clear();
  hideToast();
  byId("stage").hidden = !mode;
  byId("page").hidden = Boolean(mode);
  byId(mode ? "step" : "step-title").focus();
  if (!mode) leaveFullScreen();
}

for (const ask of ["undo", "skip", "cancel"]) byId(ask).onclick = () => command({ ask });
byId("resume").onclick = () => {
  goFullScreen();
  command({ ask: "resume", screen: window.name });
};
byId("clear").onclick = () => strokes.clear();
byId("finish").onclick = () => enter(null);
