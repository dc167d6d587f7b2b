"""The way of a frame: decode, detect, judge the cameras, locate, follow, smooth."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tracker.capture.decoder import Decoder
from tracker.condition.judge import Judge
from tracker.data.conditions import Judgement
from tracker.data.feedback import Checkpoint, Feedback
from tracker.data.fingers import Observation, Track
from tracker.data.pictures import Detection
from tracker.detect.binarize.contract import Backend
from tracker.detect.detector import Detector
from tracker.geometry.rig import Rig
from tracker.touches.evidence import Evidence
from tracker.touches.follower import Follower
from tracker.touches.ids import Ids
from tracker.touches.locator import Locator
from tracker.touches.recurrence import trained_recurrence
from tracker.touches.smoother import Smoother
from tracker.types import FrameSet, Touch

AFRESH = Checkpoint()


class Trace(NamedTuple):
    """What each stage made of one frame set."""

    damaged: Sequence[int]  # the cameras whose JPEG was not whole
    detections: Mapping[int, Detection]
    judgement: Judgement
    observations: Sequence[Observation]
    tracks: Sequence[Track]
    touches: list[Touch]


class Pipeline:
    """Turns frames into touches. It does no I/O and reads no clock: the same frames give the same touches."""

    def __init__(
        self, rig: Rig, backend: Backend, start: Checkpoint = AFRESH, by_shape: bool = False
    ) -> None:
        """`by_shape` assumes nothing of a finger's brightness: calibration is there to measure it."""
        brightness = None if by_shape else backend.scorer.brightness
        self._ids = Ids(start.next_id, start.down_mm)
        self.decoder = Decoder(rig)
        self.detector = Detector(rig.config, backend, start.learnt)
        self.judge = Judge(rig)
        self.locator = Locator(rig.config, brightness, start.usual_fingers)
        self.follower = Follower(rig.config, self._ids, Evidence(trained_recurrence()))
        self.smoother = Smoother(rig.config)
        self.feedback = Feedback(self.judge.opening())

    def process(self, frame_set: FrameSet) -> Trace:
        decoded = self.decoder.decode(frame_set, self.feedback.judgement.rig)
        detections = self.detector.detect(decoded, self.feedback)
        judgement = self.judge.judge(decoded, detections, self.feedback)
        observations = self.locator.locate(decoded, detections, judgement.conditions)
        tracks, keep_out = self.follower.follow(decoded, observations, judgement.conditions)
        touches = self.smoother.smooth(tracks)
        self.feedback = Feedback(judgement, keep_out, observations, tracks)
        return Trace(decoded.damaged, detections, judgement, observations, tracks, touches)

    @property
    def rig(self) -> Rig:
        return self.feedback.judgement.rig

    def retune(self, rig: Rig, cameras: Sequence[int]) -> None:
        """Take a rig in which only these cameras differ. Fingers that the others see stay down."""
        self.decoder.views.forget(cameras)
        judgement = self.judge.retune(rig, cameras, self.feedback.judgement)
        self.feedback = self.feedback._replace(judgement=judgement)

    def finish(self) -> list[Touch]:
        """Cancel every touch that is still down."""
        self.follower.forget()
        return self.smoother.cancel_all()

    @property
    def next_id(self) -> int:
        return self._ids.next

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(
            self.detector.learnt(), self.locator.usual_fingers(), self.follower.down_mm(), self.next_id
        )
