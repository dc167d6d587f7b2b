// What the page listens to. It tells which elements handle touches, and which listeners are for one gesture alone.

const FOLLOWS = /^(touch|pointer|mouse)(move|end|up|cancel)$/;
const handling = new WeakSet();
const guards = new WeakMap(); // by listener
let speaking = null; // the gesture whose events are being fired

export const handlesTouches = (element) => handling.has(element);

export function speakFor(gesture, action) {
  speaking = gesture;
  try {
    action();
  } finally {
    speaking = null;
  }
}

// A library that begins a drag listens to the whole page, and takes any finger's move or lift for its own.
// So what is added there during a gesture's events hears no other gesture, for as long as that one lasts.
function guardOf(listener) {
  if (!guards.has(listener)) {
    const guard = function (event) {
      const owners = guard.owners.filter((each) => each.fingers.length);
      if (speaking && owners.length && !guard.owners.includes(speaking)) return;
      return listener.handleEvent ? listener.handleEvent(event) : listener.call(this, event);
    };
    guards.set(listener, Object.assign(guard, { owners: [] }));
  }
  return guards.get(listener);
}

export function watchListeners(view) {
  const { prototype } = view.EventTarget;
  const { addEventListener: add, removeEventListener: remove } = prototype;
  const isWholePage = (target) => [view, view.document, view.document.documentElement, view.document.body].includes(target);
  prototype.addEventListener = function (type, listener, options) {
    const target = this || view;
    if (/^touch(start|move)$/.test(type) && !options?.passive) handling.add(target);
    if (!FOLLOWS.test(type) || Object(listener) !== listener || !isWholePage(target)) return add.call(target, type, listener, options);
    const guard = guardOf(listener);
    guard.owners = speaking ? [...guard.owners.filter((each) => each.fingers.length), speaking] : [];
    return add.call(target, type, guard, options);
  };
  prototype.removeEventListener = function (type, listener, options) {
    if (guards.has(listener)) remove.call(this || view, type, guards.get(listener), options);
    return remove.call(this || view, type, listener, options);
  };
}
