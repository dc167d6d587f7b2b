"""Where the time of a frame goes. The stopwatches cost time, so this is a pass of its own."""

import gc
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from tracker.tools.bench.subject import Subject
from tracker.tools.bench.timing import Figures

# The pipeline's parts, their methods, and what each is reported as.
STAGES = {
    "decoder": {"decode": "decode"},
    "detector": {"detect": "detect"},
    "judge": {"judge": "judge"},
    "locator": {"locate": "locate"},
    "follower": {"follow": "follow"},
    "tags": {"follow": "tags"},
    "smoother": {"smooth": "smooth"},
}


class _Stopwatch:
    """Stands in for a stage, and times some of its methods, each under a name."""

    def __init__(self, stage: object, spent_s: dict[str, float], **names: str) -> None:
        self._stage = stage
        for method, name in names.items():
            setattr(self, method, _timed(getattr(stage, method), spent_s, name))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stage, name)


def _timed(work: Callable[..., object], spent_s: dict[str, float], name: str) -> Callable[..., object]:
    def timed(*arguments: object) -> object:
        start = time.perf_counter()
        result = work(*arguments)
        spent_s[name] += time.perf_counter() - start
        return result

    return timed


def by_stage(subject: Subject, frames: int, profile: list[Any] | None) -> Figures:
    """Return mean milliseconds a frame. `profile` is where the OpenCL back end leaves its events."""
    spent_s: dict[str, float] = defaultdict(float)
    for stage, names in STAGES.items():
        setattr(subject.pipeline, stage, _Stopwatch(getattr(subject.pipeline, stage), spent_s, **names))
    vars(subject.pipeline)["do_chores"] = _timed(subject.pipeline.do_chores, spent_s, "chores")
    vars(subject)["encode"] = _timed(subject.encode, spent_s, "encode")
    if profile:
        profile.clear()
    gc.freeze()  # or the events pile up into a full collection, which one stage would pay for
    for frame_set in subject.next(frames):
        subject.step(frame_set)
    device: dict[str, float] = defaultdict(float)
    moved = {"upload": 0.0, "download": 0.0}
    for name, event, size in profile or ():
        event.wait()
        device[name] += (event.profile.end - event.profile.start) / 1e6 / frames
        moved["download" if name == "download" else "upload"] += size / frames
    return {
        "stages_ms": {name: round(1000 * each / frames, 3) for name, each in spent_s.items()},
        "device_ms": _rounded(device, 3),
        "bytes": _rounded(moved, None) if profile else {},
    }


def _rounded(figures: dict[str, float], digits: int | None) -> dict[str, float]:
    return {name: round(value, digits) for name, value in figures.items()}
