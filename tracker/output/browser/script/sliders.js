// Sliders. The browser acts on a script's click, but not on its other events.

import { announce } from "./events.js";
import { pointOn, styleOf, windowOf } from "./places.js";

export const isSlider = (element) => element.matches("input[type=range]:enabled");
const risesUpwards = (slider) => styleOf(slider).webkitAppearance === "slider-vertical";
export const isUpright = (slider) => /^(vertical|sideways)/.test(styleOf(slider).writingMode) || risesUpwards(slider);

// No script can reach the thumb. But at its start, it sticks out of a slider of no length by just its own.
function thumbOf(slider) {
  const [{ valueAsNumber }, own, upright] = [slider, slider.getAttribute("style"), isUpright(slider)];
  const ofFirefox = CSS.supports("selector(::-moz-range-thumb)") && windowOf(slider).getComputedStyle(slider, "::-moz-range-thumb");
  const side = upright ? "height" : "width";
  const squeezed = [`${side}: 0`, `min-${side}: 0`, "flex: none", "padding: 0", "transition: none", "direction: ltr"];
  slider.style.cssText += squeezed.map((each) => `; ${each} !important`).join("");
  slider.valueAsNumber = risesUpwards(slider) ? Number(slider.max || 100) : Number(slider.min);
  const size = ofFirefox ? parseFloat(upright ? ofFirefox.height : ofFirefox.width) : upright ? slider.scrollHeight : slider.scrollWidth;
  slider.valueAsNumber = valueAsNumber;
  slider.style.cssText = `${own || ""}; transition: none !important`;
  slider.getBoundingClientRect(); // so that it does not glide back
  slider.style.cssText = own || "";
  if (own === null && slider.hasAttribute("style")) slider.removeAttribute("style");
  return size || 0;
}

// Return how to move it to a point, and how to let go of it.
export function holdSlider(slider) {
  const [first, thumb, style, upright] = [slider.value, thumbOf(slider), styleOf(slider), isUpright(slider)];
  const [before, after] = (upright ? [style.paddingTop, style.paddingBottom] : [style.paddingLeft, style.paddingRight]).map(parseFloat);
  const backwards = style.direction === "rtl" || risesUpwards(slider);
  return {
    moveTo(point) {
      const [{ x, y }, last] = [pointOn(slider, point), slider.value];
      const [along, span] = upright ? [y, slider.clientHeight] : [x, slider.clientWidth];
      const share = Math.min(Math.max((along - before - thumb / 2) / (span - before - after - thumb), 0), 1);
      const [least, most] = [Number(slider.min), Number(slider.max || 100)];
      // Not by `value`: React watches that, and would take the change for its own.
      slider.valueAsNumber = least + (backwards ? 1 - share : share) * (most - least);
      if (slider.value !== last) announce(slider, "input");
    },
    release: () => slider.value !== first && announce(slider, "change"),
  };
}
