"""twintouch: cameras in, touches out. See `docs/python.md`."""

from typing import TYPE_CHECKING

from tracker.errors import InputError

if TYPE_CHECKING:
    from tracker.pipeline import Tracker
    from tracker.types import Touch

__all__ = ["InputError", "Touch", "Tracker"]


def __getattr__(name: str) -> object:
    """Load OpenCV only on first use: the command line sets up its signals and logging before that."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import tracker.pipeline

    return getattr(tracker.pipeline, name)
