"""What the loop hands to every output."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from tracker.types import Touch


class Update(NamedTuple):
    frame: int
    t: float
    touches: Sequence[Touch]
    born: float  # when the frames were captured, by time.monotonic


class Output(Protocol):
    name: str
    problem: str | None

    def send(self, update: Update) -> None: ...

    def stop(self) -> None:
        """Begin to send what is left."""

    def close(self, deadline: float) -> None:
        """Wait for that, until `deadline` by time.monotonic."""
