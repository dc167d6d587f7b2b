"""What can be wrong with a camera, in words."""

from collections.abc import Iterator, Mapping, Sequence
from logging import INFO, WARNING

from tracker.config import Config
from tracker.data.conditions import CameraState, Condition, Fault, FaultKind, Judgement, Placement

REALIGN = "Fix it firmly, then realign it: on the page, or with `twintouch calibrate --realign`."
UNMASK = "Remove regions in the page's Mask step, or from `ignore` in the config."
TEXTS: dict[FaultKind, str] = {
    "starting": "Camera {name} has sent no frame yet.",
    "stalled": "Camera {name} sends no frames.",
    "damaged": "Camera {name} sends only damaged frames. Check its cable, or move it to another USB bus.",
    "blinded": "Camera {name} is blinded just now, by a flash, a cover or noise.",
    "dark": "Camera {name} sees next to nothing. Check its lens cap, the lamps and its exposure.",
    "dazzled": "Camera {name} is dazzled: much of its picture is white. Shade it, or lower its exposure.",
    "covered": "Camera {name} ignores so much that it sees nothing. " + UNMASK,
    "moved": "Camera {name} has moved, so touches are about {amount:.0f} mm off. " + REALIGN,
    "lost": "Camera {name} does not see what it saw in calibration. "
    "Look for something in its way. If it was turned, aim it again, and calibrate.",
    "disagree": "Cameras {name} disagree by {amount:.0f} mm where they overlap. One has moved. " + REALIGN,
    "swapped": "Cameras {name} seem swapped: each sees what the other saw in calibration. "
    "Swap their cables, their devices in the config, or their videos.",
    "unmarked": "Camera {name} sees too few fixed marks, so a knock would go unnoticed. "
    "At the edge of the surface, stick a 1 cm square of tape that shows clearly in its picture "
    "in these corners of the part that it sees: {corners}. Then calibrate again.",
    "cut off": "Camera {name} has moved, and {amount:.1%} of the surface is out of view. Turn it back.",
    "masked": "Camera {name} ignores so much that {amount:.0%} of its part is dead. " + UNMASK,
    "crowded": "Camera {name} sees more spots than can be followed. Clear the surface, or lower its gain.",
    "other light": "The light has changed: camera {name} was calibrated with another exposure, gain or "
    "polarity, so fingers may be missed. Calibrate again, or set it back.",
}
# A device's own thread logs its faults, also when it never starts. Blinding passes within frames.
UNLOGGED = {"source", "starting", "blinded"}


def fault(
    config: Config, cameras: Sequence[int], kind: FaultKind, amount: float = 0, corners: Sequence[str] = ()
) -> Fault:
    names = " and ".join(f'"{config.camera_name(index)}"' for index in cameras)
    return Fault(kind, TEXTS[kind].format(name=names, amount=amount, corners=", ".join(corners)), amount)


def realignments(before: Mapping[int, Placement], now: Judgement) -> Iterator[str]:
    for index, placement in now.placements.items():
        name, moved_mm = now.rig.config.camera_name(index), placement.realigned_mm
        earlier_mm = before.get(index, Placement()).realigned_mm
        if moved_mm and moved_mm != earlier_mm:
            yield f'Camera "{name}" has moved by {moved_mm:.1f} mm since calibration, and is realigned.'
        elif earlier_mm and not moved_mm:
            yield f'Camera "{name}" is used as it was calibrated again.'


def news(before: Judgement, now: Judgement) -> Iterator[tuple[int, str]]:
    """Yield what the log should say, with its level."""
    if now.placements is not before.placements:
        yield from ((WARNING, text) for text in realignments(before.placements, now))
    for index, condition in enumerate(now.conditions):
        earlier = before.conditions[index] if index < len(before.conditions) else Condition()
        if condition.faults == earlier.faults:
            continue
        known = {each.kind for each in earlier.faults}
        if condition.state is not CameraState.ABSENT and known & {"stalled", "damaged"}:
            yield INFO, f'Camera "{now.rig.config.camera_name(index)}" is back.'
        yield from ((WARNING, each.text) for each in condition.faults if each.kind not in known | UNLOGGED)
