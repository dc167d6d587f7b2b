"""The kinds of live camera. A new one is a `Grabber`, and a case in `open_grabber`."""

import os

from tracker.capture.cameras.grabber import Grabber
from tracker.capture.cameras.ribbon import RibbonCamera
from tracker.capture.cameras.stand_in import StandIn
from tracker.capture.cameras.stream import Stream
from tracker.capture.cameras.v4l2 import V4L2Camera
from tracker.config import Camera


def open_grabber(settings: Camera) -> Grabber:
    if not (path := settings.path):
        return Stream(settings) if "://" in (settings.device or "") else RibbonCamera(settings)
    recorded = os.access(path, os.F_OK) and (path.is_file() or path.is_dir())
    return StandIn(settings) if recorded else V4L2Camera(settings)
