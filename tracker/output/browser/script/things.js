// Tagged objects, and blobs. A browser has no events for them, so these are twintouch's own.

const lying = { object: new Map(), blob: new Map() }; // by id: what was told last
const MEASURES = ["x", "y", "angle", "major_mm", "minor_mm"];

const detailOf = (thing) => ({ cancelled: false, ...thing, clientX: thing.x * innerWidth, clientY: thing.y * innerHeight });
export const thingsOf = (kind) => [...lying[kind].values()].map(detailOf);

function tellThing(kind, thing) {
  const before = lying[kind].get(thing.id);
  if (thing.state === "move" && before && MEASURES.every((key) => thing[key] === before[key])) return;
  if (thing.state === "up" && !lying[kind].delete(thing.id)) return;
  if (thing.state !== "up") lying[kind].set(thing.id, thing);
  const detail = { ...detailOf(thing), state: before || thing.state === "up" ? thing.state : "down" };
  const under = document.elementFromPoint(detail.clientX, detail.clientY) || document.documentElement;
  under.dispatchEvent(new CustomEvent(`twintouch${kind}`, { detail, bubbles: true }));
}

export function takeThings(record) {
  for (const kind of Object.keys(lying)) for (const each of record[`${kind}s`] || []) tellThing(kind, each);
}

export function cancelThings() {
  for (const kind of Object.keys(lying)) for (const each of thingsOf(kind)) tellThing(kind, { ...each, state: "up", cancelled: true });
}
