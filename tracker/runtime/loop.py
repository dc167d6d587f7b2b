"""The one loop: frame sets from any source, through the pipeline, to any outputs."""

import logging
import queue
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, TypeVar

from tracker.detect.binarize.contract import Backend
from tracker.errors import InputError, RunError
from tracker.output.contract import Update
from tracker.output.outputs import Outputs
from tracker.pipeline import AFRESH, Pipeline
from tracker.runtime.concerns import changes
from tracker.runtime.snapshot import Damage, Figures, OutputFigures, Snapshot
from tracker.runtime.stills import Still, take_stills
from tracker.settings import Settings
from tracker.support.meters import Durations, Pulse, Rate
from tracker.touches.data import Observation
from tracker.types import Checkpoint, Frame, FrameSet, Standing, Touch

log = logging.getLogger(__name__)

T = TypeVar("T")
Watcher = Callable[[FrameSet, Update], None]
Diversion = Callable[[FrameSet], None]


class Loop:
    """Any thread may read `snapshot` and `figures`, and call `ask` and `stop`. The rest is for its own."""

    def __init__(
        self, settings: Settings, backend: Backend, outputs: Outputs, start: Checkpoint | None = None
    ) -> None:
        self._outputs, self._starts, self._pulse = outputs, 0, Pulse()
        self._watchers: list[Watcher] = []
        self._diversion: Diversion | None = None
        self._stopping = False  # not an Event: signal handlers set it, and must take no lock
        self._rate, self._waiting, self._tracking = Rate(), Durations(), Durations()
        self._update = Update(-1, 0.0, (), 0.0)
        self._damaged: dict[int, Damage] = {}
        self._crowded_at: dict[int, float] = {}
        self._frames: dict[int, Frame]
        self._observations: dict[int, Observation]
        self._cancels: list[Touch] = []
        self._commands: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        self._turned_at, self._told = time.monotonic(), Standing()
        self._start(settings, backend, start or AFRESH)

    @property
    def snapshot(self) -> Snapshot:
        pipeline = self._pipeline
        return Snapshot(
            self._settings,
            pipeline.rig.config,
            pipeline.rig.count or len(pipeline.rig.config.camera),
            pipeline.detector.backend,
            self._update,
            self._frames,
            pipeline.watch.standing,
            self._starts,
            self._turned_at,
            bool(self._diversion),
        )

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
            self._crowded_at.copy(),
            self._pulse.slow_hz,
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
            if cancels := self._cancels + self._pipeline.finish():
                self._send(cancels, self._update.t, time.monotonic())

    def take(self, frame_sets: Iterable[FrameSet]) -> None:
        for frame_set in frame_sets:
            if self._stopping:
                break
            self._turn(frame_set)
            while not self._commands.empty():
                _carry_out(*self._commands.get())

    def watch(self, watcher: Watcher) -> None:
        """Have this called for each frame set, once its touches are on their way."""
        self._watchers.append(watcher)

    def divert(self, taker: Diversion | None) -> None:
        """Give the frame sets to this in place of the pipeline, or to the pipeline again."""
        self._diversion = taker

    def use(self, settings: Settings, backend: Backend | None = None) -> None:
        """Cancel the touches, and start afresh with these."""
        self._cancels += self._pipeline.finish()
        start = AFRESH._replace(next_id=self._pipeline.ids.next)
        self._start(settings, backend or self._pipeline.detector.backend, start)

    def retune(self, settings: Settings, cameras: Iterable[int]) -> None:
        """Take settings in which only these cameras differ. Fingers that the others see stay down."""
        pipeline, self._settings, self._starts = self._pipeline, settings, self._starts + 1
        pipeline.rig.config = settings.rig().config
        for camera in cameras:
            pipeline.rig.forget(camera)
            pipeline.watch.forget(camera)
            pipeline.relearn(camera)
            self._frames = {index: frame for index, frame in self._frames.items() if index != camera}

    def relearn(self) -> None:
        self.use(self._settings)

    def stills(self) -> dict[int, Still]:
        return take_stills(self._pipeline, self._frames, self._observations)

    def checkpoint(self) -> Checkpoint:
        return self._pipeline.checkpoint()

    def _start(self, settings: Settings, backend: Backend, start: Checkpoint) -> None:
        self._pipeline, self._settings = Pipeline(rig := settings.rig(), backend, start), settings
        self._frames, self._observations, self._matrices = {}, {}, rig.corrections
        self._starts += 1

    def _turn(self, frame_set: FrameSet) -> None:
        start, touches = time.monotonic(), []
        new = {camera: frame for camera, frame in enumerate(frame_set.frames) if frame is not None}
        if self._diversion:
            self._diversion(frame_set)
        else:
            trace = self._pipeline.process(frame_set)
            touches = trace.touches
            for each in trace.observations:
                self._observations[each.camera] = each
                if each.glow.crowded:
                    self._crowded_at[each.camera] = start
            new = self._whole(new, trace.damaged, max(frame_set.times))
        self._turned_at = tracked = time.monotonic()
        self._pulse.tick(tracked)
        touches, self._cancels = self._cancels + touches, []
        self._send(touches, max(frame_set.times), frame_set.born or start)
        if new:
            self._frames = self._frames | new
            self._rate.tick()
            self._waiting.add(start - self._update.born)
            self._tracking.add(tracked - start)
        if self._pipeline.watch.standing is not self._told:
            self._tell(self._pipeline.watch.standing)
        for watcher in self._watchers:
            watcher(frame_set, self._update)

    def _tell(self, standing: Standing) -> None:
        for line in changes(self._told, standing, self._pipeline.rig.config):
            log.warning("%s", line)
        self._told, matrices, stored = standing, self._pipeline.rig.corrections, self._settings.corrections
        if stored and matrices is not self._matrices:
            corrections, self._matrices = stored.updated(matrices, standing.realigned_mm), matrices
            self._settings = replace(self._settings, corrections=corrections)

    def _whole(self, new: dict[int, Frame], damaged: list[int], t: float) -> dict[int, Frame]:
        """Count the damaged frames, and return the others."""
        for camera in new.keys() & (self._damaged.keys() | damaged):
            total, in_a_row = self._damaged.get(camera, Damage())
            self._damaged[camera] = Damage(total + 1, in_a_row + 1) if camera in damaged else Damage(total, 0)
        for camera in damaged:
            name = self._pipeline.rig.config.camera_name(camera)
            log.warning('The frame of camera "%s" at %.2f s is damaged, and is left out.', name, t)
        return {camera: frame for camera, frame in new.items() if camera not in damaged}

    def _send(self, touches: list[Touch], t: float, born: float) -> None:
        self._update = Update(self._update.frame + 1, t, touches, born)
        self._outputs.send(self._update)


def _carry_out(command: Callable[[], T], future: Future[T]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(command())
        except Exception as error:
            if not isinstance(error, InputError | RunError):  # a bug, which nobody may be waiting to hear of
                log.error("A request failed: %r.", error)
            future.set_exception(error)
