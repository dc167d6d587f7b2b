"""What the doctor says."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    """One line of the doctor's report."""

    topic: str
    level: Literal["ok", "warning", "problem"]
    text: str
