"""Plays gestures on a page: through Chromium's own touch input, or through the output ws and twintouch.js."""

import contextlib
import functools
import http.server
import itertools
import threading
import time

import numpy as np
from support.commands import eventually
from support.sending import update

from tracker.types import Touch

WIDTH, HEIGHT, FPS = 800, 600, 40
CANCEL = None  # in place of a frame. A frame has the place of each finger that is down, by its number

HEAD = """<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<script>
const seen = [], name = (node) => node?.id || node?.nodeName;
addEventListener("twintouch", ({ detail }) => (window.connected = detail.connected));
function listen(view) {
  const kinds = { pointer: "over enter down move up cancel out leave", touch: "start move end cancel",
    mouse: "over enter move down up out leave",
    "": "gotpointercapture lostpointercapture click dblclick contextmenu focusin focusout input change" };
  for (const [kind, ends] of Object.entries(kinds)) for (const end of ends.split(" "))
    view.document.addEventListener(kind + end, (event) => {
      const facts = [event.type, name(event.composedPath()[0]), event.detail, event.touches?.length];
      if (/down|up|click/.test(event.type))
        facts.push([event.clientX, event.clientY].map((px) => Math.round(px / 20)), event.buttons);
      if (/down/.test(event.type)) facts.push(event.pointerType, event.isPrimary);
      // Chromium joins moves that come within one of its frames, so only the first of a kind is listed.
      const line = facts.join(" ").trim();
      if (!/move|input/.test(event.type) || !seen.includes(line)) seen.push(line);
    }, true);
}
listen(window);
const only = (pattern) => seen.filter((line) => pattern.test(line));
</script>
<style>body { margin: 0 }
.box { position: absolute; left: 100px; top: 100px; width: 500px; height: 400px }</style>
"""


def rest(seconds, *places):
    return [dict(enumerate(places))] * round(seconds * FPS)


def tap(x, y):
    return rest(0.05, (x, y)) + rest(0.05)


def drag(*paths, steps=10):
    """Each finger goes from the start of its path to the end, and is still down."""
    return [
        dict(enumerate(map(tuple, step))) for step in np.linspace(*zip(*paths, strict=True), steps).tolist()
    ]


def slide(*paths):
    """The fingers stop before they lift."""
    moving = drag(*paths)
    return moving + moving[-1:] * 6 + rest(0.05)


def beside(one, other, after_s=0.1):
    """Two visitors at once. The second one's fingers are numbered from 10."""
    frames = itertools.zip_longest(one, rest(after_s) + other, fillvalue={})
    return [own | {n + 10: at for n, at in theirs.items()} for own, theirs in frames] + rest(0.05)


@contextlib.contextmanager
def serving(folder):
    class Quiet(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Quiet, directory=folder)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


class Player:
    """One browser, and one way to touch it."""

    pages = itertools.count()
    script = ""

    def __init__(self, page, folder, address):
        self.page, self._folder, self._address = page, folder, address
        page.resize(WIDTH, HEIGHT)

    def open(self, body):
        (path := self._folder / f"{next(self.pages)}.html").write_text(HEAD + self.script + "<body>" + body)
        self.page.get(f"{self._address}/{path.name}")
        self.wait_until_ready()

    def wait_until_ready(self):
        """Chromium finds a finger's target in what it has drawn."""
        self.page.value("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def play(self, frames, before=None):
        """Frames carry their own times, so that a busy machine changes no velocity."""
        before, start = before or {}, time.time()
        for number, now in enumerate(frames):
            time.sleep(max(start + number / FPS - time.time(), 0))
            self.send(before, now, start + number / FPS)
            before = now or {}

    def outcome(self, expression):
        """Return its value, once that has stopped changing."""
        values = [self.page.value(expression)]
        while len(values) < 3 or values[-3] != values[-1]:
            time.sleep(0.06)
            values.append(self.page.value(expression))
        return values[-1]


class Touchscreen(Player):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._command = self.page.driver.execute_cdp_cmd
        self._command("Emulation.setTouchEmulationEnabled", {"enabled": True, "maxTouchPoints": 10})
        self._touched_at = 0

    def wait_until_ready(self):
        super().wait_until_ready()
        time.sleep(max(self._touched_at + 0.45 - time.time(), 0))  # or a tap would be the last page's second

    def send(self, before, now, t):
        self._touched_at = t

        def dispatch(kind, places):
            points = [{"id": n, "x": x, "y": y} for n, (x, y) in places.items()]
            self._command("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": t})

        if now is CANCEL:
            dispatch("touchCancel", {})
        elif lifted := {n: place for n, place in before.items() if n not in now}:
            dispatch("touchEnd", lifted)
        elif now != before:
            dispatch("touchStart" if now.keys() - before.keys() else "touchMove", now)


class Script(Player):
    def __init__(self, outputs, port, *arguments):
        super().__init__(*arguments)
        self.script = f'<script src="http://127.0.0.1:{port}/twintouch.js"></script>'
        self._outputs, self._ids, self._next = outputs, {}, itertools.count(1)
        self._resting = []

    def wait_until_ready(self):
        eventually(lambda: self.page.value("window.connected"))
        self._outputs.send(update(*self._resting))  # a tracker speaks with each frame
        super().wait_until_ready()

    def send(self, before, now, t):
        touches = []
        for n, (x, y) in (before | (now or {})).items():
            state = "down" if n not in before else "move" if n in (now or {}) else "up"
            self._ids[n] = next(self._next) if state == "down" else self._ids[n]
            touches.append(Touch(self._ids[n], state, x / WIDTH, y / HEIGHT, (0,), now is CANCEL, 10, 9))
        self._outputs.send(update(*touches, t=t))
        self._resting = [each._replace(state="move") for each in touches if each.state != "up"]
