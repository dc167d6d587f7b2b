// Two libraries keep one gesture for the whole page. Where they are globals, they are told of the others.

import { fingers } from "./pointers.js";

const taught = new WeakSet();

// interact.js adds a new pointer to any interaction that has not begun, even a resting finger's.
function keepApart(found) {
  const [own, mates] = [fingers.get(found.searchDetails.pointerId), found.interaction?.pointers || []];
  const isAnothers = ({ id }) => fingers.has(id) && fingers.get(id).gesture !== own.gesture;
  if (own && mates.some(isAnothers)) found.interaction = null;
}

export function makeRoomFor({ ground, primary }, { interact, L }) {
  if (typeof interact === "function" && !taught.has(interact)) {
    taught.add(interact);
    interact.use?.({ id: "twintouch", install() {}, listeners: { "interactions:find": keepApart } });
  }
  // Leaflet begins no drag while it has one, on whichever map.
  const dragged = L?.Draggable?._dragging;
  if (primary && dragged && dragged._dragStartTarget !== ground.element) L.Draggable._dragging = false;
}
