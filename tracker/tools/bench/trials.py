"""The trials on frames in memory. Each is meant for a process of its own."""

import itertools
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from tracker.capture.replay import paced
from tracker.config import USUAL_TAGS
from tracker.markers.family import Family
from tracker.support.system import IS_LINUX
from tracker.tools.bench.chain import against_chain, decoded
from tracker.tools.bench.delays import delays
from tracker.tools.bench.stages import by_stage
from tracker.tools.bench.subject import Choice, Subject
from tracker.tools.bench.timing import Figures, each_ms, median, memory_mb
from tracker.tools.bench.workload import FPS, Workload, as_jpegs, endless
from tracker.types import Array, FrameSet

SAMPLE = 1000  # frames at each end of an endurance run
ROUND_FRAMES = 25  # frames


def speed(workload: Workload, choice: Choice, frames: int) -> Figures:
    pairs = workload.pairs()
    subject = Subject(workload, choice.open(), pairs)
    cpu_s = time.process_time()
    times_ms = each_ms(subject.step, subject.next(frames))
    return {
        "median_ms": median(times_ms),
        "mean_ms": round(float(times_ms.mean()), 3),
        "p99_ms": round(float(np.percentile(times_ms, 99)), 3),
        "worst_ms": round(float(times_ms.max()), 3),
        "cpu_ms": round((time.process_time() - cpu_s) * 1000 / frames, 3),
        "touches": len(subject.touches),
        "peak_mb": memory_mb(peak=True),
        "frames_mb": round(sum(frame.nbytes for pair in pairs for frame in pair) / 1e6, 1),
    }


def details(workload: Workload, choice: Choice, frames: int) -> Figures:
    return (
        _rivals(workload, choice, min(frames, 150))
        | _profile(workload, choice, frames)
        | (
            delays(workload, choice, min(frames, FPS // 2)) if IS_LINUX else {}
        )  # it reads terminals and pipes
    )


def _profile(workload: Workload, choice: Choice, frames: int) -> Figures:
    pairs, figures = workload.pairs(), {}
    backend: Any = choice.open()
    events: list[Any] | None = None
    if choice.device:
        from tracker.tools.bench.baselines import floor_ms, per_frame_buffers_ms  # pyopencl may be absent

        figures["floor_ms"] = floor_ms(backend, pairs)
        figures["per_frame_buffers_ms"] = per_frame_buffers_ms(backend, pairs[0], pairs[-1])
        events = backend.profile = []
    return figures | by_stage(Subject(workload, backend, pairs), frames, events)


def _rivals(workload: Workload, choice: Choice, frames: int) -> Figures:
    """Time it in turns with the classic chain, on grey frames and on JPEGs; and on an empty table."""
    pairs, backend = workload.pairs(), choice.open()
    jpegs, idle = as_jpegs(pairs), Subject(workload, backend, [pairs[0]] * 2)
    with ThreadPoolExecutor(len(pairs[0])) as threads:
        decoding = Subject(workload, backend, jpegs)
        return {
            "against_chain": against_chain(Subject(workload, backend, pairs), pairs, pairs[0], list, frames),
            "against_chain_jpeg": against_chain(
                decoding, jpegs, pairs[0], lambda pair: list(threads.map(decoded, pair)), frames
            ),
            "decode_ms": by_stage(decoding, min(frames, 100), None)["stages_ms"]["decode"],
            "idle_percent": _idle_percent(idle, min(frames, FPS)),
        }


def _idle_percent(subject: Subject, frames: int) -> float:
    """Return the share of one core that an empty table takes, at the cameras' pace."""
    start_s, cpu_s = time.monotonic(), time.process_time()
    for frame_set in subject.paced(frames):
        subject.step(frame_set)
    return round(100 * (time.process_time() - cpu_s) / (time.monotonic() - start_s), 1)


def endurance(workload: Workload, choice: Choice, frames: int) -> Figures:
    backend, pairs = choice.open(), workload.pairs()
    subject, sample = Subject(workload, backend, pairs), min(SAMPLE, frames // 2)
    first_ms, first_mb = median(each_ms(subject.step, subject.next(sample))), memory_mb()
    for frame_set in subject.next(frames - 2 * sample):
        subject.step(frame_set)
    last_ms = median(each_ms(subject.step, subject.next(sample)))
    growth_mb = memory_mb() - first_mb
    old_ms, fresh_ms = np.median(
        _rounds(subject, Subject(workload, backend, pairs), sample), axis=(0, 2)
    ).tolist()
    return {
        "frames": frames,
        "first_ms": first_ms,
        "last_ms": last_ms,
        "ratio": round(last_ms / first_ms, 3),
        "growth_mb": round(growth_mb, 1),
        "touches": len(subject.touches),
        "against_fresh": round(old_ms / fresh_ms, 3),
    }


def tags(workload: Workload, fingers_alone: Workload, choice: Choice, frames: int) -> Figures:
    """At the cameras' pace, and in turns. The search has a thread of its own, which the CPU time includes."""
    subject, plain = (Subject(each, choice.open(), each.pairs()) for each in (workload, fingers_alone))
    detect, film, rounds = Family(USUAL_TAGS.family).opencv_detector(), endless(workload.pairs()[1:]), []
    works = subject.step, plain.step, lambda pair: list(map(detect, pair.frames))

    def pictures(count: int) -> Iterable[FrameSet]:
        return paced(itertools.islice(film, count))

    sources = subject.paced, plain.paced, pictures
    for _ in range(frames // ROUND_FRAMES + 1):
        rounds.append(
            [_at_pace(work, source(ROUND_FRAMES)) for work, source in zip(works, sources, strict=True)]
        )
    (tagged_ms, cpu_ms), (plain_ms, _), (opencv_ms, opencv_cpu_ms) = np.mean(rounds, axis=0).tolist()
    return {
        "mean_ms": round(tagged_ms, 3),
        "cpu_ms": round(cpu_ms, 3),
        "against_fingers": round(tagged_ms / plain_ms, 2),
        "opencv_ms": round(opencv_ms, 3),
        "against_opencv": round(tagged_ms / opencv_ms, 2),
        "against_opencv_cpu": round(cpu_ms / opencv_cpu_ms, 2),
        "touches": len(subject.touches),
        "objects": len(subject.objects or ()),
    }


def _at_pace(work: Callable[[FrameSet], object], frame_sets: Iterable[FrameSet]) -> tuple[float, float]:
    """Return the mean time of a frame, by the clock and of the processor, in milliseconds."""
    cpu_s = time.process_time()
    times_ms = each_ms(work, frame_sets)
    return float(times_ms.mean()), 1000 * (time.process_time() - cpu_s) / len(times_ms)


def _rounds(one: Subject, other: Subject, frames: int) -> list[list[Array]]:
    """Time them in turns. A machine's speed drifts, and that then falls on both alike."""
    return [
        [each_ms(each.step, each.next(ROUND_FRAMES)) for each in (one, other)]
        for _ in range(frames // ROUND_FRAMES + 1)
    ]
