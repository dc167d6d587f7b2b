// Which element a swipe scrolls, and how far.

import { ancestry, minus, pointIn, pointOn, styleOf, windowOf } from "./places.js";
import { isSlider, isUpright } from "./sliders.js";

const RAIL = 2.5; // as in Chromium, a scroll that begins this many times more along one axis keeps to it

const AXES = {
  x: { overflow: "overflowX", chaining: "overscrollBehaviorX", ways: ["pan-left", "pan-right"] },
  y: { overflow: "overflowY", chaining: "overscrollBehaviorY", ways: ["pan-up", "pan-down"] },
};
const PANS = [...AXES.x.ways, ...AXES.y.ways];
export const ACTIONS = { "pan-x": AXES.x.ways, "pan-y": AXES.y.ways, auto: [...PANS, "pinch-zoom"], manipulation: [...PANS, "pinch-zoom"] };
const isViewport = (element) => element === element.ownerDocument.scrollingElement;
export const offsetOf = (scroller) => ({ x: scroller.scrollLeft, y: scroller.scrollTop });
export const scrollTo = (scroller, { x, y }) => scroller.scrollTo({ left: x, top: y, behavior: "instant" });

// The viewport takes the overflow of the root, or else of the body.
function scrolls(element, axis) {
  const { documentElement: root, body } = element.ownerDocument;
  const lender = body && styleOf(root).overflow === "visible" ? body : root;
  if (isViewport(element)) return !/hidden|clip/.test(styleOf(lender)[AXES[axis].overflow]);
  if (element === root || element === lender) return false;
  return element.matches("input") ? axis === "x" : /auto|scroll|overlay/.test(styleOf(element)[AXES[axis].overflow]);
}

// What touch-action leaves to the browser here. Each scroller allows panning afresh.
export function actionsAt(target) {
  let allowed = ACTIONS.auto;
  for (const element of ancestry(target).reverse()) {
    const words = isSlider(element) ? [isUpright(element) ? "pan-x" : "pan-y"] : [];
    const own = styleOf(element).touchAction.split(" ").flatMap((word) => ACTIONS[word] || word);
    if (!element.matches("input") && (element.localName === "html" || scrolls(element, "x") || scrolls(element, "y"))) allowed = [...allowed, ...PANS];
    allowed = allowed.filter((action) => own.includes(action) && words.every((word) => ACTIONS[word].includes(action)));
  }
  return allowed;
}

// A finger that goes right pans left.
export function mayPan(gesture, way) {
  if (gesture.fingers.length > 1) return gesture.actions.includes("pinch-zoom");
  const axis = Math.abs(way.x) > Math.abs(way.y) ? "x" : "y";
  return gesture.actions.includes(AXES[axis].ways[way[axis] > 0 ? 0 : 1]);
}

export function wayOn(scroller, way) {
  const local = (point) => (isViewport(scroller) ? pointIn(windowOf(scroller), point) : pointOn(scroller, point));
  return minus(local(way), local({ x: 0, y: 0 }));
}

function hasRoom(scroller, axis, way) {
  const [start, style] = [offsetOf(scroller)[axis], styleOf(scroller)];
  const room = axis === "x" ? scroller.scrollWidth - scroller.clientWidth : scroller.scrollHeight - scroller.clientHeight;
  const backwards = start < 0 || (axis === "x" ? style.direction === "rtl" : style.flexDirection === "column-reverse");
  return way > 0 ? start + (backwards ? room : 0) >= 1 : way < 0 && (backwards ? 0 : room) - start >= 1;
}

const TOP_LAYER = [":modal", ":popover-open"].filter((each) => CSS.supports(`selector(${each})`));
const holdsFixed = (style) => [style.transform, style.perspective, style.filter].some((each) => each !== "none") || /paint|layout|strict|content/.test(style.contain);

// Those of its ancestors that move it when they scroll. What is fixed or absolute escapes some.
function carriersOf(target) {
  let escape = "static";
  return ancestry(target).filter((element) => {
    const style = styleOf(element);
    const holds = { fixed: holdsFixed(style), absolute: holdsFixed(style) || style.position !== "static", top: false }[escape] ?? true;
    if (!holds && !isViewport(element)) return false;
    escape = isViewport(element) ? "static" : TOP_LAYER.some((each) => element.matches(each)) ? "top" : style.position;
    return true;
  });
}

export const isScroller = (element) => ["x", "y"].some((axis) => scrolls(element, axis) && (hasRoom(element, axis, 1) || hasRoom(element, axis, -1)));

// It stays with the innermost element that can move the way in which it begins.
export function beginScroll(target, begun) {
  for (const scroller of carriersOf(target)) {
    const way = wayOn(scroller, begun);
    const along = (axis, other) => scrolls(scroller, axis) && RAIL * Math.abs(way[axis]) >= Math.abs(way[other]);
    const axes = [along("x", "y") && "x", along("y", "x") && "y"].filter(Boolean);
    const holds = (axis) => hasRoom(scroller, axis, way[axis]) || styleOf(scroller)[AXES[axis].chaining] !== "auto";
    if (!axes.some(holds)) continue;
    const scroll = { scroller, axes, at: offsetOf(scroller), ownSnap: scroller.style.scrollSnapType };
    scroll.snaps = styleOf(scroller).scrollSnapType !== "none";
    holdSnapping(scroll, true);
    return scroll;
  }
  return { axes: [] };
}

// Or each step of a script would jump to a snap point.
export function holdSnapping({ scroller, snaps, ownSnap }, held) {
  if (snaps) scroller.style.scrollSnapType = held ? "none" : ownSnap;
}

// `at` keeps the fractions of a pixel, which the element drops.
export function scrollBy(scroll, way) {
  const { scroller, axes, at } = scroll;
  if (!axes.length) return;
  const [now, local] = [offsetOf(scroller), wayOn(scroller, way)];
  for (const axis of ["x", "y"]) {
    at[axis] = (Math.abs(at[axis] - now[axis]) < 1 ? at : now)[axis] - (axes.includes(axis) ? local[axis] : 0);
  }
  scrollTo(scroller, at);
}
