"""Why no touch comes, though fingers seem to be there: a threshold, the polarity, or the surface's size."""

import logging
import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tracker.config import Config, Detection, Polarity, Surface
from tracker.data.fingers import Verdict
from tracker.data.pictures import Picture
from tracker.detect.binarize.native import NativeBackend
from tracker.geometry.finger_size import WRONG_SIZES, is_implausible, size_doubt
from tracker.geometry.rig import Rig
from tracker.pipeline import Pipeline, Trace
from tracker.touches.scores import CLEAR
from tracker.types import FrameSet

log = logging.getLogger(__name__)

STEP_S = 0.19  # between looks
SURE_LOOKS, RATIO = 8, 4  # with a clear fingertip, and against those in which the tracker itself had one
WORKING_LOOKS = 15  # with a clear touch. The settings are right then, and nothing more is spent on them
POLARITIES: tuple[Polarity, ...] = "bright", "dark"


class Guess(NamedTuple):
    """Another way in which fingers might look."""

    polarity: Polarity
    size: float  # times the usual one


class Hints:
    """It looks at some frames as other settings would. A calibration has proved all but the threshold."""

    def __init__(self, rig: Rig) -> None:
        self._config, self._touched, self._hidden_greys = rig.config, 0, list[float]()
        # A fist looks like a large finger, so a size that somebody has measured is not doubted here.
        sizes = (1, *WRONG_SIZES) if rig.config.surface == Surface() else (1,)
        guesses = {Guess(each, size) for each in POLARITIES for size in sizes} - {
            (rig.config.detection.polarity, 1)
        }
        self._widths_mm: dict[Guess, list[float]] = {each: [] for each in sorted(guesses) if not rig.mounts}
        self._pipelines: dict[tuple[int, Guess], Pipeline] = {}
        self._looked_at = defaultdict[int, float](lambda: -math.inf)
        self.text: str | None = None

    @property
    def guess(self) -> Guess | None:
        """How the fingers look, if that is surely not as the settings say."""
        best = max(self._widths_mm, key=lambda each: len(self._widths_mm[each]), default=None)
        return (
            best if best and len(self._widths_mm[best]) >= self._enough and not self._hidden_greys else None
        )

    @property
    def _enough(self) -> int:
        return max(SURE_LOOKS, RATIO * self._touched)

    def take(self, trace: Trace) -> None:
        if self._touched >= WORKING_LOOKS:
            self._pipelines, self.text = {}, None
            return
        for camera, picture in trace.decoded.pictures.items():
            if picture.t - self._looked_at[camera] >= STEP_S:
                self._looked_at[camera] = picture.t
                self._look(camera, picture, trace.verdicts.get(camera, []))

    def _look(self, camera: int, picture: Picture, verdicts: Sequence[Verdict]) -> None:
        self._touched += _has_a_clear_touch(verdicts)
        greys = [each.contact.candidate.strength for each in verdicts if each.contact.candidate.shape > CLEAR]
        self._hidden_greys += (
            [max(greys)] if 0 < max(greys, default=0) < (self._config.detection.threshold or 0) else []
        )
        for guess, widths_mm in self._widths_mm.items():
            trace = self._pipeline(camera, picture, guess).process(FrameSet([picture.grey], [picture.t]))
            if _has_a_clear_touch(trace.verdicts.get(0, [])):
                width_mm = guess.size * max(each.minor_mm for each in trace.touches)
                widths_mm += [width_mm] * (guess.size == 1 or is_implausible(width_mm))
        before, self.text = self.text, self._words()
        if self.text and not before:
            log.warning("%s", self.text)

    def _pipeline(self, camera: int, picture: Picture, guess: Guess) -> Pipeline:
        if (camera, guess) not in self._pipelines:
            width_mm, height_mm = (
                side * float(picture.view.pitch_mm.mean()) / guess.size for side in picture.view.size
            )
            surface = Surface.model_construct(width_mm=width_mm, height_mm=height_mm)
            config = Config(surface=surface, detection=Detection(polarity=guess.polarity))
            self._pipelines[camera, guess] = Pipeline(Rig(config), NativeBackend())
        return self._pipelines[camera, guess]

    def _words(self) -> str | None:
        if len(self._hidden_greys) >= self._enough:
            return (
                f"Fingertips stand out by about {statistics.median(self._hidden_greys):.0f} grey levels. "
                "That is less than detection.threshold, so they make no touch. Delete that key."
            )
        if not (guess := self.guess):
            return None
        polarity = f'Fingers seem to be {guess.polarity}. Set detection.polarity = "{guess.polarity}".'
        size = size_doubt(self._config.surface, statistics.median(self._widths_mm[guess]))
        hints = [polarity] * (guess.polarity != self._config.detection.polarity) + [size] * (guess.size > 1)
        return " ".join(["Few fingers make a touch, if any.", *hints])


def _has_a_clear_touch(verdicts: Sequence[Verdict]) -> bool:
    return any(each.id and each.seen and each.contact.score > CLEAR for each in verdicts)
