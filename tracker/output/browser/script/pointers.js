// Each finger as a pointer: what it is over, and what has captured it.

import { cross, firePointer } from "./events.js";
import { elementAt } from "./places.js";

export const fingers = new Map(); // all that are down, by pointerId

export function crossTo(finger, to) {
  const from = finger.over;
  finger.over = to;
  cross(from, to, (type, node, more) => firePointer(finger, `pointer${type}`, node, more));
}

// A capture takes effect just before the pointer's next event.
function settleCapture(finger) {
  const [lost, wanted] = [finger.captor, finger.wantedBy?.isConnected ? finger.wantedBy : null];
  finger.captor = finger.wantedBy = wanted;
  if (lost && lost !== wanted) firePointer(finger, "lostpointercapture", lost.isConnected ? lost : lost.ownerDocument);
  if (wanted && lost !== wanted) {
    crossTo(finger, wanted);
    firePointer(finger, "gotpointercapture", wanted);
  }
}

export function tellPointer(finger, type, more) {
  settleCapture(finger);
  const stays = type === "pointercancel" && finger.over?.isConnected;
  crossTo(finger, finger.captor || (stays ? finger.over : elementAt(finger.point)));
  return firePointer(finger, type, finger.over, more);
}

export function endPointer(finger, type) {
  if (!finger.isPointer) return;
  const { pressed } = finger;
  Object.assign(finger, { pressed: false, moving: false });
  tellPointer(finger, type);
  finger.wantedBy = null;
  settleCapture(finger);
  crossTo(finger, null);
  Object.assign(finger, { pressed, isPointer: false });
}

// The browser's own methods throw for a pointer that it did not make.
export function addCapture({ prototype }) {
  const extend = (name, ours) => {
    const theirs = prototype[name];
    prototype[name] = function (id) {
      return fingers.get(id)?.isPointer ? ours(fingers.get(id), this) : theirs.call(this, id);
    };
  };
  extend("setPointerCapture", (finger, element) => void (finger.pressed && (finger.wantedBy = element)));
  extend("hasPointerCapture", (finger, element) => finger.wantedBy === element);
  extend("releasePointerCapture", (finger, element) => void (finger.wantedBy === element && (finger.wantedBy = null)));
}
