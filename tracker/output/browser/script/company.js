// Which fingers belong together. A browser takes all for one gesture, and then a table serves one visitor.

import { handlesTouches } from "./listeners.js";
import { ancestry, pointIn, styleOf, windowOf } from "./places.js";
import { isScroller } from "./scrolling.js";

const HAND_MM = 120; // fingers that are nearer than this are taken for one hand's
const ARM_MM = 500; // and on one thing that takes gestures, those nearer than this for one person's
const BUTTONS = "a[href], button, input, select, textarea, summary, label";

export const display = { mm: [940, 530] }; // the usual table's, until the tracker has said

const apartMm = (a, b) => Math.hypot(((a.x - b.x) / innerWidth) * display.mm[0], ((a.y - b.y) / innerHeight) * display.mm[1]);
export const withinHand = (a, b) => apartMm(a, b) < HAND_MM;

export function withinArm(element, point) {
  const [{ left, top, right, bottom }, { x, y }] = [element.getBoundingClientRect(), pointIn(windowOf(element), point)];
  return apartMm({ x, y }, { x: Math.min(Math.max(x, left), right), y: Math.min(Math.max(y, top), bottom) }) < ARM_MM / 2;
}

// A pad takes gestures itself: a map, a picture to pinch, a canvas.
function isPad(element) {
  if (element.matches("html, body")) return false;
  const action = styleOf(element).touchAction;
  const claims = !/auto|manipulation/.test(action) && action !== styleOf(ancestry(element)[1]).touchAction;
  return claims || handlesTouches(element) || element.matches("canvas");
}

// The innermost pad or scroller, or else the page.
export function groundOf(target) {
  const line = ancestry(target);
  const element = line.find((each) => isPad(each) || isScroller(each)) || document.documentElement;
  return { element, line, isPad: isPad(element), onButton: line.slice(0, line.indexOf(element) + 1).some((each) => each.matches(BUTTONS)) };
}

function belongTogether(one, other) {
  const [a, b, mm] = [one.ground, other.ground, apartMm(one.point, other.point)];
  if (mm < HAND_MM) return a.line.includes(b.element) || b.line.includes(a.element) || a.element === b.element;
  const onOnePad = a.element === b.element && a.isPad && !a.onButton && !b.onButton;
  return onOnePad && (mm < ARM_MM || one.target === other.target);
}

// Return the nearest finger that this new one belongs with, if any.
export function companionOf(finger, others) {
  const fitting = others.filter((each) => belongTogether(finger, each));
  return fitting.sort((a, b) => apartMm(a.point, finger.point) - apartMm(b.point, finger.point))[0];
}
