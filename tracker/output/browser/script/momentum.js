// Scrolls that go on by themselves.

import { length, minus } from "./places.js";
import { holdSnapping, offsetOf, scrollTo, wayOn } from "./scrolling.js";

const FLING = { least: 50, decay: 3.7, friction: 172, memoryS: 0.1 }; // Chromium's v' = -decay (v + friction), in px and s

const coasting = new Map(); // by scroller

// Let it run out at this velocity, in px/s, and come to rest at a snap point if it has any.
export function coast(scroll, velocity) {
  const { scroller, axes } = scroll;
  if (!axes.length) return;
  const { least, decay, friction } = FLING;
  const [from, speed, local] = [offsetOf(scroller), Math.max(length(velocity), least), wayOn(scroller, velocity)];
  const goneBy = (s) => ((speed + friction) * (1 - Math.exp(-decay * s))) / decay - friction * s;
  const lastsS = Math.log(1 + speed / friction) / decay;
  const reach = speed > least ? goneBy(lastsS) / speed : 0;
  let to = minus(from, { x: axes.includes("x") * reach * local.x, y: axes.includes("y") * reach * local.y });
  if (scroll.snaps) {
    holdSnapping(scroll, false);
    scrollTo(scroller, to);
    to = offsetOf(scroller);
    holdSnapping(scroll, true);
    scrollTo(scroller, from);
  }
  const began = performance.now();
  const step = () => {
    if (coasting.get(scroller) !== scroll) return;
    const [s, before] = [Math.min((performance.now() - began) / 1000, lastsS), offsetOf(scroller)];
    const share = goneBy(s) / goneBy(lastsS);
    const next = { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
    scrollTo(scroller, next);
    const atTheEnd = length(minus(next, before)) > 2 && !length(minus(offsetOf(scroller), before));
    if (s < lastsS && !atTheEnd) requestAnimationFrame(step);
    else stopCoasting(scroller);
  };
  coasting.set(scroller, scroll);
  if (length(minus(to, from))) step();
  else stopCoasting(scroller);
}

// Return whether it was coasting.
export function stopCoasting(scroller) {
  if (coasting.has(scroller)) holdSnapping(coasting.get(scroller), false);
  return coasting.delete(scroller);
}

export function velocityOf(trail) {
  const recent = trail.filter(({ t }) => t >= trail[trail.length - 1].t - FLING.memoryS);
  const [first, before, last] = [recent[0], recent[recent.length - 2], recent[recent.length - 1]];
  if (!before || !length(minus(last, before)) || last.t <= first.t) return { x: 0, y: 0 };
  return { x: (last.x - first.x) / (last.t - first.t), y: (last.y - first.y) / (last.t - first.t) };
}
