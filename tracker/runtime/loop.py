"""The one loop: frame sets from any source, through the pipeline, to any outputs."""

import logging
import queue
import time
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, TypeVar

from tracker.condition.faults import news
from tracker.data.conditions import Judgement
from tracker.data.feedback import Checkpoint
from tracker.detect.binarize.binarizer import Backend
from tracker.errors import InputError, RunError
from tracker.output.contract import Update
from tracker.output.outputs import Outputs
from tracker.pipeline import AFRESH, Pipeline, Trace
from tracker.preview.stills import Still, take_stills
from tracker.runtime.hints import Guess, Hints
from tracker.runtime.snapshot import Figures, OutputFigures, Snapshot
from tracker.runtime.wear import Wear
from tracker.settings import Settings
from tracker.support.meters import Durations, Pulse, Rate
from tracker.teaching.staleness import Glance, glances_of
from tracker.types import Frame, FrameSet, Things, Touch

log = logging.getLogger(__name__)

T = TypeVar("T")
Subscriber = Callable[[FrameSet, Update], None]
Diversion = Callable[[FrameSet], None]


class Loop:
    """Any thread may read `snapshot` and `figures`, and call `ask` and `stop`. The rest is for its own."""

    def __init__(
        self, settings: Settings, backend: Backend, outputs: Outputs, start: Checkpoint | None = None
    ) -> None:
        self._outputs, self._starts, self._pulse = outputs, 0, Pulse()
        self._subscribers: list[Subscriber] = []
        self._diversion: Diversion | None = None
        self._stopping = False  # not an Event: signal handlers set it, and must take no lock
        self._rate, self._waiting, self._tracking = Rate(), Durations(), Durations()
        self._update = Update(-1, 0.0, (), 0.0)
        self._damaged = Counter[int]()  # by camera
        self._strokes = {"lift": 0, "cancel": 0}
        self._touched_at: float | None = None
        self._hints: Hints
        self._frames: dict[int, Frame]
        self._traces: dict[int, Trace]  # by camera, the last in which it was observed
        self._cancels: list[Touch] = []
        self._thing_cancels = Things()
        self._commands: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        self._updated_at = time.monotonic()
        self._start(settings, backend, start or AFRESH)
        self._logged = Judgement(self._pipeline.rig)

    @property
    def snapshot(self) -> Snapshot:
        pipeline = self._pipeline
        return Snapshot(
            self._settings,
            pipeline.rig.config,
            pipeline.decoder.views.count or len(pipeline.rig.mounts or pipeline.rig.config.camera),
            pipeline.detector.backend,
            self._update,
            pipeline.feedback.judgement,
            self._starts,
            self._updated_at,
            bool(self._diversion),
            self._hints.text,
        )

    @property
    def guess(self) -> Guess | None:
        """How the fingers look, if that is surely not as the settings say."""
        return self._hints.guess

    def figures(self, recent: bool = False) -> Figures:
        """Return those of the whole run, or of its last seconds."""
        read = Durations.recent_ms if recent else Durations.overall_ms
        outputs = [
            OutputFigures(
                each.name,
                each.problem or each.overflow,
                each.bytes_sent,
                each.clients,
                read(each.latency) if each.latency else None,
                each.why_unheard,
            )
            for each in self._outputs.all
        ]
        return Figures(
            self._tracking.count,
            self._rate.per_second(),
            read(self._waiting),
            read(self._tracking),
            outputs,
            self._damaged.copy(),
            self._pulse.slow_hz,
            self._strokes.copy(),
            None if self._touched_at is None else round(time.monotonic() - self._touched_at),
        )

    def ask(self, command: Callable[[], T]) -> Future[T]:
        """Have this done between two frame sets. A signal handler may ask too."""
        future: Future[T] = Future()
        self._commands.put((command, future))
        return future

    def stop(self) -> None:
        self._stopping = self._outputs.interrupted = True

    def run(self, frame_sets: Iterable[FrameSet]) -> None:
        """Take these frame sets. However that ends, no touch is left down."""
        try:
            self.take(frame_sets)
        finally:
            self._finish()
            if self._cancels or self._thing_cancels.all:
                self._send(self._update.t, time.monotonic())

    def take(self, frame_sets: Iterable[FrameSet]) -> None:
        for frame_set in frame_sets:
            if self._stopping:
                break
            self._step(frame_set)
            while not self._commands.empty():
                _carry_out(*self._commands.get())

    def subscribe(self, subscriber: Subscriber) -> None:
        """Have this called for each frame set, once its touches are on their way."""
        self._subscribers.append(subscriber)

    def divert(self, taker: Diversion | None) -> None:
        """Give the frame sets to this too, and send no touch meanwhile. Or end that."""
        self.relearn()
        self._diversion = taker

    def use(self, settings: Settings, backend: Backend | None = None) -> None:
        """Only what they change is disturbed. With another number of cameras, all starts afresh."""
        pipeline, rig = self._pipeline, settings.rig()
        backend = backend or pipeline.detector.backend
        if len(rig.config.camera or rig.mounts) not in (0, pipeline.decoder.views.count):
            self._finish()
            self._start(settings, backend, pipeline.next_ids())
            return
        self._settings = settings
        if not pipeline.retune(rig, backend):
            self._starts, self._hints = self._starts + 1, Hints(rig)
        self._drop_outdated_frames()

    def relearn(self) -> None:
        """Cancel the touches, and take what the cameras see next as empty."""
        self._finish()
        self._pipeline.relearn()
        self._starts += 1
        self._drop_outdated_frames()

    def stills(self) -> dict[int, Still]:
        return take_stills(self._pipeline, self._frames, self._traces)

    def glances(self) -> dict[int, Glance]:
        """Return how each camera that is tracking sees the table. Any thread may call this."""
        return glances_of(self._traces.copy(), self._pipeline.feedback.judgement)

    def checkpoint(self) -> Checkpoint:
        return self._pipeline.checkpoint()

    def _start(self, settings: Settings, backend: Backend, start: Checkpoint) -> None:
        self._pipeline, self._settings = Pipeline(settings.rig(), backend, start), settings
        self._frames, self._traces, self._starts = {}, {}, self._starts + 1
        self._hints, self.wear = Hints(self._pipeline.rig), Wear()

    def _drop_outdated_frames(self) -> None:
        conditions = self._pipeline.feedback.judgement.conditions
        self._frames = {n: each for n, each in self._frames.items() if not conditions[n].view_changed}

    def _finish(self) -> None:
        touches, things = self._pipeline.finish()
        if not self._diversion:
            self._cancels += touches
            self._thing_cancels = self._thing_cancels.then(things)

    def _step(self, frame_set: FrameSet) -> None:
        start, t = time.monotonic(), max(frame_set.times)
        if self._diversion:
            self._diversion(self._pipeline.rig.routed(frame_set))
        rig = self._pipeline.rig
        trace = self._pipeline.process(frame_set)
        self._updated_at = tracked = time.monotonic()
        self._send(t, frame_set.born or start, None if self._diversion else trace)
        self._pulse.tick(tracked)
        if trace.detections:
            self._rate.tick()
            self._waiting.add(start - self._update.born)
            self._tracking.add(tracked - start)
        self._keep(rig.routed(frame_set), trace)
        self._hints.take(trace)
        self.wear.take(self._pipeline, trace)
        self._starts += trace.judgement.rig.inputs != rig.inputs
        self._take_in(trace.judgement, realigned=trace.judgement.rig is not rig)
        for subscriber in self._subscribers:
            subscriber(frame_set, self._update)
        if self._pipeline.chores:
            time.sleep(0)  # the outputs' threads go first
            self._pipeline.do_chores()

    def _keep(self, frame_set: FrameSet, trace: Trace) -> None:
        """Keep each camera's last whole frame, with what was found in it, and count the others."""
        new = enumerate(frame_set.frames)
        self._frames = self._frames | {
            n: each for n, each in new if each is not None and n in trace.detections
        }
        self._traces.update(dict.fromkeys(trace.verdicts, trace))
        self._damaged.update(trace.decoded.damaged)
        for camera in trace.decoded.damaged:
            name, t = self._pipeline.rig.config.camera_name(camera), max(frame_set.times)
            log.warning('The frame of camera "%s" at %.2f s is damaged, and is left out.', name, t)

    def _take_in(self, now: Judgement, realigned: bool) -> None:
        for level, line in dict.fromkeys(news(self._logged, now)):
            log.log(level, "%s", line)
        self._logged = now
        if realigned and (stored := self._settings.corrections):
            moved_mm = {index: each.realigned_mm for index, each in now.placements.items()}
            self._settings = replace(
                self._settings, corrections=stored.updated(now.rig.corrections, moved_mm)
            )

    def _send(self, t: float, born: float, trace: Trace | None = None) -> None:
        touches, self._cancels = self._cancels + (trace.touches if trace else []), []
        things = self._thing_cancels.then(trace.things if trace else self._pipeline.no_things())
        self._update, self._thing_cancels = Update(self._update.frame + 1, t, touches, born, things), Things()
        self._outputs.send(self._update)
        self._touched_at = self._updated_at if touches else self._touched_at
        for touch in touches:
            if touch.state == "up":
                self._strokes["cancel" if touch.cancelled else "lift"] += 1


def _carry_out(command: Callable[[], T], future: Future[T]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(command())
        except Exception as error:
            if not isinstance(error, InputError | RunError):  # a bug, which nobody may be waiting to hear of
                log.error("A request failed: %r.", error)
            future.set_exception(error)
