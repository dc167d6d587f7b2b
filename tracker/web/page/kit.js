// What the parts of the page share. Text always goes in as text, never as markup.

const TOAST_MS = 8000;
const [DOUBLE_CLICK_MS, DOUBLE_CLICK_PX] = [700, 24]; // a finger's two taps are not in one place
const PALETTE = ["#38bdf8", "#f472b6", "#a78bfa", "#fb923c", "#2dd4bf", "#facc15", "#a3e635"];

export const byId = (id) => document.getElementById(id);
export const tint = (n) => PALETTE[n % PALETTE.length];
export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

const style = getComputedStyle(document.documentElement);
export const colour = (name) => style.getPropertyValue(`--${name}`);

export function element(tag, content, className = "") {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...[content].flat());
  return made;
}

// The tracker's messages have commands in backticks.
export const prose = (text) => text.split("`").map((part, n) => (n % 2 ? element("code", part) : part));

// These two leave alone what has not changed, so that focus stays and screen readers do not repeat it.
export function say(node, text) {
  if (node.textContent !== String(text)) node.textContent = text;
}

const filled = new WeakMap();
export function fill(node, items, make) {
  if (filled.get(node) === JSON.stringify(items)) return;
  filled.set(node, JSON.stringify(items));
  node.textContent = "";
  node.append(...items.map(make));
}

let toastTimer;
export function toast(text, tone) {
  const node = Object.assign(byId("toast"), { hidden: false, className: tone, textContent: "" });
  node.append(...prose(text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(hideToast, tone === "good" ? TOAST_MS / 2 : TOAST_MS);
}

export function hideToast() {
  byId("toast").hidden = true;
}

export const row = (cells) => element("tr", cells.map((cell) => element("td", cell)));

// The second half of a double click would act twice, or on whatever has taken the button's place.
let lastClick = { timeStamp: -Infinity };
document.addEventListener("click", (event) => {
  if (!event.detail) return; // by the keyboard
  const isNear = Math.hypot(event.screenX - lastClick.screenX, event.screenY - lastClick.screenY) < DOUBLE_CLICK_PX;
  const isSecond = event.timeStamp - lastClick.timeStamp < DOUBLE_CLICK_MS && (isNear || event.target === lastClick.target);
  const button = event.target.closest("button");
  if (isSecond && button && !(button === lastClick.target && "repeats" in button.dataset)) {
    event.preventDefault();
    event.stopPropagation();
  } else lastClick = event;
}, true);
