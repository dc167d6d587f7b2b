"""twintouch: cameras in, touches out. See `docs/python.md`."""

from typing import TYPE_CHECKING

from tracker import compiled
from tracker.errors import InputError

if TYPE_CHECKING:
    from tracker.api import Tracker
    from tracker.types import Blob, TaggedObject, Touch

__all__ = ["Blob", "InputError", "TaggedObject", "Touch", "Tracker"]

compiled.pass_over_if_stale()


def __getattr__(name: str) -> object:
    """Load OpenCV only on first use: the command line sets up its signals and logging before that."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import tracker.api

    return getattr(tracker.api, name)
