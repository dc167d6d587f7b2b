"""OSC 1.0 messages and bundles. python-osc's builders are slow: they parse again all that they build."""

import functools
import struct
from collections.abc import Sequence

from pythonosc.parsing.osc_types import write_string

BUNDLE = write_string("#bundle") + (1).to_bytes(8)  # its time tag says "at once"


def message(address: str, word: str, kinds: str, *numbers: float) -> bytes:
    """Return it as an element of a bundle. `kinds` has an i or an f for each number."""
    start, tail = _form(address, word, kinds)
    return start + tail.pack(*numbers)


@functools.lru_cache(16)
def text_message(address: str, *words: str) -> bytes:
    body = b"".join(map(write_string, (address, "," + "s" * len(words), *words)))
    return len(body).to_bytes(4) + body


def bundle(messages: Sequence[bytes]) -> bytes:
    return BUNDLE + b"".join(messages)


@functools.lru_cache(256)
def _form(address: str, word: str, kinds: str) -> tuple[bytes, struct.Struct]:
    head, tail = b"".join(map(write_string, (address, f",s{kinds}", word))), struct.Struct(f">{kinds}")
    return (len(head) + tail.size).to_bytes(4) + head, tail
