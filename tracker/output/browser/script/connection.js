// The line to the tracker. It is opened again for as long as the page lives.

import { display } from "./company.js";
import { cancelTouches, takeTouches } from "./gestures.js";
import { cancelThings, takeThings, thingsOf } from "./things.js";

const RETRY_MS = 1000;
const BLIND_EVERY = 10; // tries. A page's policy may allow the socket and not the knock
const SILENCE_MS = 1000; // the tracker speaks with each frame, so by now it has hung
const GREETING_MS = 200; // a first message that comes this soon lists the fingers that were down already

const status = { connected: false, problem: "twintouch has not answered yet." };

// `window.twintouch`, for code that loads late.
export const present = Object.freeze({
  get connected() {
    return status.connected;
  },
  get problem() {
    return status.problem;
  },
  get objects() {
    return thingsOf("object");
  },
  get blobs() {
    return thingsOf("blob");
  },
});

function report(problem) {
  if (problem === status.problem) return;
  Object.assign(status, { connected: !problem, problem });
  if (problem) {
    console.warn(problem);
    cancelTouches();
    cancelThings();
  }
  dispatchEvent(new CustomEvent("twintouch", { detail: { ...status } }));
}

export function connect(url) {
  const socket = new WebSocket(Object.assign(new URL(url), { search: "display" }));
  let silence, greetsUntil;
  const heard = () => {
    report(null);
    clearTimeout(silence);
    // If it was the page that hung, the messages that have queued up come first.
    const hasHung = () => report("twintouch has been silent for a second. Ask `twintouch status`.");
    silence = setTimeout(() => (silence = setTimeout(hasHung, SILENCE_MS / 10)), SILENCE_MS);
  };
  socket.onopen = ({ timeStamp }) => {
    greetsUntil = timeStamp + GREETING_MS;
    heard();
  };
  socket.onmessage = ({ data, timeStamp }) => {
    heard();
    const record = JSON.parse(data);
    display.mm = record.display_mm || display.mm;
    if (timeStamp >= greetsUntil) takeTouches(record);
    greetsUntil = 0;
    // A thing that lies still is told once, so the page's own scripts must have run by then.
    if (document.readyState !== "loading") takeThings(record);
  };
  socket.onclose = async () => {
    clearTimeout(silence);
    const isRefused = greetsUntil === undefined && (await answers(url));
    if (isRefused) report(`twintouch refuses this page. List "${location.origin}" in origins under [output] in its config.`);
    else report(greetsUntil === undefined ? await whyUnreached(url) : "The connection to twintouch has ended.");
    setTimeout(reconnect, RETRY_MS, url);
  };
}

// Firefox waits ever longer after each socket that fails, up to a minute. A knock by HTTP has no such cost.
async function reconnect(url, tries = 1) {
  if (tries % BLIND_EVERY === 0 || (await answers(url))) connect(url);
  else setTimeout(reconnect, RETRY_MS, url, tries + 1);
}

const answers = (url) => fetch(url.replace(/^ws/, "http"), { method: "HEAD", mode: "no-cors", cache: "no-store" }).then(Boolean, () => false);

async function whyUnreached(url) {
  const absent = `Nothing answers at ${url}. Start twintouch with that output.`;
  const asked = ["loopback-network", "local-network-access"].map((name) => navigator.permissions?.query({ name }).catch(() => null));
  const permission = (await Promise.all(asked)).find(Boolean);
  const isLocal = ["", "localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  if (isLocal || !permission || permission.state === "granted") return absent;
  return `${absent} If it runs, the browser keeps ${location.origin} from this machine: allow that by the policy LocalNetworkAccessAllowedForUrls.`;
}
