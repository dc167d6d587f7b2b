"""The usual touch-table recipe in OpenCV, as a yardstick. It only finds blobs, and follows none."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import cv2
import numpy as np

from tracker.capture.replay import paced
from tracker.tools.bench.subject import Subject
from tracker.tools.bench.timing import Figures, each_ms
from tracker.tools.bench.workload import endless
from tracker.types import Array, FrameSet

ROUND_FRAMES = 50  # frames
HIGH_PASS_PX, THRESHOLD_GREY = 31, 20


def blobs(frame: Array, background: Array) -> list[Any]:
    smooth = cv2.blur(cv2.subtract(frame, background), (3, 3))
    detail = cv2.subtract(smooth, cv2.blur(smooth, (HIGH_PASS_PX, HIGH_PASS_PX)))
    _, mask = cv2.threshold(cv2.blur(detail, (3, 3)), THRESHOLD_GREY, 255, cv2.THRESH_BINARY)
    return list(map(cv2.moments, cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]))


def decoded(jpeg: bytes) -> Array:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE))


def against_chain(
    subject: Subject,
    pairs: Sequence[Any],
    empty: Sequence[Array],
    decode: Callable[[Any], list[Array]],
    frames: int,
) -> Figures:
    """At the cameras' pace, and in turns, since a machine's speed drifts. The chain gets its best threads."""
    usual, each_round = cv2.getNumThreads(), min(ROUND_FRAMES, frames)
    frame_sets = endless(pairs[1:])
    ours: list[Array] = []
    theirs: dict[int, list[Array]] = {1: [], cv2.getNumberOfCPUs(): []}

    def chain(frame_set: FrameSet) -> object:
        return list(map(blobs, decode(frame_set.frames), empty))

    for _ in range(frames // each_round):
        ours.append(each_ms(subject.step, subject.paced(each_round)))
        for threads, times in theirs.items():
            cv2.setNumThreads(threads)
            times.append(each_ms(chain, paced(itertools.islice(frame_sets, each_round // 3))))
        cv2.setNumThreads(usual)
    ours_ms, chain_ms = _mean(ours), min(map(_mean, theirs.values()))
    return {
        "twintouch_ms": round(ours_ms, 3),
        "chain_ms": round(chain_ms, 3),
        "times": round(chain_ms / ours_ms, 1),
    }


def _mean(times_ms: list[Array]) -> float:
    """Leave out the fastest and the slowest twentieth."""
    ordered = np.sort(np.concatenate(times_ms))
    return float(ordered[len(ordered) // 20 : len(ordered) - len(ordered) // 20].mean())
