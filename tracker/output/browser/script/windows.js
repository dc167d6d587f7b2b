// Making this window, and each frame in it, look like one with a touchscreen.

import { present } from "./connection.js";
import { watchListeners } from "./listeners.js";
import { addCapture } from "./pointers.js";

const FINGERS = 16; // that `navigator.maxTouchPoints` tells of. More work too
export const ADAPT = Symbol.for("twintouch");

// As libraries find them on a device with a touchscreen.
function addTouchHandlers(prototype) {
  for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"]) {
    const handlers = new WeakMap();
    const listener = (event) => handlers.get(event.currentTarget)?.call(event.currentTarget, event) === false && event.preventDefault();
    if (`on${type}` in prototype) continue;
    Object.defineProperty(prototype, `on${type}`, {
      configurable: true,
      get() {
        return handlers.get(this) || null;
      },
      set(handler) {
        handlers.set(this, handler);
        this.addEventListener(type, listener);
      },
    });
  }
}

// Firefox has these only on a machine with a touchscreen.
function addTouchClasses(view) {
  const listOf = (touches = []) => Object.assign([...touches], { item: (n) => touches[n] || null });
  const kinds = {
    Touch: class Touch {
      constructor(init) {
        Object.assign(this, { rotationAngle: 0 }, init);
      }
    },
    TouchEvent: class TouchEvent extends view.UIEvent {
      constructor(type, init = {}) {
        super(type, init);
        for (const name of ["touches", "targetTouches", "changedTouches"]) this[name] = listOf(init[name]);
        for (const name of ["altKey", "ctrlKey", "metaKey", "shiftKey"]) this[name] = Boolean(init[name]);
      }
    },
  };
  if (!view.Touch || !view.TouchEvent) Object.assign(view, kinds);
}

export function adapt(view) {
  if (view[ADAPT]) return view;
  view[ADAPT] = adapt;
  if (!view.navigator.maxTouchPoints) Object.defineProperty(view.navigator, "maxTouchPoints", { value: FINGERS, configurable: true });
  [view, view.Document.prototype, view.HTMLElement.prototype, view.SVGElement.prototype].forEach(addTouchHandlers);
  addTouchClasses(view);
  addCapture(view.Element);
  watchListeners(view);
  view.twintouch = present;
  return view;
}
