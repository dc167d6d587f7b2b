"""The one loop: shots from any source, through the tracker, to any outputs."""

import itertools
import logging
import queue
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import Any, TypeVar

from tracker.errors import InputError, RunError
from tracker.meters import Durations, Rate
from tracker.output.contract import Update
from tracker.output.outputs import Outputs
from tracker.pipeline import Tracker
from tracker.rig import Rig
from tracker.touches.follower import Follower
from tracker.types import Array, Shot, Touch

log = logging.getLogger(__name__)

T = TypeVar("T")


class Loop:
    def __init__(self, rig: Rig, outputs: Outputs) -> None:
        self.rig, self.outputs = rig, outputs
        self.watchers: list[Callable[[Shot, Update], None]] = []  # called once the touches are on their way
        self.diversion: Callable[[Shot], None] | None = None  # takes the shots in place of the tracker
        self.stopping = False  # not an Event: signal handlers set it, and must take no lock
        self.rate, self.waiting, self.tracking = Rate(), Durations(), Durations()
        self.latest = Update(-1, 0.0, (), 0.0)
        self.frames: dict[int, Array] = {}  # the latest of each camera
        self._ids = itertools.count(1)
        self.follower = Follower(rig.config, self._ids)
        self._tracker = Tracker(rig, self.follower)
        self._cancels: list[Touch] = []
        self._errands: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        outputs.interrupted = lambda: self.stopping

    def run(self, shots: Iterable[Shot]) -> None:
        """Take these shots. However that ends, no touch is left down."""
        try:
            self.take(shots)
        finally:
            if cancels := self._cancels + self._tracker.finish():
                self._send(cancels, self.latest.t, time.monotonic())

    def take(self, shots: Iterable[Shot]) -> None:
        for shot in shots:
            if self.stopping:
                break
            self._turn(shot)
            while not self._errands.empty():
                _run_errand(*self._errands.get())

    def ask(self, errand: Callable[[], T]) -> Future[T]:
        """From any thread or signal handler: have this done between two frames."""
        future: Future[T] = Future()
        self._errands.put((errand, future))
        return future

    def use(self, rig: Rig) -> None:
        """Cancel the touches, and start afresh with this rig."""
        self._cancels += self._tracker.finish()
        self._tracker.close()
        self.rig, self.follower = rig, Follower(rig.config, self._ids)
        self._tracker = Tracker(rig, self.follower)
        self.frames.clear()

    def relearn(self) -> None:
        self.use(self.rig.renewed(self.rig.calibration))

    def _turn(self, shot: Shot) -> None:
        start, touches = time.monotonic(), []
        if self.diversion:
            self.diversion(shot)
        else:
            touches = self._tracker.process(shot.frames, shot.times)
        tracked = time.monotonic()
        touches, self._cancels = self._cancels + touches, []
        self._send(touches, max(shot.times), shot.born or start)
        if new := {camera: frame for camera, frame in enumerate(shot.frames) if frame is not None}:
            self.frames |= new
            self.rate.tick()
            self.waiting.add(start - self.latest.born)
            self.tracking.add(tracked - start)
        for watcher in self.watchers:
            watcher(shot, self.latest)

    def _send(self, touches: list[Touch], t: float, born: float) -> None:
        self.latest = Update(self.latest.frame + 1, t, touches, born)
        self.outputs.send(self.latest)


def _run_errand(errand: Callable[[], T], future: Future[T]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(errand())
        except Exception as error:
            if not isinstance(error, InputError | RunError):  # a bug, which nobody may be waiting to hear of
                log.error("A request failed: %r.", error)
            future.set_exception(error)
