"""Where the time of a frame goes. The stopwatches cost time, so this is a pass of its own."""

import time
from collections import defaultdict
from typing import Any

from tracker.tools.bench.subject import Subject
from tracker.tools.bench.timing import Figures


def by_stage(subject: Subject, frames: int, profile: list[Any] | None) -> Figures:
    """Return mean milliseconds a frame. `profile` is where the OpenCL back end leaves its events."""
    spent: dict[str, float] = defaultdict(float)

    def watch(owner: object, name: str, stage: str = "") -> None:
        method = getattr(owner, name)

        def watched(*arguments: object) -> object:
            start = time.perf_counter()
            result = method(*arguments)
            spent[stage or name] += (time.perf_counter() - start) * 1000 / frames
            return result

        setattr(owner, name, watched)

    pipeline = subject.pipeline
    watch(pipeline.decoder, "decode")
    watch(pipeline.detector, "detect")
    watch(pipeline.locator, "locate")
    watch(pipeline.follower, "follow")
    watch(pipeline.detector, "learn")
    watch(pipeline.smoother, "smooth")
    watch(pipeline.watch, "knocked", "watch")
    watch(pipeline.watch, "look", "watch")
    watch(subject, "encode")
    if profile:
        profile.clear()
    for frame_set in subject.next(frames):
        subject.turn(frame_set)
    device: dict[str, float] = defaultdict(float)
    moved = {"upload": 0.0, "download": 0.0}
    for name, event, size in profile or ():
        event.wait()
        device[name] += (event.profile.end - event.profile.start) / 1e6 / frames
        moved["download" if name == "download" else "upload"] += size / frames
    return {
        "stages_ms": _rounded(spent, 3),
        "device_ms": _rounded(device, 3),
        "bytes": _rounded(moved, None) if profile else {},
    }


def _rounded(figures: dict[str, float], digits: int | None) -> dict[str, float]:
    return {name: round(value, digits) for name, value in figures.items()}
