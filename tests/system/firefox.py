"""Debian's Firefox, by WebDriver BiDi. Debian has no geckodriver."""

import contextlib
import itertools
import json
import subprocess
import tempfile
from pathlib import Path

import websocket
from support.commands import eventually
from support.sending import free_port


class FirefoxPage:
    """It has as much of `browser.Page` as a player needs."""

    def __init__(self, line):
        self._line, self._ids, self._errors = line, itertools.count(), []
        self._ask("session.new", capabilities={})
        self._ask("session.subscribe", events=["log.entryAdded"])
        self._context = self._ask("browsingContext.create", type="tab")["context"]  # the first has no focus

    def get(self, url):
        self._ask("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def resize(self, width, height):
        self._ask(
            "browsingContext.setViewport", context=self._context, viewport={"width": width, "height": height}
        )

    def value(self, expression):
        expression = f"(async () => JSON.stringify((await ({expression})) ?? null))()"
        answer = self._ask(
            "script.evaluate", expression=expression, target={"context": self._context}, awaitPromise=True
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def errors(self):
        errors, self._errors = self._errors, []
        return errors

    def _ask(self, method, **params):
        self._line.send(json.dumps({"id": (asked := next(self._ids)), "method": method, "params": params}))
        while (answer := json.loads(self._line.recv())).get("id") != asked:
            if answer.get("params", {}).get("type") == "javascript":
                self._errors.append(answer["params"]["text"])
        assert "result" in answer, answer
        return answer["result"]


@contextlib.contextmanager
def browsing_firefox():
    port = free_port()

    def connected():
        with contextlib.suppress(OSError, websocket.WebSocketException):
            return websocket.create_connection(f"ws://127.0.0.1:{port}/session", 60, suppress_origin=True)

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        Path(profile, "user.js").write_text('user_pref("focusmanager.testmode", true);\n')
        words = "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", str(port)
        with subprocess.Popen(
            ["firefox-esr", *words], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as process:
            try:
                with contextlib.closing(eventually(connected, 60)) as line:
                    yield FirefoxPage(line)
            finally:
                process.terminate()
