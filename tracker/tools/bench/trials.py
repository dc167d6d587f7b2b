"""The trials on frames in memory. Each is meant for a process of its own."""

import time
from typing import Any

import numpy as np

from tracker.tools.bench.stages import by_stage, decode_ms
from tracker.tools.bench.subject import Choice, Subject
from tracker.tools.bench.timing import Figures, each_ms, median, memory_mb
from tracker.tools.bench.workload import Workload

SAMPLE = 1000  # frames at each end of an endurance run
TURN = 25  # frames


def speed(workload: Workload, choice: Choice, frames: int) -> Figures:
    pairs = workload.pairs()
    subject = Subject(workload, choice.open(), pairs)
    cpu_s = time.process_time()
    times_ms = each_ms(subject.turn, subject.next(frames))
    return {
        "median_ms": median(times_ms),
        "p99_ms": round(float(np.percentile(times_ms, 99)), 3),
        "worst_ms": round(float(times_ms.max()), 3),
        "cpu_ms": round((time.process_time() - cpu_s) * 1000 / frames, 3),
        "touches": len(subject.touches),
        "peak_mb": memory_mb("VmHWM"),
        "frames_mb": round(sum(frame.nbytes for pair in pairs for frame in pair) / 1e6, 1),
    }


def profile(workload: Workload, choice: Choice, frames: int) -> Figures:
    pairs, figures = workload.pairs(), {}
    backend: Any = choice.open()
    events: list[Any] | None = None
    if choice.device:
        from tracker.tools.bench.baselines import floor_ms, per_frame_buffers_ms  # pyopencl may be absent

        figures["floor_ms"] = floor_ms(backend, pairs)
        figures["per_frame_buffers_ms"] = per_frame_buffers_ms(backend, pairs[0], pairs[-1])
        events = backend.profile = []
    stages = by_stage(Subject(workload, backend, pairs), frames, events)
    return figures | stages | {"decode_ms": decode_ms(pairs, workload.config)}


def endurance(workload: Workload, choice: Choice, frames: int) -> Figures:
    backend, pairs = choice.open(), workload.pairs()
    subject, sample = Subject(workload, backend, pairs), min(SAMPLE, frames // 2)
    first_ms, first_mb = median(each_ms(subject.turn, subject.next(sample))), memory_mb("VmRSS")
    for frame_set in subject.next(frames - 2 * sample):
        subject.turn(frame_set)
    last_ms = median(each_ms(subject.turn, subject.next(sample)))
    return {
        "frames": frames,
        "first_ms": first_ms,
        "last_ms": last_ms,
        "ratio": round(last_ms / first_ms, 3),
        "growth_mb": round(memory_mb("VmRSS") - first_mb, 1),
        "touches": len(subject.touches),
        "against_fresh": _in_turns(subject, Subject(workload, backend, pairs), sample),
    }


def _in_turns(old: Subject, fresh: Subject, frames: int) -> float:
    """Return the ratio of their medians. A machine's speed drifts, and in turns that falls on both alike."""
    rounds = [
        [each_ms(each.turn, each.next(TURN)) for each in (old, fresh)] for _ in range(frames // TURN + 1)
    ]
    old_ms, fresh_ms = np.median(rounds, axis=(0, 2)).tolist()
    return round(float(old_ms / fresh_ms), 3)
