"""What the meters have shown of one camera. Each part is dropped once what it stood for has changed."""

import math
from typing import Any

import cv2
import numpy as np

from tracker.config import CONTROLS, Region
from tracker.geometry.mount import thumbnail_of
from tracker.preview.stills import Still
from tracker.runtime.wear import softness
from tracker.setup.meters import (
    SHARP,
    Meter,
    blur_mm,
    contrast,
    corners_to_mark,
    is_black,
    lamps,
    white_share,
)
from tracker.types import JUMP_GREY, Array

JUDGED_S, SHOWN_S = 5, 0.6  # the best reading in this time counts: a hand's own edges are soft
RECHECK_S = 2  # of the focus and the marks, on another step. They take the tracker's time
SOFTER = 1.25  # times its softness: then somebody has turned the lens
HOLD_S = 1.5  # the contrast keeps its peak, so that a lifting finger does not pull it down
SCENE_SIZE, SCENE_PERCENTILE = (32, 24), 75  # hands are in less than the rest
OTHER_SCENE = 0.25  # of its contrast is left over, once a change of gain is allowed for
PASSING_S = 2  # for which an arm may make it look like another
OTHER_LIGHT = 1.5  # times as bright, or as dim


class Evidence:
    """Times are in seconds, by any steady clock."""

    def __init__(self) -> None:
        self.touched = self.overlaps = self.is_black = False
        self.contrast: float | None = None
        self.white, self.lamps = 0.0, list[Region]()
        self._focus: list[tuple[float, float, tuple[str, ...]]] = []  # when, the blur, and the bare corners
        self._shown_mm = self._bare_softness = math.inf  # the blur of the last finger, and of the table since
        self._contrast_at = self._same_scene_at = -math.inf
        self._aimed: tuple[object, Array] | None = None  # the settings and the scene that each was taken in
        self._lit: tuple[object, float] | None = None

    def take(self, still: Still, meter: Meter | None, t: float) -> None:
        scene = cv2.resize(still.working, SCENE_SIZE, interpolation=cv2.INTER_AREA).astype(float).ravel()
        self._mind_the_aim(still.settings.model_dump(exclude={*CONTROLS, "ignore"}), scene, t)
        self._mind_the_light((still.dark, still.settings.controls), float(np.median(scene)) + JUMP_GREY)
        self.white, self.lamps, self.is_black = white_share(still), lamps(still), is_black(still)
        self.touched |= still.touches > 0
        # Elsewhere than on its own step, a faint finger is a light touch, and no reading.
        if (now := contrast(still)) and (
            now > (self.contrast or 0) or (meter == "light" and t - self._contrast_at > HOLD_S)
        ):
            self.contrast, self._contrast_at = now, t
        self._focus = [each for each in self._focus if t - each[0] < JUDGED_S]
        if meter == "focus" or (self.touched and all(t - each[0] > RECHECK_S for each in self._focus)):
            blur = blur_mm(still)
            self._focus.append((t, math.inf if blur is None else blur, corners_to_mark(still)))
            self._mind_the_focus(still)

    def least_blur_mm(self, since: float = -math.inf) -> float:
        return min((blur for t, blur, _ in self._focus if t > since), default=math.inf)

    @property
    def blur_mm(self) -> float:
        """A bare table may have no edge, so what a finger has shown counts until the focus changes."""
        return min(self.least_blur_mm(), self._shown_mm)

    @property
    def corners_to_mark(self) -> tuple[str, ...]:
        """A hand hides marks for a moment, so most readings decide."""
        wanting = [corners for _, _, corners in self._focus if corners]
        return wanting[-1] if 2 * len(wanting) > len(self._focus) else ()

    def readings(self, still: Still, meter: Meter | None, finger_mm: float, t: float) -> dict[str, Any]:
        """Return what the page shows of this meter."""
        if meter == "focus":
            blur = self.least_blur_mm(t - SHOWN_S)
            return {
                "blur_mm": blur if blur < math.inf else None,
                "sharpness": SHARP / (SHARP + blur / finger_mm),
                "corners_to_mark": self.corners_to_mark,
            }
        if meter == "lamps":
            return {"lamps": [still.upright.region(each) for each in self.lamps], "white": self.white}
        return {"contrast": self.contrast, "white": self.white} if meter else {}

    def _mind_the_focus(self, still: Still) -> None:
        if still.touches:
            self._shown_mm, self._bare_softness = self.least_blur_mm(), math.inf
        elif not any(each.seen and each.contact.score > 0 for each in still.verdicts):
            now = softness(thumbnail_of(still.working).astype(np.float32))
            self._bare_softness = min(self._bare_softness, now)
            self._shown_mm = self._shown_mm if now < SOFTER * self._bare_softness else math.inf

    def _mind_the_aim(self, settings: object, scene: Array, t: float) -> None:
        if self._aimed and not _is_another(scene, self._aimed[1]):
            self._same_scene_at = t
        if not self._aimed or self._aimed[0] != settings or t - self._same_scene_at > PASSING_S:
            self._same_scene_at = t
            self._aimed, self.touched, self.overlaps, self._focus = (settings, scene), False, False, []
            self._shown_mm = math.inf

    def _mind_the_light(self, settings: object, grey: float) -> None:
        before = self._lit
        if not before or before[0] != settings or max(grey / before[1], before[1] / grey) > OTHER_LIGHT:
            self._lit, self.contrast = (settings, grey), None


def _is_another(scene: Array, before: Array) -> bool:
    """The dimmer is explained by the brighter, since it has lost detail."""
    change = abs(scene / (np.median(scene) + 1) - before / (np.median(before) + 1))
    bare = change <= np.percentile(change, SCENE_PERCENTILE)  # a bright palm would decide the fit
    dim, bright = sorted((each[bare] - each[bare].mean() for each in (scene, before)), key=np.std)
    left_over = abs(dim - bright * max(dim @ bright, 0) / (bright @ bright + 1e-9))
    return bool(np.percentile(left_over, 90) > max(OTHER_SCENE * dim.std(), JUMP_GREY / 2))
