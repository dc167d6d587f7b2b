// The conversation with the tracker: one question at a time, so a slow browser just asks less often.

import { toast } from "./kit.js";

const PAUSE_MS = 16;
const SILENT_MS = 1200;
const HOPELESS_MS = 8000; // a cut cable closes no socket
const RETRY_MS = 1000;

let commands = [];
let socket;
let heardAt = performance.now();

export const isSilent = () => socket.readyState !== WebSocket.OPEN || performance.now() - heardAt > SILENT_MS;

// Resolves to whether it was done. It replaces a waiting command with the same key.
export function command(question, key) {
  if (isSilent()) {
    toast("The tracker does not answer, so nothing has changed.", "bad");
    return Promise.resolve(false);
  }
  commands = commands.filter((each) => !key || each.key !== key);
  return new Promise((resolve) => commands.push({ question, key, resolve }));
}

export function converse(nextQuestion, show) {
  const own = (socket = new WebSocket(`ws://${location.host}/socket`));
  let asked, deadline;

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
    heardAt = performance.now();
    setTimeout(() => requestAnimationFrame(ask), PAUSE_MS); // a hidden tab asks nothing
    asked?.resolve(!answer.error);
    if (answer.error) toast(answer.error, "bad");
    else show(answer);
  };
}
