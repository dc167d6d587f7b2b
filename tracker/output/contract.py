"""What the loop hands to every output, and what every output does."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from tracker.support.meters import Durations
from tracker.types import Things, Touch


class Update(NamedTuple):
    """The touches of one frame set."""

    frame: int
    t: float
    touches: Sequence[Touch]
    born: float  # when the frames were captured, by time.monotonic
    things: Things = Things()

    def for_newcomer(self) -> "Update":
        """Return it for a reader who has heard nothing before."""
        return self._replace(
            touches=[each._replace(state="down") for each in self.touches if each.state != "up"],
            things=self.things.lying().changed(lambda some: [each._replace(state="down") for each in some]),
        )


class Output(ABC):
    """Somewhere that touches go. No method blocks the loop, except those that say so."""

    name: str
    problem: str | None = None
    error: OSError | None = None  # what ended it for good
    latency: Durations | None = None  # of those that keep to a line's pace
    bytes_sent = 0

    @abstractmethod
    def send(self, update: Update) -> None: ...

    @abstractmethod
    def stop(self) -> None:
        """Begin to send what is left."""

    @abstractmethod
    def close(self, deadline: float) -> None:
        """Wait for that, until `deadline` by time.monotonic."""

    @property
    def ready(self) -> bool:
        """Whether a touch that is sent now would arrive."""
        return True

    @property
    def clients(self) -> int | None:
        """How many are connected, if it is a server."""
        return None

    @property
    def why_unheard(self) -> str | None:
        """What is known of why it has no client."""
        return None

    @property
    def overflow(self) -> str | None:
        """Says so while more fingers are down than it can carry."""
        return None

    @property
    def behind(self) -> bool:
        """Whether a run that may lose nothing should wait for it."""
        return False
