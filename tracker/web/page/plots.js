// The review's two plots: the whole recording, and one contact's evidence.

import { byId, colour } from "./kit.js";
import { Pen } from "./pen.js";

export const KINDS = { miss: "fair", ghost: "bad", break: "accent" };
const MOST_ODDS = 10;
const LEAST_WIDTH = 0.003; // so that a single frame shows

export function drawTimeline({ times, now, before, marks }, t) {
  const pen = new Pen(byId("timeline"));
  const x = (time) => (time - times[0]) / (times[times.length - 1] - times[0] || 1);
  const bar = (start, end, top, bottom, ink) => pen.box([x(start), top, Math.max(x(end), x(start) + LEAST_WIDTH), bottom], { fill: colour(ink) });
  const rows = before ? [["before", before], ["after", now]] : [["", now]];
  pen.box([0, 0, 1, 1], { fill: colour("night") });
  rows.forEach(([name, { touches, moments }], n) => {
    const y = (share) => (n + share) / rows.length;
    const lanes = inLanes(touches);
    const step = 0.6 / Math.max(...lanes.map((lane) => lane + 1), 5);
    touches.forEach(([start, end], k) => bar(start, end, y(0.3 + step * lanes[k]), y(0.3 + step * (lanes[k] + 0.7)), "good"));
    for (const { t: start, until, kind } of moments) bar(start, until, y(0.05), y(0.22), KINDS[kind]);
    pen.text(name, [0, y(0.5)], 0, colour("ink"));
  });
  for (const [start, end] of marks) bar(start, end, 0.96, 1, "ink");
  pen.path([[x(t), 0], [x(t), 1]], { stroke: colour("ink") });
}

function inLanes(touches) {
  const ends = [];
  return touches.map(([start, end]) => {
    const free = ends.findIndex((last) => last < start);
    const lane = free < 0 ? ends.length : free;
    ends[lane] = end;
    return lane;
  });
}

export function drawEvidence(evidence, levels, t) {
  const pen = new Pen(byId("evidence"));
  pen.box([0, 0, 1, 1], { fill: colour("night") });
  if (!evidence) return;
  const [start, end] = evidence.span;
  const place = (time, odds) => [(time - start) / (end - start), 0.5 - odds / MOST_ODDS / 2];
  for (const [name, odds] of Object.entries(levels)) {
    pen.path([place(start, odds), place(end, odds)], { stroke: colour("dim"), width: 1, dash: [3, 5] });
    pen.text(name, place(start, odds), -8 * Math.sign(odds), colour("dim"));
  }
  evidence.t.forEach((time, n) => {
    if (evidence.down[n]) pen.ring(place(time, -0.95 * MOST_ODDS), 2, { fill: colour("good") });
    pen.ring(place(time, evidence.score[n]), 1.5, { fill: colour("fair") });
    pen.ring(place(time, evidence.odds[n]), 2, { fill: colour("accent") });
  });
  pen.path([place(t, MOST_ODDS), place(t, -MOST_ODDS)], { stroke: colour("ink") });
}
