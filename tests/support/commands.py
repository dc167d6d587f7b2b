"""Running twintouch as a user does."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PATIENCE_S = 20


def twintouch(*words, status=0, **options):
    command = [sys.executable, "-m", "tracker", *map(str, words)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, input="", **options)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def eventually(condition, timeout_s=PATIENCE_S, otherwise=lambda: "it never came true"):
    """The longer it waits, the less often it asks: some conditions cost more than what they wait for."""
    start = time.monotonic()
    while not (value := condition()):
        waited_s = time.monotonic() - start
        assert waited_s < timeout_s, otherwise()
        time.sleep(min(0.01 + waited_s / 20, 0.2))
    return value


class Background:
    """A program that goes on running. It is killed at the end of its `with`."""

    def __init__(self, *command, **options):
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._out, self._err = (Path(self._folder.name, name) for name in ("out", "err"))
        with self._out.open("w") as out, self._err.open("w") as err:
            self.process = subprocess.Popen(
                [*map(str, command)],
                stdin=subprocess.PIPE,
                stdout=out,
                bufsize=0,
                **{"stderr": err} | options,
            )

    @property
    def out(self):
        return self._out.read_text("utf-8", "replace")

    @property
    def log(self):
        return self._err.read_text("utf-8", "replace")

    def logs(self, text, times=1):
        eventually(lambda: self.log.count(text) >= times or self.process.poll() is not None)
        assert self.log.count(text) >= times, self.log

    def end(self, signal_number=15, timeout_s=PATIENCE_S):
        self.process.send_signal(signal_number)
        return self.process.wait(timeout_s)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait(PATIENCE_S)
        self.process.stdin.close()
        print(self.log[-4000:])  # pytest shows it if the test failed
        self._folder.cleanup()


def in_background(*words, **options):
    return Background(sys.executable, "-m", "tracker", *words, **options)
