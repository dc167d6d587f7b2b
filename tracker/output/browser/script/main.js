// The start. In a frame of a page that has the script, that page's copy does the work.

import { connect } from "./connection.js";
import { ADAPT, adapt } from "./windows.js";

const outerAdapt = (view) => view[ADAPT] || (view.frameElement && outerAdapt(view.parent));
const { dataset, src } = document.currentScript;
if (outerAdapt(window)) outerAdapt(window)(window);
else {
  adapt(window);
  connect(dataset.url || new URL("/", src).href.replace(/^http/, "ws"));
}
