// Focus, and the caret in a text.

import { FOCUSABLE, lineage, pointIn, pointOn, styleOf, windowOf } from "./places.js";

const TYPED = "textarea, input:not([type=button]):not([type=submit]):not([type=reset]):not([type=checkbox]):not([type=radio]):not([type=range])";

// A field does not say where its letters are, so they are laid out again in a copy.
function offsetIn(field, point) {
  const [{ ownerDocument: page, value }, style, oneLine] = [field, styleOf(field), field.localName === "input"];
  const copy = page.createElement("div");
  for (const name of style) if (/^(font|letter|word|text|line|padding|direction|tab|white|overflow-wrap)/.test(name)) copy.style.setProperty(name, style.getPropertyValue(name));
  copy.style.cssText += `; position: fixed; visibility: hidden; box-sizing: border-box; border: 0; width: ${field.clientWidth}px`;
  if (oneLine) copy.style.whiteSpace = "pre";
  const text = copy.appendChild(page.createTextNode(`${field.type === "password" ? "\u2022".repeat(value.length) : value}\u200b`));
  const corner = page.documentElement.appendChild(copy).getBoundingClientRect();
  const [{ x, y }, range] = [pointOn(field, point), page.createRange()];
  let best = { offset: 0, off: Infinity };
  for (const letter of [...text.data]) {
    const offset = range.endContainer === text ? range.endOffset : 0;
    range.setStart(text, offset);
    range.setEnd(text, offset + letter.length);
    const box = range.getBoundingClientRect();
    const across = (style.direction === "rtl" ? box.right : box.left) - corner.left - field.scrollLeft - x;
    const down = oneLine ? 0 : (box.top + box.bottom) / 2 - corner.top - field.scrollTop - y;
    const off = Math.abs(across) + field.clientWidth * Math.abs(down);
    if (off < best.off) best = { offset, off };
  }
  copy.remove();
  return best.offset;
}

// The word or the line that holds this offset, or the offset alone.
function spanAt(text, offset, taps) {
  const inside = [null, /[\p{L}\p{N}_]/u, /[^\n]/][taps - 1];
  let [start, end] = [offset, offset];
  while (start > 0 && inside?.test(text[start - 1])) start--;
  while (end < text.length && inside?.test(text[end])) end++;
  return [start, end];
}

function placeInField(field, point, taps) {
  const [{ type }, span] = [field, spanAt(field.value, offsetIn(field, point), taps)];
  if (typeof field.selectionStart === "number") return field.setSelectionRange(...span);
  // Numbers and addresses have no selection that a script may set.
  const selection = windowOf(field).getSelection();
  if (CSS.supports("-moz-appearance: none")) {
    field.type = "text";
    field.setSelectionRange(...span);
    field.type = type;
  } else {
    selection.modify("move", "backward", "lineboundary");
    for (let step = 0; step < span[1]; step++) selection.modify(step < span[0] ? "move" : "extend", "forward", "character");
  }
}

export function placeCaret(target, point, taps) {
  if (typeof target.selectionStart === "number" || target.matches("input[type=number], input[type=email]")) return placeInField(target, point, taps);
  if (!target.isContentEditable) return;
  const view = windowOf(target);
  const [selection, { x, y }] = [view.getSelection(), pointIn(view, point)];
  const range = view.document.caretRangeFromPoint?.(x, y);
  const caret = range ? { offsetNode: range.startContainer, offset: range.startOffset } : view.document.caretPositionFromPoint?.(x, y);
  if (caret && target.contains(caret.offsetNode)) selection.collapse(caret.offsetNode, caret.offset);
  if (taps === 1) return;
  const unit = taps === 2 ? "word" : "lineboundary";
  selection.modify("move", "forward", unit);
  selection.modify("extend", "backward", unit);
}

export function focusAt(target) {
  const view = windowOf(target);
  const takes = (each) => (each.matches?.(FOCUSABLE) || each.shadowRoot?.delegatesFocus) && !each.matches(":disabled");
  const element = lineage(target).find(takes);
  if (element) return element.focus({ preventScroll: true, focusVisible: element.matches(TYPED) || element.isContentEditable });
  view.document.activeElement?.blur();
  view.focus();
}
