"""Wording that messages share."""

import re

# Control characters, line and paragraph separators, and what turns the direction of writing.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}" + ("" if count == 1 else "es" if thing.endswith(("ch", "ss")) else "s")


def printable(text: str) -> str:
    """Spell out what would steer a terminal, or begin another line of a log."""
    return UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))
