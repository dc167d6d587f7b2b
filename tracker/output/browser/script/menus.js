// Stand-ins for the lists of <select>, which no script can open or touch. Each visitor may have one open.

import { withinArm } from "./company.js";
import { announce } from "./events.js";
import { elementAt, lineage, placingOf, styleOf, windowOf } from "./places.js";

const menus = new Set();

export const menuAround = (node) => [...menus].find((each) => each.contains(node));

export function choose(option, select) {
  if (option.matches(":disabled") || (option.selected && !select.multiple)) return;
  option.selected = !option.selected;
  announce(select, "input");
  announce(select, "change");
}

// It is drawn in the select's own pixels, so it is turned and zoomed as that is.
export function openMenu(select) {
  const [view, placing] = [windowOf(select), placingOf(select)];
  const corners = [0, view.innerWidth].flatMap((x) => [0, view.innerHeight].map((y) => placing.inverse().transformPoint({ x, y })));
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  const [above, below] = [-Math.min(...ys), Math.max(...ys) - select.offsetHeight];
  const menu = Object.assign(view.document.createElement("div"), { select });
  menu.setAttribute("role", "listbox");
  menu.style.cssText = `all: initial; display: block; position: fixed; left: 0; top: 0; z-index: 2147483647; overflow: auto;
    overscroll-behavior: contain; min-width: ${select.offsetWidth}px; max-width: ${Math.max(...xs)}px; max-height: ${Math.max(above, below)}px;
    transform: ${placing} translateY(${below >= above ? `${select.offsetHeight}px` : "-100%"}); transform-origin: 0 0;
    font: ${styleOf(select).font}; color: black; background: white; box-shadow: 0 2px 8px #0008`;
  for (const option of select.querySelectorAll("optgroup, option:not([hidden])")) {
    const row = Object.assign(menu.appendChild(view.document.createElement("div")), { option, textContent: option.label });
    row.style.cssText = `all: unset; display: block; padding: 0.7em 1em; background: ${option.selected ? "#cde" : "none"};
      font-weight: ${option.localName === "optgroup" ? "bold" : "inherit"}; opacity: ${option.matches(":disabled") ? 0.5 : 1}`;
  }
  // All that is outside a modal dialog is inert, and only a later popover lies above a popover.
  const host = lineage(select).find((each) => each.localName === "dialog" || each.popover) || view.document.fullscreenElement;
  (host || view.document.documentElement).append(menu);
  menu.style.zoom = 1 / (menu.currentCSSZoom || 1);
  menu.popover = "manual";
  menu.showPopover?.();
  menu.scrollTop = [...menu.children].find((row) => row.option.selected)?.offsetTop - menu.clientHeight / 2 || 0;
  menus.add(menu);
}

// Return whether a menu took this tap. One that is out of reach of a menu is another visitor's.
export function tapWithMenus(point) {
  for (const each of menus) if (!each.isConnected || !each.offsetHeight) closeMenu(each);
  const target = elementAt(point);
  const tapped = menuAround(target);
  const isMeant = (menu) => [menu, menu.select].some((each) => withinArm(each, point));
  const closing = tapped ? [tapped] : [...menus].filter(isMeant);
  if (tapped && target.option?.matches("optgroup, :disabled")) return true;
  closing.forEach(closeMenu);
  if (tapped && target.option) choose(target.option, tapped.select);
  return closing.length > 0;
}

function closeMenu(menu) {
  menu.remove();
  menus.delete(menu);
}
