// Elements, and places on them. A point is {x, y} in the CSS pixels of this window, also when it lies over a frame.

import { adapt } from "./windows.js";

const REACH_PX = 10; // as in Chromium, a tap this near to a control is on it
const FAR_PX = 1000; // Firefox rounds an event's offsets, so axes are measured over this

export const minus = (a, b) => ({ x: a.x - b.x, y: a.y - b.y });
export const length = ({ x, y }) => Math.hypot(x, y);
export const windowOf = (node) => (node.ownerDocument || node).defaultView || window;
export const styleOf = (element) => windowOf(element).getComputedStyle(element);

// The node and its ancestors as they are drawn: through slots and shadow roots, up to its document.
export function lineage(node) {
  const parent = node?.assignedSlot || node?.parentNode;
  return node ? [node, ...lineage(parent?.nodeType === Node.DOCUMENT_FRAGMENT_NODE ? parent.host : parent)] : [];
}

// The elements of that, and on through the frames.
export function ancestry(node) {
  const view = windowOf(node);
  const elements = lineage(node).filter((each) => each.nodeType === Node.ELEMENT_NODE);
  return view === window || !view.frameElement ? elements : [...elements, ...ancestry(view.frameElement)];
}

// An event's offset undoes any transform, and on a table much is turned.
function offsetOn(element, { x, y }) {
  const view = windowOf(element);
  const probe = new view.PointerEvent("twintouchprobe", { clientX: x, clientY: y, view });
  let offset;
  element.addEventListener(probe.type, () => (offset = { x: probe.offsetX, y: probe.offsetY }), { once: true });
  element.dispatchEvent(probe);
  return offset || { x, y };
}

// From the element's own pixels, counted from the corner of its padding, to its window's.
export function placingOf(element) {
  const { left, top, width } = element.getBoundingClientRect();
  const [corner, ...ends] = [[0, 0], [FAR_PX, 0], [0, FAR_PX]].map(([x, y]) => offsetOn(element, { x: Math.round(left) + x, y: Math.round(top) + y }));
  const axes = ends.flatMap((end) => [(end.x - corner.x) / FAR_PX, (end.y - corner.y) / FAR_PX]);
  const placing = new DOMMatrix([...axes, corner.x, corner.y]).translate(-Math.round(left), -Math.round(top)).inverse();
  // Offsets take no notice of `zoom`. The size at which it is drawn does.
  const zoom = width / (Math.abs(placing.a) * element.offsetWidth + Math.abs(placing.c) * element.offsetHeight);
  return Math.abs(zoom - 1) > 0.05 && Number.isFinite(zoom) ? placing.scale(zoom) : placing;
}

export const pointOn = (element, point) => placingOf(element).inverse().transformPoint(pointIn(windowOf(element), point));

export function pointIn(view, point) {
  if (view === window || !view.frameElement) return point;
  const { paddingLeft, paddingTop } = styleOf(view.frameElement);
  return minus(pointOn(view.frameElement, point), { x: parseFloat(paddingLeft), y: parseFloat(paddingTop) });
}

export function elementAt(point, view = window) {
  const { x, y } = pointIn(view, point);
  let element = view.document.elementFromPoint(x, y);
  for (let inner; (inner = element?.shadowRoot?.elementFromPoint(x, y)) && inner !== element; ) element = inner;
  if (element?.contentDocument) return elementAt(point, adapt(element.contentWindow)) || element;
  return element || (view === window ? document.documentElement : null);
}

export const FOCUSABLE = "a[href], button, input, select, textarea, summary, dialog, [tabindex], [contenteditable], [controls]";
export const isControl = (element) => element.matches(`${FOCUSABLE}, label`) || element.onclick || styleOf(element).cursor === "pointer";

// A finger that lands in the gap beside a control means that control.
export function aimed(point) {
  const hit = elementAt(point);
  if (!hit.firstElementChild || ancestry(hit).some(isControl)) return point;
  for (const reach of [REACH_PX / 3, (2 * REACH_PX) / 3, REACH_PX]) {
    for (const [across, down] of [[0, 1], [0, -1], [1, 0], [-1, 0], [1, 1], [1, -1], [-1, 1], [-1, -1]]) {
      const near = { x: point.x + reach * across, y: point.y + reach * down };
      const line = ancestry(elementAt(near));
      if (line.slice(0, Math.max(line.indexOf(hit), 0)).some(isControl)) return near;
    }
  }
  return point;
}
