"""The pipeline's first stages, for those who know where the fingers are."""

from collections.abc import Sequence
from typing import Self

from tracker.capture.decoder import Decoder
from tracker.condition.judge import Judge
from tracker.data.conditions import Condition, Judgement
from tracker.data.feedback import Feedback, KeepOut
from tracker.data.pictures import Detection
from tracker.detect.binarize.opencv import OpenCVBackend
from tracker.detect.contours.features import Measurements
from tracker.detect.contours.scorer import Scorer
from tracker.detect.detector import Detector
from tracker.geometry.rig import Rig
from tracker.types import Array, FrameSet


class Witness(Scorer):
    """A scorer that keeps what it is shown."""

    seen: list[Measurements]

    def __new__(cls, scorer: Scorer) -> Self:
        witness = super().__new__(cls, *scorer)
        witness.seen = []
        return witness

    def candidates(self, measured: Measurements) -> Array:
        self.seen.append(measured)
        return super().candidates(measured)


class Candidates:
    """The thresholds follow every frame, and the background only those that `learn` follows."""

    def __init__(self, rig: Rig, scorer: Scorer) -> None:
        self._decoder, self._judge, self._feedback = Decoder(rig), Judge(rig), Feedback(Judgement(rig))
        self._judgement = self._feedback.judgement
        self._detector = Detector(rig.config, OpenCVBackend(scorer=scorer))
        self._decoder.views.use(rig, len(rig.mounts))
        self.views = [self._decoder.views.admit(n, each.mapping.size) for n, each in enumerate(rig.mounts)]

    def find(self, frames: Sequence[Array], t: float) -> list[Detection]:
        """Return each camera's."""
        decoded = self._decoder.decode(FrameSet(frames, [t] * len(frames)), self._feedback.judgement.rig)
        detections = self._detector.detect(decoded, self._feedback)
        self._judgement = self._judge.judge(decoded, detections, self._feedback)
        held = [each._replace(background="hold") for each in self._judgement.conditions]
        self._leave(self._judgement._replace(conditions=held), [])
        return list(detections.values())

    @property
    def conditions(self) -> Sequence[Condition]:
        return self._judgement.conditions

    def learn(self, held_px: Sequence[complex] = ()) -> None:
        self._leave(self._judgement, list(held_px))

    def _leave(self, judgement: Judgement, held_px: list[complex]) -> None:
        self._feedback = Feedback(judgement, dict.fromkeys(range(len(self.views)), KeepOut(held_px, [])))
