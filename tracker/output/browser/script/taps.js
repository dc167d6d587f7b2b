// A tap is told to the page once more, as a mouse's click.

import { focusAt, placeCaret } from "./carets.js";
import { withinHand } from "./company.js";
import { cross, fireMouse } from "./events.js";
import { choose, openMenu, tapWithMenus } from "./menus.js";
import { ancestry, elementAt, isControl, length, lineage, minus, pointIn, windowOf } from "./places.js";
import { mark } from "./styles.js";

// Chromium's own, on a desktop.
const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PX = 20;

let hovered = null;
let lastTaps = []; // of all the visitors

function isOnBackdrop(dialog, point) {
  const [{ x, y }, { left, right, top, bottom }] = [pointIn(windowOf(dialog), point), dialog.getBoundingClientRect()];
  return x < left || x > right || y < top || y > bottom;
}

export function dismissAround({ target, aim }) {
  const line = ancestry(target);
  for (const popover of target.ownerDocument.querySelectorAll("[popover]")) {
    const meant = line.some((each) => popover.contains(each.popoverTargetElement || each));
    if (popover.popover === "auto" && !meant && popover.matches(":popover-open")) popover.hidePopover?.();
  }
  for (const dialog of target.ownerDocument.querySelectorAll("dialog[open]")) {
    if (dialog.closedBy !== "any") continue;
    if (target === dialog ? isOnBackdrop(dialog, aim) : !line.includes(dialog)) dialog.requestClose?.();
  }
}

// What another visitor has brought up under a resting finger was never pressed.
export function wasCovered({ aim, under, hadCompany }) {
  if (!hadCompany) return false;
  const line = ancestry(elementAt(aim));
  return !under.includes(line.find(isControl) || line[0]);
}

// What the browser does of itself at a mousedown.
function press(target, point, taps) {
  const select = target.closest("select:enabled");
  focusAt(target);
  if (select && !select.multiple && select.size <= 1) openMenu(select);
  else if (select && target.localName === "option") choose(target, select);
  else placeCaret(target, point, taps);
}

function hover(point) {
  const [from, to] = [hovered, elementAt(point)];
  mark("hover", "mouse", (hovered = to));
  cross(from, to, (type, node, more) => fireMouse(`mouse${type}`, node, point, more));
  return to;
}

// A handler may change the page, so each event looks again for what is under the finger.
export function tap(finger) {
  const { aim: point, silencesMouse } = finger;
  if (tapWithMenus(point)) return;
  lastTaps = lastTaps.filter(({ at }) => finger.landedAt - at < DOUBLE_TAP_MS);
  const earlier = lastTaps.find(({ start }) => length(minus(finger.start, start)) < DOUBLE_TAP_PX);
  const detail = earlier ? (earlier.detail % 3) + 1 : 1;
  lastTaps = [{ at: performance.now(), start: finger.start, detail }, ...lastTaps];
  const over = hover(point);
  if (!silencesMouse) fireMouse("mousemove", over, point);
  const pressed = hover(point);
  if (!silencesMouse && fireMouse("mousedown", pressed, point, { detail, buttons: 1 })) press(pressed, point, detail);
  const released = hover(point);
  if (!silencesMouse) fireMouse("mouseup", released, point, { detail });
  const common = ancestry(pressed).find((each) => pressed.isConnected && lineage(released).includes(each));
  if (!common) return;
  const labelled = common.closest("label")?.control; // the browser would focus it as a keyboard does
  if (labelled && !labelled.matches(":disabled") && !common.closest("a[href], button")) focusAt(labelled);
  fireMouse("click", common, point, { detail, pointerId: finger.id, pointerType: "touch" });
  if (detail === 2) fireMouse("dblclick", common, point, { detail });
}

export function giveUpTap(finger) {
  finger.tapping = false;
  lastTaps = lastTaps.filter(({ start }) => !withinHand(start, finger.start));
  mark("active", finger, null);
}
