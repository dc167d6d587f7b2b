"""All that the tracker made of a recording, as tables."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tracker.config import Config
from tracker.data.decisions import Decision
from tracker.data.feedback import Checkpoint
from tracker.errors import InputError
from tracker.geometry.rig import Rig
from tracker.geometry.view import View
from tracker.pipeline import AFRESH, Pipeline, Trace
from tracker.runtime.hints import Hints
from tracker.teaching.staleness import Glance, glances_of
from tracker.teaching.watching import Seen, Watcher
from tracker.types import Array, FrameSet

POINT = np.dtype([("t", float), ("place_mm", complex)])
RULING = np.dtype(
    [("t", float), ("place_mm", np.complex64), ("seen", bool)]
    + [(name, np.int32) for name in ("camera", "id", "sighting", "decision")]
    + [(name, np.float32) for name in ("odds", "score", "strength", "noise_grey")]
)

# From one peak of a contact to its next: the way, the time, and the change in logs of its strength.
SAME_MM, GAP_S, ALIKE = 15, 0.2, 0.5

Onlooker = Callable[[Pipeline, FrameSet, Trace], None]


class Life(NamedTuple):
    """One touch, from its down to its up."""

    id: int
    points: Array  # of POINT
    cancelled: bool

    @property
    def start(self) -> float:
        return float(self.points["t"][0])

    @property
    def end(self) -> float:
        return float(self.points["t"][-1])

    def place_mm(self, times: Array) -> Array:
        return np.asarray(np.interp(times, self.points["t"], self.points["place_mm"]))

    def is_at(self, points: Array, reach_mm: float) -> Array:
        """Return, for each of these, whether it is down there then."""
        times = points["t"]
        is_near = abs(self.place_mm(times) - points["place_mm"]) < reach_mm
        return np.asarray((self.start <= times) & (times < self.end) & is_near)

    def during(self, start: float, end: float) -> "Life":
        return self._replace(points=self.points[(start <= self.points["t"]) & (self.points["t"] <= end)])


class History(NamedTuple):
    """Its times are the recording's."""

    config: Config
    views: Mapping[int, View]
    lives: list[Life]
    rulings: Array  # of RULING: each verdict on each contact, in order
    decisions: list[Decision]  # by the number that a ruling has
    seen: Seen  # its peaks are those that are found if no setting hides any
    hint: str | None  # at a polarity or a size that hides the fingers
    glances: Mapping[int, Glance]  # by camera, at the end
    faults: list[str]  # the cameras', each kind as it was first told

    def rulings_between(self, start: float, end: float) -> Array:
        return self.rulings[slice(*np.searchsorted(self.rulings["t"], [start - 1e-6, end + 1e-6]))]

    def contact_at(self, t: float, place_mm: complex) -> Array:
        """Return the points of the touch that is there, or else of the peak while it is about as bright."""
        point, peaks = np.array([(t, place_mm)], POINT), self.seen.peaks
        if life := next((each for each in self.lives if each.is_at(point, SAME_MM)), None):
            return life.points
        off = abs(peaks["place_mm"] - place_mm) / SAME_MM + abs(peaks["t"] - t) / GAP_S
        if off.min(initial=np.inf) > 2:
            raise InputError("Nothing is seen there.")
        first = peaks[off.argmin()]
        alike = peaks[abs(peaks["log_strength"] - first["log_strength"]) < ALIKE][["t", "place_mm"]].astype(
            POINT
        )
        later, earlier = alike[alike["t"] > first["t"]], alike[alike["t"] < first["t"]][::-1]
        start = first["t"].item(), first["place_mm"].item()
        return np.array([*reversed([*_trail(start, earlier)]), start, *_trail(start, later)], POINT)

    def rulings_near(self, points: Array, reach_mm: float) -> Array:
        """Return the best in each picture, of those that are near this path."""
        times = points["t"]
        rows = self.rulings_between(times[0], times[-1])
        rows = rows[abs(rows["place_mm"] - np.interp(rows["t"], times, points["place_mm"])) < reach_mm]
        rows = rows[np.lexsort((-rows["odds"], rows["id"] == 0))]
        return np.asarray(rows[np.unique(rows["t"], return_index=True)[1]])


def history_of(
    rig: Rig, source: Iterable[FrameSet], start: Checkpoint = AFRESH, onlooker: Onlooker | None = None
) -> History:
    """The source is played again, if a setting may hide fingers."""
    watcher, hints = Watcher(rig, start=start), Hints(rig)
    numbers, tables = dict[Decision, int](), [np.zeros(0, RULING)]
    traces, faults = dict[int, Trace](), dict[object, str]()
    for frame_set in source:
        hints.take(trace := watcher.add(frame_set))
        tables.append(_rulings(trace, max(frame_set.times), numbers))
        traces.update(dict.fromkeys(trace.verdicts, trace))
        for camera, condition in enumerate(trace.judgement.conditions):
            for fault in condition.faults:
                faults.setdefault((camera, fault.kind), fault.text)
        if onlooker:
            onlooker(watcher.pipeline, frame_set, trace)
    seen, config = watcher.seen(), rig.config
    if (plain := _hiding_nothing(config, hints)) != config:
        second = Watcher(replace(rig, config=plain), start=AFRESH if hints.guess else start)
        for frame_set in source:
            second.add(frame_set)
        seen = second.seen()._replace(touches=seen.touches)
    views, hint = watcher.pipeline.decoder.views.known, hints.text if hints.guess else None
    glances, rulings = glances_of(traces, watcher.pipeline.feedback.judgement), np.concatenate(tables)
    lives, told = _lives(seen, config), sorted(set(faults.values()))
    return History(config, views, lives, rulings, list(numbers), seen, hint, glances, told)


def _trail(last: tuple[float, complex], points: Array) -> Iterator[tuple[float, complex]]:
    for t, place_mm in points.tolist():
        if abs(t - last[0]) > GAP_S:
            return
        if t != last[0] and abs(place_mm - last[1]) < SAME_MM:
            yield (last := (t, place_mm))


def _rulings(trace: Trace, t: float, numbers: dict[Decision, int]) -> Array:
    rows = []
    for camera, verdicts in trace.verdicts.items():
        noise_grey = trace.detections[camera].grid.noise_grey
        for each in verdicts:
            contact, number = each.contact, numbers.setdefault(each.decision, len(numbers))
            figures = each.odds, contact.score, contact.candidate.strength, noise_grey
            rows.append((t, contact.centre_mm, each.seen, camera, each.id, each.sighting, number, *figures))
    return np.array(rows, RULING)


def _hiding_nothing(config: Config, hints: Hints) -> Config:
    if config.detection.threshold:
        config = config.with_detection(threshold=None)
    if guess := hints.guess:
        config = config.with_detection(
            polarity=guess.polarity, finger_mm=guess.size * config.detection.finger_mm
        )
    cameras = [each.model_copy(update={"ignore": ()}) if each.ignore else each for each in config.camera]
    return config.model_copy(update={"camera": cameras}) if cameras != config.camera else config


def _lives(seen: Seen, config: Config) -> list[Life]:
    width_mm, height_mm = config.surface.width_mm, config.surface.height_mm
    events = sorted(((t, each) for t, some in seen.touches for each in some), key=lambda each: each[1].id)
    lives = []
    for id_, group in itertools.groupby(events, key=lambda each: each[1].id):
        own = list(group)
        points = np.array([(t, complex(each.x * width_mm, each.y * height_mm)) for t, each in own], POINT)
        lives.append(Life(id_, points, own[-1][1].cancelled))
    return lives
