// The conversation with the tracker: one question at a time, so a slow browser just asks less often.

import { hideToast, toast } from "./kit.js";

const PAUSE_MS = 16;
const SILENT_MS = 1200;
const HOPELESS_MS = 8000; // a cut cable closes no socket
const RETRY_MS = 1000;
const [FORBIDDEN, FULL] = [403, 503];

let commands = [];
let socket;
let heardAt = performance.now();
let refusal = null;

export const isSilent = () => socket.readyState !== WebSocket.OPEN || performance.now() - heardAt > SILENT_MS;

export const isRefused = () => refusal !== null;
export const whySilent = () => refusal ?? "The tracker does not answer.";

// A socket does not say why it was turned away. A plain request is told.
async function askWhy() {
  const answer = await fetch("/socket").catch(() => null);
  refusal = [FORBIDDEN, FULL].includes(answer?.status) ? await answer.text() : null;
}

// Resolves to whether it was done. It replaces a waiting command with the same key.
export function command(question, key) {
  if (isSilent()) {
    toast(`${whySilent()} Nothing has changed.`, "bad");
    return Promise.resolve(false);
  }
  commands = commands.filter((each) => !key || each.key !== key);
  return new Promise((resolve) => commands.push({ question, key, resolve }));
}

export function converse(nextQuestion, show) {
  const own = (socket = new WebSocket(`${location.origin.replace("http", "ws")}/socket`));
  let asked, deadline, hasAnswered;

  function ask() {
    if (own.readyState !== WebSocket.OPEN) return;
    asked = commands.shift();
    own.send(JSON.stringify(asked?.question ?? nextQuestion()));
    deadline = setTimeout(startAgain, HOPELESS_MS);
  }

  function startAgain() {
    clearTimeout(deadline);
    own.onopen = own.onmessage = own.onclose = null;
    own.close();
    askWhy();
    for (const each of [asked, ...commands.splice(0)]) each?.resolve(false);
    setTimeout(() => converse(nextQuestion, show), RETRY_MS);
  }

  deadline = setTimeout(startAgain, HOPELESS_MS);
  own.onclose = startAgain;
  own.onopen = () => {
    clearTimeout(deadline);
    ask();
  };
  own.onmessage = ({ data }) => {
    const answer = JSON.parse(data);
    clearTimeout(deadline);
    if (asked || !hasAnswered) hideToast(); // it was about an earlier state
    [heardAt, hasAnswered, refusal] = [performance.now(), true, null];
    setTimeout(() => requestAnimationFrame(ask), PAUSE_MS); // a hidden tab asks nothing
    asked?.resolve(!answer.error);
    if (answer.error) toast(answer.error, "bad");
    else show(answer);
  };
}
