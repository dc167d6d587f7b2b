// Mask: regions are drawn on the picture, typed in, or taken from the lamps that the tracker finds.

import { cards } from "./cameras.js";
import { element, fill } from "./kit.js";
import { command } from "./line.js";

const SMALLEST = 0.01; // of the picture: less is a click

export function mask(_, cameras) {
  for (const camera of cameras.filter(({ lamps }) => lamps)) offer(cards[camera.index], camera);
}

function offer(card, { index: camera, ignored, lamps }) {
  const { part } = card;
  const ignore = (region) => command({ ask: "ignore", camera, region });
  card.lamps = lamps;
  const buttons = [
    ...lamps.map((_, n) => [`Ignore white spot ${n + 1}`, "lamp", n]),
    ...ignored.map((_, n) => [`Remove region ${n + 1}`, "region", n]),
  ];
  fill(part(".regions"), buttons, ([text, kind, number]) => {
    const button = element("button", text, kind);
    button.onclick = () => {
      part("form input").focus({ preventScroll: true }); // this button is about to go
      if (kind === "lamp") ignore(card.lamps[number]);
      else command({ ask: "unignore", camera, number }, `unignore ${camera}`);
    };
    return button;
  });
  part("form").onsubmit = async (event) => {
    event.preventDefault();
    const shares = [...part("form").querySelectorAll("input")].map(({ valueAsNumber }) => valueAsNumber / 100);
    if (await ignore(spanned(shares.slice(0, 2), shares.slice(2)))) part("form").reset();
  };
  part("canvas").onpointerdown = (event) => document.body.dataset.step === "mask" && drag(card, event, ignore);
}

function drag(card, first, ignore) {
  const canvas = first.target;
  const place = ({ clientX, clientY }) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height].map((share) => Math.min(Math.max(share, 0), 1));
  };
  const start = place(first);
  canvas.setPointerCapture(first.pointerId);
  canvas.onpointermove = (event) => (card.dragged = spanned(start, place(event)));
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    card.dragged = canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = null;
    const [left, top, right, bottom] = spanned(start, place(event));
    if (event.type === "pointerup" && Math.min(right - left, bottom - top) > SMALLEST) ignore([left, top, right, bottom]);
  };
}

const spanned = ([x, y], [u, v]) => [Math.min(x, u), Math.min(y, v), Math.max(x, u), Math.max(y, v)];
