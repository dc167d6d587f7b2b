"""Clocks and gauges. Time is the wall clock's unless it says otherwise."""

import multiprocessing
import signal
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

import numpy as np

from tracker.errors import RunError
from tracker.support.system.machine import own_bytes
from tracker.types import Array

T = TypeVar("T")
Figures = dict[str, Any]


def each_ms(work: Callable[[T], object], items: Iterable[T]) -> Array:
    def timed(item: T) -> float:
        start = time.perf_counter()
        work(item)
        return (time.perf_counter() - start) * 1000

    return np.fromiter(map(timed, items), np.float32)


def median(values: Iterable[float]) -> float:
    return round(float(np.median(list(values))), 3)


def memory_mb(peak: bool = False) -> float:
    return round(own_bytes(peak) / 1e6, 1)


def fresh_process() -> ProcessPoolExecutor:
    """Return a process whose memory is its own, and that leaves Ctrl-C to us."""
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(1, context, signal.signal, (signal.SIGINT, signal.SIG_DFL))


def apart(trial: Callable[..., T], *arguments: object) -> T:
    with fresh_process() as process:
        try:
            return process.submit(trial, *arguments).result()
        except BrokenProcessPool as error:
            raise RunError("A trial's process died. Try a smaller --size, or --backend opencv.") from error
        except KeyboardInterrupt:
            for child in multiprocessing.active_children():
                child.kill()
            raise
