// Firing events. Each of these returns false if the page prevented the default.

import { menuAround } from "./menus.js";
import { ancestry, lineage, pointIn, windowOf } from "./places.js";

function fire(target, kind, type, init) {
  if (menuAround(target)) return true; // a page sees nothing of the browser's own lists either
  const view = windowOf(target);
  const spreads = !/enter|leave/.test(type);
  const sourceCapabilities = view.InputDeviceCapabilities && new view.InputDeviceCapabilities({ firesTouchEvents: true });
  const usual = { view, sourceCapabilities, bubbles: spreads, composed: spreads, cancelable: spreads && !/cancel|capture/.test(type) };
  return target.dispatchEvent(new view[kind](type, { ...usual, ...init }));
}

function coordinates(target, point) {
  const { x, y } = pointIn(windowOf(target), point);
  return { clientX: x, clientY: y, screenX: screenX + point.x, screenY: screenY + point.y };
}

export function firePointer(finger, type, target, more) {
  const pressed = Number(finger.pressed);
  const size = pressed ? finger.size : 1;
  const init = {
    ...coordinates(target, finger.point),
    ...{ pointerId: finger.id, pointerType: "touch", isPrimary: finger.primary, width: size, height: size },
    ...{ button: finger.moving ? -1 : 0, buttons: pressed, pressure: pressed / 2, ...more },
  };
  const coalescedEvents = type === "pointermove" ? [new (windowOf(target).PointerEvent)(type, init)] : [];
  return fire(target, "PointerEvent", type, { ...init, coalescedEvents });
}

export function fireMouse(type, target, point, more) {
  if (/down|up|click/.test(type) && ancestry(target).some((each) => each.matches(":disabled:not(fieldset)"))) return true;
  const kind = type === "click" ? "PointerEvent" : "MouseEvent";
  return fire(target, kind, type, { ...coordinates(target, { x: Math.round(point.x), y: Math.round(point.y) }), ...more });
}

// One event for each element that these fingers landed on, even if it has left the page since.
// Its lists have only their own gesture's fingers.
export function fireTouches(type, gesture, changed) {
  const results = [...new Set(changed.map((each) => each.target))].map((target) => {
    const view = windowOf(target);
    const touchOf = (finger) => {
      const place = coordinates(target, finger.point);
      const inPage = { pageX: place.clientX + view.scrollX, pageY: place.clientY + view.scrollY };
      const shape = { radiusX: finger.size / 2, radiusY: finger.size / 2, force: 1 };
      return new view.Touch({ identifier: finger.slot, target: finger.target, ...place, ...inPage, ...shape });
    };
    const listed = (some) => some.filter((each) => each.target.ownerDocument === target.ownerDocument).map(touchOf);
    const down = gesture.fingers.filter((each) => each.pressed);
    const lists = { touches: listed(down), changedTouches: listed(changed) };
    lists.targetTouches = listed(down.filter((each) => each.target === target));
    return fire(target, "TouchEvent", type, { ...lists, cancelable: type !== "touchcancel" && !gesture.scroll });
  });
  return results.every(Boolean);
}

// The events of going from one element to another. Either may be null. `send` takes the end of a type.
export function cross(from, to, send) {
  if (from === to) return;
  const [left, entered] = [lineage(from?.isConnected ? from : null), lineage(to)];
  const related = (one, other) => ({ relatedTarget: other?.ownerDocument === one.ownerDocument ? other : null });
  if (left.length) send("out", from, related(from, to));
  for (const each of left) if (!entered.includes(each)) send("leave", each, related(from, to));
  if (to) send("over", to, related(to, from));
  for (const each of entered.reverse()) if (!left.includes(each)) send("enter", each, related(to, from));
}

export const announce = (control, type) => control.dispatchEvent(new (windowOf(control).Event)(type, { bubbles: true, composed: type === "input" }));
