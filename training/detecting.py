"""The pipeline's first stages, for those who know where the fingers are."""

from collections.abc import Sequence

from tracker.capture.decoder import Decoder
from tracker.condition.judge import Judge
from tracker.data.conditions import Judgement
from tracker.data.feedback import Feedback, KeepOut
from tracker.detect.binarize.opencv import OpenCVBackend
from tracker.detect.contours.scorer import Scorer
from tracker.detect.detector import Detector
from tracker.geometry.rig import Rig
from tracker.types import Array, FrameSet


class Candidates:
    """A background learns from a frame only if `learn` follows it."""

    def __init__(self, rig: Rig, scorer: Scorer) -> None:
        self._decoder, self._judge, self._feedback = Decoder(rig), Judge(rig), Feedback(Judgement(rig))
        self._detector = Detector(rig.config, OpenCVBackend(scorer=scorer))
        self._decoder.views.use(rig, len(rig.mounts))
        self.views = [self._decoder.views.admit(n, each.mapping.size) for n, each in enumerate(rig.mounts)]

    def find(self, frames: Sequence[Array], t: float) -> list[Array]:
        """Return each camera's."""
        decoded = self._decoder.decode(FrameSet(frames, [t] * len(frames)), self._feedback.judgement.rig)
        detections = self._detector.detect(decoded, self._feedback)
        self._feedback = Feedback(self._judge.judge(decoded, detections, self._feedback))
        return [each.candidates for each in detections.values()]

    def learn(self, held_px: Sequence[complex] = ()) -> None:
        keep_out = dict.fromkeys(range(len(self.views)), KeepOut(list(held_px), []))
        self._feedback = self._feedback._replace(keep_out=keep_out)
