"""The way of a frame: decode, detect, judge the cameras, locate, follow the fingers and the tags, smooth."""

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
from tracker.geometry.changes import changes, continuing
from tracker.geometry.rig import Rig
from tracker.markers.stage import Tags
from tracker.touches.evidence import Evidence
from tracker.touches.follower import Follower
from tracker.touches.ids import Ids
from tracker.touches.locator import Locator
from tracker.touches.objects import ObjectSmoother
from tracker.touches.recurrence import trained_recurrence
from tracker.touches.smoother import Smoother
from tracker.types import FrameSet, TaggedObject, Touch

AFRESH = Checkpoint()
TUNING = (
    "background",
    "tracking",
    "markers",
    "output",
)  # the tables that shape what is sent, beside the cameras


class Trace(NamedTuple):
    """What each stage made of one frame set."""

    damaged: Sequence[int]  # the cameras whose JPEG was not whole
    detections: Mapping[int, Detection]
    judgement: Judgement
    observations: Sequence[Observation]
    tracks: Sequence[Track]
    touches: list[Touch]
    objects: list[TaggedObject] | None  # with no `[markers]`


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
        self.tags = Tags(rig.config, start.next_object_id)
        self.locator = Locator(rig.config, brightness, start.usual_fingers)
        self.follower = Follower(rig.config, self._ids, Evidence(trained_recurrence()))
        self.smoother = Smoother(rig.config)
        self._object_smoother = ObjectSmoother(rig.config)
        self.feedback = Feedback(self.judge.opening())

    def process(self, frame_set: FrameSet) -> Trace:
        rig = self.feedback.judgement.rig
        decoded = self.decoder.decode(rig.routed(frame_set), rig)
        detections = self.detector.detect(decoded, self.feedback)
        judgement = self.judge.judge(decoded, detections, self.feedback)
        observations = self.locator.locate(decoded, detections, judgement.conditions)
        tracks, keep_out = self.follower.follow(decoded, observations, judgement.conditions)
        self.tags.follow(decoded, judgement.conditions)
        tracks = self.tags.screen(tracks, observations)
        touches = self.smoother.smooth(tracks)
        self.feedback = Feedback(judgement, self.tags.keep_out(keep_out), observations, tracks)
        return Trace(decoded.damaged, detections, judgement, observations, tracks, touches, self._objects())

    def search(self) -> None:
        """Look for new tags in the last frames. Call it once their touches are on their way."""
        self.tags.search(self.feedback.tracks)

    @property
    def rig(self) -> Rig:
        return self.feedback.judgement.rig

    def retune(self, rig: Rig, backend: Backend) -> bool:
        """Take a rig of as many cameras. All that it does not change goes on. Return whether all does."""
        old, count = self.rig, len(self.feedback.judgement.conditions)
        rig, config = continuing(old, rig), rig.config
        pictures, views, detectors = changes(old, rig, count)
        detectors = detectors if backend is self.detector.backend else list(range(count))
        self.decoder.views.forget(views)
        self.detector.retune(config, backend, [each for each in detectors if each not in pictures])
        judgement = self.judge.afresh(detectors, self.judge.retune(rig, views, self.feedback.judgement))
        self.feedback = self.feedback._replace(judgement=judgement)
        self.locator.retune(
            config, views if config.detection.polarity == old.config.detection.polarity else detectors
        )
        for stage in self.follower, self.tags, self.smoother, self._object_smoother:
            stage.retune(config)
        return not detectors and all(getattr(config, each) == getattr(old.config, each) for each in TUNING)

    def relearn(self) -> None:
        """Take what each camera sees next as empty. What is known of its place stays."""
        cameras = range(len(self.feedback.judgement.conditions))
        self.detector.disinherit()
        self.locator.retune(self.rig.config, cameras)
        self.feedback = Feedback(self.judge.afresh(cameras, self.feedback.judgement))

    def finish(self) -> tuple[list[Touch], list[TaggedObject] | None]:
        """Cancel every touch and object that is still down."""
        self.follower.forget()
        self.tags.cancel_all()
        return self.smoother.cancel_all(), self._objects()

    def next_ids(self) -> Checkpoint:
        """Return a fresh start that repeats no id."""
        return Checkpoint(next_id=self._ids.next, next_object_id=self.tags.follower.next_id)

    def checkpoint(self) -> Checkpoint:
        return self.next_ids()._replace(
            learnt=self.detector.learnt(),
            usual_fingers=self.locator.usual_fingers(),
            down_mm=self.follower.down_mm(),
        )

    def _objects(self) -> list[TaggedObject] | None:
        tracks = self.tags.follower.tracks()  # with no `[markers]`, only the ends of those before a reload
        return self._object_smoother.smooth(tracks) if tracks or self.rig.config.markers else None
