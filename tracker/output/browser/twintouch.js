// Turns the touches of `--output ws:PORT` into Pointer Events, for a page that knows nothing of twintouch:
//   <script src="http://localhost:PORT/twintouch.js"></script>
// A copy that is served from elsewhere needs data-url="ws://HOST:PORT". The page must fill the display.

(() => {
  const RETRY_MS = 1000;
  const SILENCE_MS = 1000; // the tracker speaks with each frame, so by now it has hung
  const SLOP_PX = 12; // a touch that strays farther is no click
  const FIRST_ID = 1000; // above those of the browser's own pointers

  const script = document.currentScript;
  const url = script.dataset.url || new URL("/", script.src).href.replace(/^http/, "ws");
  const pointers = new Map();

  function fire(pointer, type, target = pointer.captor || pointer.over) {
    const pressed = pointer.pressed ? 1 : 0;
    const local = /enter|leave/.test(type);
    const event = new PointerEvent(type, {
      bubbles: !local, composed: !local, cancelable: !local && type !== "pointercancel", view: window,
      pointerId: pointer.id, pointerType: "touch", isPrimary: pointer.primary,
      clientX: pointer.x, clientY: pointer.y, screenX: screenX + pointer.x, screenY: screenY + pointer.y,
      width: pointer.size, height: pointer.size,
      button: type === "pointermove" ? -1 : 0, buttons: pressed, pressure: pressed / 2,
    });
    // The element that a finger landed on may be gone, and whoever waits for its lift must still hear it.
    return (target.isConnected ? target : document).dispatchEvent(event);
  }

  function elementAt({ x, y }) {
    let element = document.elementFromPoint(x, y) || document.documentElement;
    for (let inner; (inner = element.shadowRoot?.elementFromPoint(x, y)) && inner !== element; ) element = inner;
    return element;
  }

  function cross(pointer, over) {
    if (over === pointer.over) return;
    const chain = (element) => (element ? [element, ...chain(element.parentElement)] : []);
    const [from, to] = [chain(pointer.over), chain(over)];
    if (pointer.over) fire(pointer, "pointerout", pointer.over);
    for (const each of from) if (!to.includes(each)) fire(pointer, "pointerleave", each);
    pointer.over = over;
    if (over) fire(pointer, "pointerover", over);
    for (const each of to.reverse()) if (!from.includes(each)) fire(pointer, "pointerenter", each);
  }

  function down(id, place) {
    const pointer = { id, ...place, start: place, primary: !pointers.size, pressed: true };
    pointers.set(id, pointer);
    cross(pointer, elementAt(pointer));
    pointer.captor = pointer.landed = pointer.over; // as with a real finger
    fire(pointer, "pointerdown");
  }

  function move(pointer, place) {
    if (place.x === pointer.x && place.y === pointer.y) return;
    Object.assign(pointer, place);
    if (Math.hypot(place.x - pointer.start.x, place.y - pointer.start.y) > SLOP_PX) pointer.strayed = true;
    cross(pointer, pointer.captor || elementAt(pointer));
    fire(pointer, "pointermove");
  }

  function end(pointer, cancelled) {
    pointer.pressed = false;
    fire(pointer, cancelled ? "pointercancel" : "pointerup");
    pointers.delete(pointer.id);
    cross(pointer, null);
    if (cancelled || pointer.strayed || pointer.landed.closest(":disabled")) return;
    pointer.landed.closest("input, textarea, select, button, [contenteditable]")?.focus();
    fire(pointer, "click", pointer.landed);
  }

  function take({ id, state, x, y, major_mm, cancelled }) {
    const place = { x: Math.min(x * innerWidth, innerWidth - 1), y: Math.min(y * innerHeight, innerHeight - 1) };
    place.size = (major_mm * 96) / 25.4; // as CSS counts millimetres
    const pointer = pointers.get(FIRST_ID + id);
    if (state === "down") down(FIRST_ID + id, place);
    else if (pointer) move(pointer, place);
    if (pointer && state === "up") end(pointer, cancelled);
  }

  // The browser's own methods throw for a pointer that it did not make.
  function extend(name, ours) {
    const theirs = Element.prototype[name];
    Element.prototype[name] = function (id) {
      return pointers.has(id) ? ours(pointers.get(id), this) : id >= FIRST_ID ? false : theirs.call(this, id);
    };
  }
  extend("setPointerCapture", (pointer, element) => void (pointer.captor = element));
  extend("hasPointerCapture", (pointer, element) => pointer.captor === element);
  extend("releasePointerCapture", (pointer, element) => {
    if (pointer.captor === element) pointer.captor = null;
  });

  function connect() {
    const socket = new WebSocket(url);
    const cancelAll = () => [...pointers.values()].forEach((pointer) => end(pointer, true));
    const announce = (connected) => dispatchEvent(new CustomEvent("twintouch", { detail: { connected } }));
    let silence;
    socket.onopen = () => announce(true);
    socket.onmessage = ({ data }) => {
      clearTimeout(silence);
      silence = setTimeout(cancelAll, SILENCE_MS);
      JSON.parse(data).touches.forEach(take);
    };
    socket.onclose = () => {
      clearTimeout(silence);
      cancelAll();
      announce(false);
      setTimeout(connect, RETRY_MS);
    };
  }
  connect();
})();
