"""twintouch: camera frames in, touches out."""

from tracker.errors import InputError
from tracker.pipeline import Tracker
from tracker.types import Touch

__all__ = ["InputError", "Touch", "Tracker"]
