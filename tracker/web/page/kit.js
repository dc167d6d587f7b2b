// What the parts of the page share. Text always goes in as text, never as markup.

export const byId = (id) => document.getElementById(id);

const style = getComputedStyle(document.documentElement);
export const colour = (name) => style.getPropertyValue(`--${name}`);

const PALETTE = ["#38bdf8", "#34d399", "#fbbf24", "#f472b6", "#a78bfa", "#fb923c"];
export const tint = (n) => PALETTE[n % PALETTE.length];

export function element(tag, content, className = "") {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...[content].flat());
  return made;
}

// Draws on a cleared canvas. Points run from 0 to 1; sizes are in CSS pixels.
export class Pen {
  constructor(canvas, aspect = canvas.clientWidth / canvas.clientHeight) {
    this.width = canvas.clientWidth;
    this.height = this.width / aspect;
    canvas.width = Math.round(this.width * devicePixelRatio);
    canvas.height = Math.round(this.height * devicePixelRatio);
    this.ink = canvas.getContext("2d");
    this.ink.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(this.ink, { lineCap: "round", lineJoin: "round", textAlign: "center", textBaseline: "middle" });
    this.ink.font = `600 ${this.width < 400 ? 9 : 12}px system-ui, sans-serif`;
  }

  fill(fillStyle) {
    this.ink.fillStyle = fillStyle;
    this.ink.fillRect(0, 0, this.width, this.height);
  }

  path(points, { closed = false, ...look }) {
    this.ink.beginPath();
    for (const [x, y] of points) this.ink.lineTo(x * this.width, y * this.height);
    if (closed) this.ink.closePath();
    this.#paint(look);
  }

  ring([x, y], radius, { share = 1, ...look }) {
    this.ink.beginPath();
    this.ink.arc(x * this.width, y * this.height, radius, -Math.PI / 2, (2 * share - 0.5) * Math.PI);
    this.#paint(look);
  }

  text(words, [x, y], below, fillStyle) {
    const half = this.ink.measureText(words).width / 2 + 2;
    const within = (value, edge, size) => Math.min(Math.max(value, edge), size - edge);
    this.ink.fillStyle = fillStyle;
    this.ink.fillText(words, within(x * this.width, half, this.width), within(y * this.height + below, 8, this.height));
  }

  #paint({ fill, stroke, width = 1.5 }) {
    Object.assign(this.ink, { fillStyle: fill, strokeStyle: stroke, lineWidth: width });
    if (fill) this.ink.fill();
    if (stroke) this.ink.stroke();
  }
}
