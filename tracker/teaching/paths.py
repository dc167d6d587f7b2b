"""The best few paths through a stretch of peaks, from its start to its end. No two share a peak.

It is a flow of least cost, so a finger that is doubtful for seconds is held by what comes before and after.
"""

from collections.abc import Iterator

import numpy as np
import scipy

from tracker.types import Array

# Merits are for each second. A path that has no peak earns ABSENT.
BEST, ABSENT = 10.0, -10.0
LONGEST_GAP_S = 0.15  # a path goes on across so much. After more, it has to be found again
GAP = 0.5  # what that costs, beside the absence
PLACING_MM, ROAMING_MM_S, FARTHEST = 3, 250, 5  # how far a finger goes, and the most in times that
MOTION_S = 1 / 30  # of merit, for each step's squared distance


class Flow:
    """`times` are those of the steps. Each peak has its step, in order, a place and a merit.

    `finding` is the cost of losing a path, and of finding it again.
    """

    def __init__(self, times: Array, steps: Array, places_mm: Array, merits: Array, finding: float) -> None:
        self._peaks, self._seconds = len(steps), times[-1] - times[0] + (step_s := np.median(np.diff(times)))
        ends = np.append(times, times[-1] + step_s)  # step n lasts from ends[n] to ends[n + 1]
        # Each peak is an edge from its entry to its exit. Lost paths go along a chain of nodes.
        entry = np.arange(self._peaks)
        exit_, chain = entry + self._peaks, 2 * self._peaks + np.arange(len(ends))
        self._source, self._sink = chain[0], chain[-1]
        edges = [
            (entry, exit_, (BEST - merits) * np.diff(ends)[steps]),
            (chain[steps], entry, finding * (steps > 0)),
            (exit_, chain[steps + 1], finding * (steps + 1 < len(times))),
            *((exit_[a], entry[b], cost) for a, b, cost in _moves(ends, steps, places_mm)),
            (chain[:-1], chain[1:], (BEST - ABSENT) * np.diff(ends)),
        ]
        self._tails, self._heads, self._costs = map(np.concatenate, zip(*edges, strict=True))
        self._room = np.where(np.minimum(self._tails, self._heads) >= chain[0], 1 << 20, 1)
        self._used, self._potentials = np.zeros_like(self._room), np.zeros(self._sink + 1)

    def add_a_path(self) -> float:
        """Return the mean merit that it adds. The others may change their ways for it."""
        (ahead,), (back,) = np.nonzero(self._used < self._room), np.nonzero(self._used)
        edges, ways = np.append(ahead, back), np.repeat([1, -1], [len(ahead), len(back)])
        tails = np.append(self._tails[ahead], self._heads[back])
        heads = np.append(self._heads[ahead], self._tails[back])
        costs = ways * self._costs[edges] + self._potentials[tails] - self._potentials[heads]
        shape, nodes = (self._sink + 1,) * 2, (tails.astype(np.int32), heads.astype(np.int32))
        graph = scipy.sparse.csr_array((np.maximum(costs, 1e-12), nodes), shape)
        distances, before = scipy.sparse.csgraph.dijkstra(
            graph, indices=self._source, return_predecessors=True
        )
        self._potentials += np.minimum(distances, distances[self._sink])
        path = [self._sink]
        while path[-1] != self._source:
            path.append(before[path[-1]])
        taken = scipy.sparse.csr_array((np.arange(len(edges)), nodes), shape)[path[1:], path[:-1]]
        self._used[edges[taken]] += ways[taken]
        return float(BEST - (self._potentials[self._sink] - self._potentials[self._source]) / self._seconds)

    def strokes(self) -> list[list[int]]:
        """Return the peaks of each unbroken piece of the paths."""
        used, count = self._used > 0, self._peaks
        moves = used & (self._tails >= count) & (self._tails < 2 * count) & (self._heads < count)
        following = dict(zip((self._tails[moves] - count).tolist(), self._heads[moves].tolist(), strict=True))
        strokes = [
            [each] for each in sorted({*np.flatnonzero(used[:count]).tolist()} - {*following.values()})
        ]
        for stroke in strokes:
            while stroke[-1] in following:
                stroke.append(following[stroke[-1]])
        return strokes


def _moves(ends: Array, steps: Array, places_mm: Array) -> Iterator[tuple[Array, Array, Array]]:
    """Yield each step's peaks with those that they may go on to, and what that costs."""
    firsts = np.searchsorted(steps, np.arange(len(ends)))
    for step in range(len(ends) - 2):
        beyond = min(np.searchsorted(ends, ends[step + 1] + LONGEST_GAP_S), len(ends) - 1)
        ones, others = np.arange(*firsts[step : step + 2]), np.arange(firsts[step + 1], firsts[beyond])
        later = ends[steps[others]]
        far = abs(places_mm[ones, None] - places_mm[others]) / (
            PLACING_MM + ROAMING_MM_S * (later - ends[step])
        )
        one, other = np.nonzero(far < FARTHEST)
        absent_s = later[other] - ends[step + 1]
        yield (
            ones[one],
            others[other],
            MOTION_S * far[one, other] ** 2 + (BEST - ABSENT) * absent_s + GAP * (absent_s > 0),
        )
