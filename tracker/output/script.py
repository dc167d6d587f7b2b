"""twintouch.js: the modules of `browser/script` in one scope, so that nobody needs a build step."""

import functools
import re
from importlib.resources import files

from tracker.version import version

MODULE_WORDS = re.compile(r"^(import .*\n|export )", re.MULTILINE)
FIRST_LINES = """\
// twintouch.js {}. It turns the touches of `--output ws:PORT` into those of a touchscreen, for each visitor.
// A copy that is served from elsewhere needs data-url="ws://HOST:PORT" on its tag.
"""


@functools.cache
def script() -> str:
    """Only main.js acts as it loads, so it is the last, and the others' order does not matter."""
    modules = sorted(
        (files("tracker.output") / "browser" / "script").iterdir(),
        key=lambda each: (each.name == "main.js", each.name),
    )
    body = "\n".join(
        MODULE_WORDS.sub("", each.read_text("utf-8")) for each in modules if each.name.endswith(".js")
    )
    return f'{FIRST_LINES.format(version())}\n(() => {{\n"use strict";\n\n{body}}})();\n'
