// A gesture is the fingers that belong together. It does what all fingers do on Chromium's touchscreen.

import { companionOf, groundOf, withinHand } from "./company.js";
import { firePointer, fireTouches } from "./events.js";
import { makeRoomFor } from "./libraries.js";
import { speakFor } from "./listeners.js";
import { coast, stopCoasting, velocityOf } from "./momentum.js";
import { aimed, ancestry, elementAt, length, minus, windowOf } from "./places.js";
import { crossTo, endPointer, fingers, tellPointer } from "./pointers.js";
import { ACTIONS, actionsAt, beginScroll, mayPan, scrollBy } from "./scrolling.js";
import { holdSlider, isSlider } from "./sliders.js";
import { mark } from "./styles.js";
import { dismissAround, giveUpTap, tap, wasCovered } from "./taps.js";

// Chromium's own, on a desktop. tests/system/test_touchscreen.py holds the script to them.
const SLOP_PX = 15; // a finger that strays farther is no tap
const ACTIVE_MS = 150; // for which a control still looks pressed after its tap

const FIRST_ID = 1000; // above those of the browser's own pointers

function middleOf({ fingers: own }) {
  const mean = (axis) => own.reduce((sum, each) => sum + each.point[axis], 0) / own.length;
  return { x: mean("x"), y: mean("y") };
}

function land(id, point, size) {
  const [aim, others] = [aimed(point), [...fingers.values()]];
  const target = elementAt(aim);
  const slot = [...Array(others.length + 1).keys()].find((free) => others.every((each) => each.slot !== free));
  const finger = { id, slot, target, under: ancestry(target), ground: groundOf(target), aim, point, size, start: point, landedAt: performance.now(), pressed: true };
  const gesture = companionOf(finger, others)?.gesture || { target, fingers: [], actions: ACTIONS.auto };
  const stoppedOne = finger.under.filter(stopCoasting).length > 0;
  Object.assign(finger, { gesture, primary: !gesture.fingers.length, tapping: !stoppedOne && !gesture.scroll });
  mark("active", finger, finger.tapping ? target : null);
  // On a wide pad, fingers that are far apart may pinch. But if one only taps, that was meant.
  for (const each of gesture.fingers) if (withinHand(each.point, point)) [each, finger].forEach(giveUpTap);
  for (const each of others) if (each.gesture !== gesture) each.hadCompany = finger.hadCompany = true;
  fingers.set(id, finger);
  gesture.fingers.push(finger);
  gesture.actions = actionsAt(target).filter((action) => gesture.actions.includes(action));
  Object.assign(gesture, { from: middleOf(gesture), trail: [] });
  makeRoomFor(finger, windowOf(target));
  speakFor(gesture, () => tellLanding(finger));
}

function tellLanding(finger) {
  const { gesture, target } = finger;
  if ((finger.isPointer = !gesture.scroll)) {
    crossTo(finger, (finger.wantedBy = target));
    finger.silencesMouse = !firePointer(finger, "pointerdown", target);
  }
  if (isSlider(target)) finger.slider = holdSlider(target);
  if (fireTouches("touchstart", gesture, [finger])) return finger.slider?.moveTo(finger.point);
  gesture.prevented = true;
  giveUpTap(finger);
}

// `places` has the new point of each of its fingers that has one.
function move(gesture, places, t) {
  const [before, moved] = [middleOf(gesture), [...places.keys()]];
  for (const [finger, point] of places) {
    const { x: movementX, y: movementY } = minus(point, finger.point);
    Object.assign(finger, { point, moving: true });
    if (finger.isPointer) tellPointer(finger, "pointermove", { movementX, movementY });
  }
  gesture.trail = [...gesture.trail.slice(-30), { ...middleOf(gesture), t }];
  const astray = moved.filter((each) => length(minus(each.point, each.start)) > SLOP_PX);
  astray.filter((each) => each.tapping).forEach(giveUpTap);
  const strays = !gesture.strayed && astray.length > 0;
  gesture.strayed = gesture.strayed || strays;
  if (!moved.length || !(gesture.strayed || gesture.prevented || gesture.fingers.length > 1)) return;
  const allowed = fireTouches("touchmove", gesture, moved);
  const begun = minus(middleOf(gesture), gesture.from);
  if (strays) gesture.pans = !gesture.prevented && mayPan(gesture, begun);
  if (allowed && !gesture.pans) for (const each of moved) each.slider?.moveTo(each.point);
  if (!gesture.pans || (!allowed && !gesture.scroll)) return;
  if (!gesture.scroll) {
    gesture.scroll = beginScroll(gesture.target, begun);
    gesture.fingers.forEach(giveUpTap);
    for (const each of gesture.fingers) endPointer(each, "pointercancel");
  }
  const beyondSlop = Math.max(1 - SLOP_PX / length(begun), 0);
  scrollBy(gesture.scroll, strays ? { x: begun.x * beyondSlop, y: begun.y * beyondSlop } : minus(middleOf(gesture), before));
}

function lift(finger, cancelled) {
  const { gesture, isPointer } = finger;
  if (finger.tapping && wasCovered(finger)) giveUpTap(finger);
  speakFor(gesture, () => {
    finger.pressed = false;
    endPointer(finger, cancelled ? "pointercancel" : "pointerup");
    if (isPointer && !cancelled) dismissAround(finger);
    const allowed = fireTouches(cancelled ? "touchcancel" : "touchend", gesture, [finger]);
    finger.slider?.release();
    fingers.delete(finger.id);
    gesture.fingers = gesture.fingers.filter((each) => each !== finger);
    if (!finger.tapping || !allowed || cancelled || finger.slider) return giveUpTap(finger);
    tap(finger);
    setTimeout(mark, ACTIVE_MS, "active", finger, null);
  });
  if (gesture.fingers.length) Object.assign(gesture, { from: middleOf(gesture), trail: [] });
  else if (gesture.scroll) coast(gesture.scroll, velocityOf(cancelled ? [] : gesture.trail));
}

export function takeTouches({ touches, t }) {
  const pointOf = ({ x, y }) => ({ x: Math.min(x * innerWidth, innerWidth - 1), y: Math.min(y * innerHeight, innerHeight - 1) });
  const known = touches.map((touch) => [fingers.get(FIRST_ID + touch.id), touch]).filter(([finger]) => finger);
  for (const gesture of new Set(known.map(([finger]) => finger.gesture))) {
    const own = known.filter(([finger]) => finger.gesture === gesture);
    const places = new Map(own.map(([finger, touch]) => [finger, pointOf(touch)]).filter(([finger, point]) => length(minus(point, finger.point))));
    // A lift repeats the last place, and is no sign that the finger had stopped.
    if (places.size || own.some(([, touch]) => touch.state === "move")) speakFor(gesture, () => move(gesture, places, t));
  }
  for (const [finger, touch] of known) if (touch.state === "up") lift(finger, touch.cancelled);
  for (const touch of touches) {
    const size = ((touch.major_mm || 0) * 96) / 25.4; // as CSS counts millimetres
    if (touch.state === "down" && !fingers.has(FIRST_ID + touch.id)) land(FIRST_ID + touch.id, pointOf(touch), Math.max(size, 1));
  }
}

export function cancelTouches() {
  for (const finger of [...fingers.values()]) lift(finger, true);
}
