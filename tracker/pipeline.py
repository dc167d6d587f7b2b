"""The way of a frame: decode, detect, judge the cameras, locate, follow fingers, tags and blobs, smooth."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Self

from tracker.blobs.stage import Blobs
from tracker.capture.decoder import Decoder
from tracker.condition.judge import Judge
from tracker.data.conditions import Judgement
from tracker.data.feedback import Checkpoint, Feedback
from tracker.data.fingers import Observation, Track, Verdict
from tracker.data.objects import BlobTrack, ObjectTrack
from tracker.data.pictures import Decoded, Detection
from tracker.detect.binarize.binarizer import Backend
from tracker.detect.detector import Detector
from tracker.detect.scorer import Scorer, trained_scorer
from tracker.geometry.changes import changes, continuing
from tracker.geometry.rig import Rig
from tracker.markers.stage import Tags
from tracker.touches.evidence import Evidence
from tracker.touches.follower import Follower
from tracker.touches.ids import Ids
from tracker.touches.locator import Locator
from tracker.touches.recurrence import Recurrence, trained_recurrence
from tracker.touches.smoother import Smoother
from tracker.touches.things import ThingSmoother
from tracker.touches.usual_finger import taught_cells
from tracker.types import FrameSet, Things, Touch

AFRESH, NOTHING = Checkpoint(), Things()
# The tables that shape what is sent, beside the cameras.
TUNING = ("background", "tracking", "markers", "blobs", "output")


class Trace(NamedTuple):
    """What each stage made of one frame set."""

    decoded: Decoded
    detections: Mapping[int, Detection]
    judgement: Judgement
    observations: Sequence[Observation]
    tracks: Sequence[Track]
    verdicts: Mapping[int, list[Verdict]]  # by camera: what became of each contact, and why
    touches: list[Touch]
    things: Things


class Weights(NamedTuple):
    """The two networks."""

    scorer: Scorer
    recurrence: Recurrence

    @classmethod
    def shipped(cls) -> Self:
        return cls(trained_scorer(), trained_recurrence())

    @classmethod
    def of(cls, rig: Rig) -> Self:
        shipped = cls.shipped()
        return (
            shipped._replace(scorer=shipped.scorer.with_weights(rig.taught.weights))
            if rig.taught
            else shipped
        )

    def by_shape(self) -> Self:
        """Assume nothing of a finger's brightness: calibration is there to measure it."""
        return self._replace(scorer=replace(self.scorer, brightness=None))


class Pipeline:
    """Turns frames into touches. It does no I/O and reads no clock: the same frames give the same touches."""

    def __init__(
        self,
        rig: Rig,
        backend: Backend,
        start: Checkpoint = AFRESH,
        weights: Weights | None = None,
        explains: bool = False,
    ) -> None:
        """If it `explains`, its traces hold all that the networks were given. That is for fitting them."""
        config, (scorer, recurrence) = rig.config, weights or Weights.of(rig)
        self._ids = Ids(start.next_id, start.down_mm)
        self.decoder = Decoder(rig)
        self.detector = Detector(config, backend, scorer, start.learnt, explains)
        self.judge = Judge(rig)
        self.locator = Locator(config, scorer.brightness, start.usual_fingers or taught_cells(rig))
        self.follower = Follower(config, self._ids, Evidence(recurrence, explains))
        self.tags = Tags(rig, start.next_object_id)
        self.blobs = Blobs(config, start.next_blob_id)
        self.smoother, self._thing_smoother = Smoother(config), ThingSmoother(config)
        self.feedback = Feedback(self.judge.opening())
        self.chores: list[Callable[[], None]] = []

    def process(self, frame_set: FrameSet) -> Trace:
        if self.chores:
            self.do_chores()
        rig = self.feedback.judgement.rig
        decoded = self.decoder.decode(rig.routed(frame_set), rig)
        detections = self.detector.detect(decoded, self.feedback)
        judgement = self.judge.judge(decoded, detections, self.feedback)
        observations = self.locator.locate(decoded, detections, judgement.conditions)
        fingers = self.follower.follow(decoded, observations, judgement.conditions)
        (tracks, verdicts, keep_out), objects = self.tags.follow(
            decoded, judgement.conditions, observations, fingers
        )
        blobs = self.blobs.follow(decoded, judgement.conditions, objects)
        touches, things = self.smoother.smooth(tracks), self._smoothed(objects, blobs)
        self.feedback = Feedback(judgement, keep_out, observations, tracks)
        self.chores = self.detector.chores(self.feedback) + self.judge.chores(decoded.now)
        return Trace(decoded, detections, judgement, observations, tracks, verdicts, touches, things)

    def do_chores(self) -> None:
        """Do what the last frame set left, once its touches have gone. Or else the next does it first."""
        chores, self.chores = self.chores, []
        for chore in chores:
            chore()

    @property
    def rig(self) -> Rig:
        return self.feedback.judgement.rig

    def retune(self, rig: Rig, backend: Backend) -> bool:
        """Take a rig of as many cameras. All that it does not change goes on. Return whether all does."""
        self.do_chores()
        old, count = self.rig, len(self.feedback.judgement.conditions)
        rig, config = continuing(old, rig), rig.config
        pictures, views, detectors = changes(old, rig, count)
        detectors = detectors if backend is self.detector.backend else list(range(count))
        self.decoder.views.forget(views)
        heirs = [each for each in detectors if each not in pictures]
        self.detector.retune(config, backend, Weights.of(rig).scorer, heirs)
        judgement = self.judge.afresh(detectors, self.judge.retune(rig, views, self.feedback.judgement))
        self.feedback = self.feedback._replace(judgement=judgement)
        self.locator.retune(
            config, views if config.detection.polarity == old.config.detection.polarity else detectors
        )
        for stage in self.follower, self.blobs, self.smoother, self._thing_smoother:
            stage.retune(config)
        self.tags.retune(rig)
        return not detectors and all(getattr(config, each) == getattr(old.config, each) for each in TUNING)

    def relearn(self) -> None:
        """Take what each camera sees next as empty. What is known of its place stays."""
        self.do_chores()
        cameras = range(len(self.feedback.judgement.conditions))
        self.detector.disinherit()
        self.blobs.forget()
        self.locator.retune(self.rig.config, cameras)
        self.feedback = Feedback(self.judge.afresh(cameras, self.feedback.judgement))

    def finish(self) -> tuple[list[Touch], Things]:
        """Cancel every touch and thing that is still down."""
        self.follower.forget()
        return self.smoother.cancel_all(), self._smoothed(self.tags.cancel_all(), self.blobs.cancel_all())

    def no_things(self) -> Things:
        return self._smoothed([], [])

    def next_ids(self) -> Checkpoint:
        """Return a fresh start that repeats no id."""
        return Checkpoint(
            next_id=self._ids.next, next_object_id=self.tags.next_id, next_blob_id=self.blobs.next_id
        )

    def checkpoint(self) -> Checkpoint:
        self.do_chores()
        return self.next_ids()._replace(
            learnt=self.detector.learnt(),
            usual_fingers=self.locator.usual_fingers(),
            down_mm=self.follower.down_mm(),
        )

    def _smoothed(self, objects: list[ObjectTrack], blobs: list[BlobTrack]) -> Things:
        """Of a kind that is not asked for, there are only the ends of those from before a reload."""
        config, smoother = self.feedback.judgement.rig.config, self._thing_smoother
        if not (objects or blobs or config.markers or config.blobs):
            return NOTHING
        return Things(
            list(map(smoother.object, objects)) if objects or config.markers else None,
            list(map(smoother.blob, blobs)) if blobs or config.blobs else None,
        )
