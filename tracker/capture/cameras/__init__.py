"""The kinds of live camera. A new one is a `Grabber`, and a case in `open_grabber`."""

import os

from tracker.capture.cameras.grabber import Grabber
from tracker.capture.cameras.ribbon import RibbonCamera
from tracker.capture.cameras.stand_in import StandIn
from tracker.capture.cameras.stream import Stream
from tracker.capture.cameras.webcam import Webcam, ways_to
from tracker.config import Camera
from tracker.errors import CameraError
from tracker.support import system
from tracker.support.addresses import RIBBON, WEBCAM
from tracker.support.system import webcams

INSTEAD = 'give a webcam\'s number or name, such as device = "0"'


def open_grabber(settings: Camera) -> Grabber:
    device, path = settings.device or "", settings.path
    if device.startswith(RIBBON):
        if lack := system.lack("A ribbon camera", INSTEAD):
            raise CameraError(f"cannot be opened. {lack}")
        return RibbonCamera(settings)
    if device.startswith(WEBCAM):
        return _v4l2(settings, node_of(device)) if system.IS_LINUX else Webcam(settings)
    if not path:
        return Stream(settings)
    if os.access(path, os.F_OK) and (path.is_file() or path.is_dir()):
        return StandIn(settings)
    if not system.IS_LINUX:
        raise CameraError(f"is absent: there is no {path}. Name a video, or {INSTEAD}.")
    return _v4l2(settings, device)


def node_of(device: str) -> str:
    """Return the Linux device of a webcam. A number is that of its node, as OpenCV counts."""
    wanted = device.removeprefix(WEBCAM)
    return f"/dev/video{int(wanted) if wanted.isdecimal() else ways_to(device, webcams.listed())[0].number}"


def _v4l2(settings: Camera, node: str) -> Grabber:
    from tracker.capture.cameras.v4l2 import V4L2Camera  # only Linux can load it

    return V4L2Camera(settings.model_copy(update={"device": node}))
