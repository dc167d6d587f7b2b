// Draws on a cleared canvas. Points run from 0 to 1; sizes are in CSS pixels.

export class Pen {
  // With an aspect, the canvas takes the room that its parent has, up to this share of the window's height.
  constructor(canvas, aspect, tallest = 0.7) {
    if (aspect) canvas.style.maxWidth = `${Math.round(Math.max(tallest * innerHeight, 180) * aspect)}px`;
    this.width = canvas.clientWidth;
    this.height = aspect ? this.width / aspect : canvas.clientHeight;
    canvas.width = Math.round(this.width * devicePixelRatio);
    canvas.height = Math.round(this.height * devicePixelRatio);
    this.ink = canvas.getContext("2d");
    this.ink.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(this.ink, { lineCap: "round", lineJoin: "round", textAlign: "center", textBaseline: "middle" });
    this.ink.font = `600 ${this.width < 400 ? 10 : 12}px system-ui, sans-serif`;
  }

  box([left, top, right, bottom], look) {
    this.path([[left, top], [right, top], [right, bottom], [left, bottom]], { closed: true, ...look });
  }

  path(points, { closed = false, ...look }) {
    this.ink.beginPath();
    for (const [x, y] of points) this.ink.lineTo(x * this.width, y * this.height);
    if (closed) this.ink.closePath();
    paint(this.ink, look);
  }

  ring([x, y], radius, { share = 1, ...look }) {
    this.ink.beginPath();
    this.ink.arc(x * this.width, y * this.height, radius, -Math.PI / 2, (2 * share - 0.5) * Math.PI);
    paint(this.ink, look);
  }

  text(words, [x, y], below, fillStyle) {
    const half = this.ink.measureText(words).width / 2 + 2;
    const within = (value, edge, size) => Math.min(Math.max(value, edge), size - edge);
    this.ink.fillStyle = fillStyle;
    this.ink.fillText(words, within(x * this.width, half, this.width), within(y * this.height + below, 8, this.height));
  }
}

function paint(ink, { fill, stroke, width = 1.5, dash = [] }) {
  Object.assign(ink, { fillStyle: fill, strokeStyle: stroke, lineWidth: width });
  ink.setLineDash(dash);
  if (fill) ink.fill();
  if (stroke) ink.stroke();
}
