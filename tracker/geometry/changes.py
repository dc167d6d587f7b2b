"""What differs between two rigs, so that new settings disturb only what they must."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tracker.config import CONTROLS, MODE
from tracker.geometry.rig import Rig


class Changes(NamedTuple):
    """Each lists cameras, and includes those of the one before."""

    pictures: list[int]  # the empty surface will look different, so the background is learnt anew
    views: list[int]  # their place, or the part that is searched
    detectors: list[int]


def continuing(old: Rig, new: Rig) -> Rig:
    """Return the new rig with what the old one has found out, and the very corrections that are the same."""
    corrections = {
        n: old.correction(n) if np.array_equal(each, old.correction(n)) else each
        for n, each in new.corrections.items()
    }
    wiring = [[(each.device, each.part, each.bits) for each in rig.config.camera] for rig in (old, new)]
    stays = wiring[0] == wiring[1] and len(new.mounts) == len(old.inputs)
    return replace(new, corrections=corrections, inputs=old.inputs if stays else ())


def changes(old: Rig, new: Rig, count: int) -> Changes:
    found = Changes([], [], [])
    for camera in range(count):
        differs = False
        for cameras, before, after in zip(found, _needs(old, camera), _needs(new, camera), strict=True):
            if differs := differs or before != after:
                cameras.append(camera)
    return found


def _needs(rig: Rig, index: int) -> tuple[object, ...]:
    """Return all that goes into a camera's picture, its view and its detector."""
    config, camera = rig.config, rig.config.camera_at(index)
    sharing = [each for each in config.camera if each.device == camera.device and camera.device] or [camera]
    device = [each.model_dump(include={"device", *MODE, *CONTROLS}) for each in sharing]
    mount = rig.mounts[index].model_copy(update={"light": None}) if rig.mounts else None
    place = mount, rig.correction(index).tolist(), config.surface, camera.flip, camera.rotation
    sizes = config.detection.finger_mm, config.markers and config.markers.size_mm, camera.shrink
    return (
        (device, camera.part, camera.bits, rig.inputs[index] if rig.inputs else index),
        (place, sizes, camera.ignore),
        (
            config.detection.polarity,
            config.detection.threshold,
            rig.taught,
            config.background.model_dump(exclude={"absorb_after_s"}),
        ),
    )
