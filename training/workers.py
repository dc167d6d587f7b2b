"""Doing the same for many rigs, on every core."""

import multiprocessing
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

import cv2
from rich.progress import track

A = TypeVar("A")
B = TypeVar("B")


def each(work: Callable[[A], B], items: Sequence[A], doing: str = "Filming") -> list[B]:
    fresh = multiprocessing.get_context("spawn")  # a fork would lose OpenCV's and JAX's threads, and hang
    with ProcessPoolExecutor(mp_context=fresh, initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        results = pool.map(work, items, chunksize=len(items) // 500 + 1)
        return list(track(results, doing, len(items), transient=True))
