// A script cannot make :active or :hover match, so the page's rules are widened to an attribute.

import { ancestry } from "./places.js";

const STATES = /(?<!\\):(active|hover)(?![\w-])/g;
const ANY = ["is", "-webkit-any"].find((name) => CSS.supports(`selector(:${name}(a))`));
const marked = { active: new Map(), hover: new Map() }; // the elements, by who marked them
const widened = new WeakSet();

function widen(owner) {
  let rules;
  try {
    rules = owner.cssRules || owner.styleSheet?.cssRules || [];
  } catch (error) {
    return; // a sheet from another origin cannot be read
  }
  for (const rule of rules) {
    if (!widened.has(rule) && rule.selectorText?.match(STATES)) {
      rule.selectorText = rule.selectorText.replace(STATES, `:${ANY}(:$1, [data-twintouch-$1])`);
    }
    if (!widened.has(rule) || !rule.selectorText) widen(rule);
    widened.add(rule);
  }
}

export function mark(state, by, element) {
  const [before, elements] = [marked[state].get(by) || [], element ? ancestry(element) : []];
  for (const root of new Set(elements.map((each) => each.getRootNode()))) {
    [...(root.styleSheets || []), ...(root.adoptedStyleSheets || [])].forEach(widen);
  }
  if (element) marked[state].set(by, elements);
  else marked[state].delete(by);
  const all = new Set([...marked[state].values()].flat());
  for (const each of [...before, ...elements]) each.toggleAttribute(`data-twintouch-${state}`, all.has(each));
}
