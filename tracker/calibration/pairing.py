"""Which target each press was meant for, when some were never seen and some were never meant.

Counting cannot tell. But the presses lie on a lattice in each picture, and only one placing of those lattices
on the grid keeps the presses in their order.
"""

import bisect
import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from tracker.calibration.presses import Press
from tracker.calibration.targets import Grid
from tracker.types import Array

OFF_NODE = 0.33  # in cells: a wide lens bends the next cell by nearly this much
SEEDS = 8  # places along the presses from which a placing is grown. It bounds the search's time
NEIGHBOURS = np.add.outer([-1, 0, 1], [-1j, 0, 1j]).ravel()
STIFFNESS = np.diag([0, 0, 0, 0.05, 0.05, 0.05])  # keeps a parabola through three nodes flat
STRAY_CELLS = 1  # a stray press can make a lattice look this much larger
RIVAL = 3  # a placing that keeps this many fewer presses in order is not followed up
MOST_PLACINGS = 60  # so does this
ENOUGH = 0.6  # of the targets

Lattice = dict[int, complex]  # by press: its column and row
Pair = tuple[int, int, int]  # press, target and camera


def pair(presses: Sequence[Press], grid: Grid, cameras: int) -> list[Pair] | None:
    """Return the sightings whose target is sure, or None if the presses can be read in several ways."""
    placings: list[list[Pair]] = [[]]
    for camera in range(cameras):
        points = {
            n: complex(*press.spots[camera][:2]) for n, press in enumerate(presses) if camera in press.spots
        }
        if lattice := max(_lattices(points), key=len, default=None):
            ways = [way for shear in (0, -1, 1) for way in _placings(lattice, shear, grid, camera)]
            placings = sorted((_in_order(a + b) for a in placings for b in ways), key=len, reverse=True)
            placings = [each for each in placings[:MOST_PLACINGS] if len(each) > len(placings[0]) - RIVAL]
    readings = [
        (each, {target for _, target, _ in each}) for each in placings if len(each) == len(placings[0])
    ]
    # A round table leaves room at the corners, so its lattice also fits askew.
    (best, touched), *rivals = [each for each in readings if grid.round_table(each[1])] or readings
    return best if not rivals and len(touched) >= ENOUGH * len(grid.round_table(touched) or grid) else None


def _lattices(points: dict[int, complex]) -> Iterator[Lattice]:
    """Try a few first cells: two presses in a row, and the nearest later one that is off their line."""
    order = list(points)
    for n in range(0, len(order) - 2, len(order) // SEEDS + 1):
        first, second = order[n : n + 2]
        step = points[second] - points[first] + 1e-9
        later = {each: (points[each] - points[first]) / step for each in order[n + 2 :]}
        if below := [each for each, place in later.items() if abs(place.imag) > 0.15]:
            yield _grown(points, {first: 0, second: 1, min(below, key=lambda each: abs(later[each])): 1j})


def _grown(points: dict[int, complex], lattice: Lattice) -> Lattice:
    """Add the press that lies nearest to a neighbouring node and is in order there, until none is near."""
    presses, places = np.array(list(points)), np.array(list(points.values()))
    while True:
        known = np.array(sorted(lattice))
        nodes = np.array([lattice[each] for each in known], complex)
        beside = np.setdiff1d(nodes[:, None] + NEIGHBOURS, nodes)
        expected, across, down = _expected(nodes, places[presses.searchsorted(known)], beside)
        off = places[:, None] - expected
        cells = np.hypot((off * down.conj()).imag, (off * across.conj()).imag) / abs(
            (across * down.conj()).imag
        )
        orders = _order(nodes).searchsorted(_order(beside))
        cells[(known.searchsorted(presses)[:, None] != orders) | np.isin(presses, known)[:, None]] = np.inf
        press, node = np.unravel_index(cells.argmin(), cells.shape)
        if not cells[press, node] < OFF_NODE:
            return dict(zip(known.tolist(), nodes.tolist(), strict=True))
        lattice[int(presses[press])] = complex(beside[node])


def _order(nodes: Array) -> Array:
    return np.asarray(nodes.imag * 1000 + nodes.real)


def _expected(nodes: Array, places: Array, others: Array) -> Array:
    """Return other nodes' places and steps across and down, each by a parabola through its nearest."""
    apart = nodes - others[:, None]
    x, y = apart.real, apart.imag
    terms = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=1)
    weighted = terms / abs(apart[:, None]) ** 4
    fitted = np.linalg.solve(weighted @ terms.transpose(0, 2, 1) + STIFFNESS, weighted @ places[:, None])
    return np.asarray(fitted[:, :3, 0].T)


def _placings(lattice: Lattice, shear: int, grid: Grid, camera: int) -> Iterator[list[Pair]]:
    """Yield each way to lay it on the grid. It is sheared if the target under its first one was unseen."""
    places = np.array([(node.real + shear * node.imag, node.imag) for node in lattice.values()], int)
    nodes = dict(zip(lattice, (places - places.min(axis=0)).tolist(), strict=True))
    spare = np.array([grid.columns, grid.rows]) - 1 - np.max(list(nodes.values()), axis=0)
    for left, top in itertools.product(
        *(range(min(n, 0) - STRAY_CELLS, max(n, 0) + STRAY_CELLS + 1) for n in spare)
    ):
        yield [
            (press, (row + top) * grid.columns + column + left, camera)
            for press, (column, row) in nodes.items()
            if 0 <= column + left < grid.columns and 0 <= row + top < grid.rows
        ]


def _in_order(pairs: list[Pair]) -> list[Pair]:
    """Return the most pairs in which later presses have later targets, and no press has two."""
    runs: list[list[Pair]] = []
    for each in sorted(pairs, key=lambda each: (each[0], -each[1], each[2])):
        length = bisect.bisect_left(runs, each[1:], key=lambda run: run[-1][1:])
        runs[length : length + 1] = [[*(runs[length - 1] if length else ()), each]]
    return runs[-1] if runs else []
