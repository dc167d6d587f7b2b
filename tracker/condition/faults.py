"""What can be wrong with a camera, in words."""

from collections.abc import Iterator, Mapping, Sequence
from logging import INFO, WARNING

from tracker.config import Config
from tracker.data.conditions import CameraState, Condition, Fault, FaultKind, Judgement, Placement
from tracker.geometry.rig import Rig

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
    "shifted": "Camera {name} may have just moved, so it begins no touch that would be far off.",
    "moved": "Camera {name} has moved, so touches are about {amount:.0f} mm off. " + REALIGN,
    "lost": "Camera {name} does not see what it saw in calibration. "
    "Look for something in its way. If it was turned, aim it again, and calibrate.",
    "disagree": "Cameras {name} disagree by {amount:.0f} mm where they overlap. One has moved. " + REALIGN,
    "swapped": "Cameras {name} seem swapped: one sees what another saw in calibration. "
    "Swap their cables, their devices or parts in the config, or their videos.",
    "doubled": "Cameras {name} give one and the same picture. Give each its own device or video.",
    "unmarked": "Camera {name} sees too few fixed marks, so a knock would go unnoticed. "
    "At the edge of the surface, stick a 1 cm square of tape that shows clearly in its picture "
    "in these corners of the part that it sees: {corners}. Then calibrate again.",
    "cut off": "Camera {name} has moved, and {amount:.1%} of the surface is out of view. Turn it back.",
    "masked": "Camera {name} ignores so much that {amount:.0%} of its part is dead. " + UNMASK,
    "crowded": "Camera {name} sees more spots than can be followed. Clear the surface, or lower its gain.",
    "other light": "The light has changed: camera {name} was calibrated with another exposure, gain or "
    "polarity, so fingers may be missed. Calibrate again, or set it back.",
}
# A device's own thread logs its faults, also when it never starts. Blinding and doubt soon pass.
UNLOGGED = {"source", "starting", "blinded", "shifted"}
MISPLACING = {"moved", "lost", "disagree", "swapped", "doubled"}


def fault(
    config: Config,
    cameras: Sequence[int],
    kind: FaultKind,
    amount: float = 0,
    corners: Sequence[str] = (),
    may_silence: bool = True,
) -> Fault:
    names = " and ".join(f'"{config.camera_name(index)}"' for index in cameras)
    text = TEXTS[kind].format(name=names, amount=amount, corners=", ".join(corners))
    # Of two cameras that disagree, each may be off by half.
    limit_mm = config.detection.finger_mm * (1 if kind == "disagree" else 1 / 2)
    silences = kind in ("swapped", "doubled") or (
        may_silence and kind in MISPLACING and bool(amount > limit_mm)
    )
    return Fault(kind, text + " Until then, no touch is sent from there." * silences, amount, silences)


def cable_news(rig: Rig) -> str | None:
    """Say which cameras come in on another's input."""
    moves = [
        f'camera "{rig.config.camera_name(camera)}" is on that of "{rig.config.camera_name(source)}"'
        for camera, source in enumerate(rig.inputs)
        if camera != source
    ]
    return (
        f"The cables are swapped: {', '.join(moves)}. Each is given its own calibration." if moves else None
    )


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
    if now.rig.inputs != before.rig.inputs:
        yield WARNING, cable_news(now.rig) or "Each camera is on its own cable again."
    if now.placements is not before.placements:
        yield from ((WARNING, text) for text in realignments(before.placements, now))
    for index, condition in enumerate(now.conditions):
        earlier = before.conditions[index] if index < len(before.conditions) else Condition()
        if condition.faults == earlier.faults:
            continue
        known = {each.kind for each in earlier.faults}
        known -= {each.kind for each in condition.faults if each.silences} - {
            each.kind for each in earlier.faults if each.silences
        }
        if condition.state is not CameraState.ABSENT and known & {"stalled", "damaged"}:
            yield INFO, f'Camera "{now.rig.config.camera_name(index)}" is back.'
        yield from ((WARNING, each.text) for each in condition.faults if each.kind not in known | UNLOGGED)
