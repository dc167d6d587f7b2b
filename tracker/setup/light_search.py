"""Finding one camera's exposure and gain, and whether fingers are bright or dark.

A search is a generator: it yields what it needs, and is sent the camera's picture once that has taken effect.
"""

from collections.abc import Callable, Generator
from typing import NamedTuple

import cv2
import numpy as np

from tracker.config import Polarity
from tracker.preview.stills import Still
from tracker.runtime.installation import Ranges
from tracker.types import Array

SHORTEST_MS, LONGEST_MS = 0.1, 8  # the config's least; and at 1 m/s, a smear of less than a fingertip
EXPOSURE_SHARE = 0.7  # of the one scale that is searched. Gain comes last, since it adds noise
HALVINGS = 7  # of the controls' range: to within 1 %
BULK = 90  # the percentile that stands for the empty view: lamps are above it
EMPTY_GREY = 140  # which leaves room for a bright finger
BEST_GREY = 190  # and this, for a harder press
CLEAR = 14  # times the median change: the largest of 100 000 noisy pixels is about 7
LEAST_GREY = 1.0  # compressed video can look noise-free

Controls = dict[str, float]


class Need(NamedTuple):
    """What a search asks for."""

    controls: Controls
    finger: bool  # held on the surface, or else none


class Finger(NamedTuple):
    """One that has landed."""

    pixel: tuple[int, int]  # row and column in the working picture
    sign: int


Search = Generator[Need, Still, Polarity]  # the controls that it needed last are the ones found


def search(ranges: Ranges, fps: float) -> Search:
    """Set the light for the empty view, wait for a finger, then set it for the brighter of the two."""

    def bisected(
        brightness: Callable[[Still], float], aim: float, finger: bool
    ) -> Generator[Need, Still, Controls]:
        low, high = 0.0, 1.0
        for _ in range(HALVINGS if _controls(0, ranges, fps) else 0):
            level = (low + high) / 2
            too_bright = brightness((yield Need(_controls(level, ranges, fps), finger))) > aim
            low, high = (low, level) if too_bright else (level, high)
        return _controls(low, ranges, fps)

    def with_finger(still: Still) -> float:
        return max(_bulk(still), _near(still.working, finger, still).max())

    for_empty = yield from bisected(_bulk, EMPTY_GREY, False)
    empty = _band((yield Need(for_empty, False)))
    while True:
        finger = yield from _landing(empty, for_empty)
        controls = yield from bisected(with_finger, BEST_GREY, True)
        still = yield Need(controls, True)
        if _near(finger.sign * (band := _band(still)), finger, still).max() > _clear(band, still) / 2:
            return "bright" if finger.sign > 0 else "dark"  # it was not lifted meanwhile


def _landing(empty: Array, controls: Controls) -> Generator[Need, Still, Finger]:
    """Wait for a spot of a fingertip's size that is new, and in one place in two pictures."""
    before: Finger | None = None
    while True:
        still = yield Need(controls, True)
        band, now = _band(still), None
        change = (band - empty) * still.view.searched
        pixel = divmod(int(abs(change).argmax()), change.shape[1])
        if abs(change[pixel]) > _clear(change, still):
            if abs(band[pixel]) > abs(empty[pixel]):
                now = Finger(pixel, int(np.sign(change[pixel])))
            else:  # something has left: a finger that came too early
                empty[:] = band
        if now and before and np.hypot(*np.subtract(now.pixel, before.pixel)) < still.view.finger_px / 2:
            return now
        before = now


def _controls(level: float, ranges: Ranges, fps: float) -> Controls:
    controls, share = {}, EXPOSURE_SHARE if "gain" in ranges else 1.0
    if limits := ranges.get("exposure_ms"):
        low, high = max(limits[0], SHORTEST_MS), min(limits[1], LONGEST_MS, 1000 / fps)
        controls["exposure_ms"] = round(low * max(high / low, 1) ** min(level / share, 1), 1)
    if limits := ranges.get("gain"):
        above = max(level - share, 0) / (1 - share) if controls else level
        controls["gain"] = _rounded_gain(limits[0] + (limits[1] - limits[0]) * above**2, limits)
    return controls


def _rounded_gain(gain: float, limits: tuple[float, float]) -> float:
    """V4L2 counts in whole steps of its own, and libcamera in factors."""
    return max(round(gain, 0 if isinstance(limits[1], int) else 1), 0)


def _bulk(still: Still) -> float:
    return float(np.percentile(still.working[still.view.searched], BULK))


def _band(still: Still) -> Array:
    picture, finger_px = still.working.astype(np.float32), still.view.finger_px
    return np.asarray(
        cv2.GaussianBlur(picture, (0, 0), finger_px / 4) - cv2.GaussianBlur(picture, (0, 0), finger_px / 2)
    )


def _clear(band: Array, still: Still) -> float:
    return max(CLEAR * float(np.median(abs(band[still.view.searched]))), LEAST_GREY)


def _near(picture: Array, finger: Finger, still: Still) -> Array:
    reach = round(still.view.finger_px / 2) + 1
    return picture[tuple(slice(max(at - reach, 0), at + reach + 1) for at in finger.pixel)]
