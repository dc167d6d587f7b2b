"""The watch's judgement, in words."""

from collections.abc import Iterator

from tracker.config import Config
from tracker.types import Concern, Standing

REALIGN = "Fix it firmly, then realign it: on the page, or with `twintouch calibrate --realign`."
TEXTS = {
    "blind": "Camera {name} sees next to nothing. Check its lens cap, the lamps and its exposure.",
    "saturated": "Camera {name} is dazzled: much of its picture is white. Shade it, or lower its exposure.",
    "moved": "Camera {name} has moved, so touches are about {amount:.0f} mm off. " + REALIGN,
    "lost": "Camera {name} does not see what it saw in calibration. "
    "Look for something in its way. If it was turned, aim it again, and calibrate.",
    "unmarked": "Camera {name} sees too few fixed marks, so a knock would go unnoticed. "
    "At the edge of the surface, stick a 1 cm square of tape that shows clearly in its picture "
    "in these corners of the part that it sees: {corners}. Then calibrate again.",
    "cut off": "Camera {name} has moved, and {amount:.1%} of the surface is out of view. Turn it back.",
    "disagree": "Cameras {name} disagree by {amount:.0f} mm where they overlap. One has moved. " + REALIGN,
}


def concern_text(concern: Concern, config: Config) -> str:
    names = " and ".join(f'"{config.camera_name(index)}"' for index in concern.cameras)
    return TEXTS[concern.kind].format(name=names, amount=concern.amount, corners=", ".join(concern.corners))


def changes(before: Standing, now: Standing, config: Config) -> Iterator[str]:
    """Yield what the log should say."""
    for index, moved_mm in now.realigned_mm.items():
        if moved_mm != before.realigned_mm.get(index):
            name = config.camera_name(index)
            yield f'Camera "{name}" has moved by {moved_mm:.1f} mm since calibration, and is realigned.'
    for index in (before.realigned_mm.keys() - now.realigned_mm.keys()) & now.watched:
        yield f'Camera "{config.camera_name(index)}" is used as it was calibrated again.'
    known = {each[:2] for each in before.concerns}
    yield from (concern_text(each, config) for each in now.concerns if each[:2] not in known)
