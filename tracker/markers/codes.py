"""Reading the cells of a black square whose place is roughly known.

The levels are fitted by a free value for each cell, behind a blur. What is left over moves the square into
its place. So no threshold is involved, and a slope of light, a faint print or a thin rim does no harm.
"""

import cmath
import functools
import itertools
import math
from typing import NamedTuple

import numpy as np
import scipy

from tracker.markers.family import Family
from tracker.markers.patches import Look, square_mm
from tracker.markers.prints import Pose
from tracker.markers.template import slope_remover
from tracker.types import Array

PER_CELL = 3  # samples, each way
BLURS = 0.2, 0.3, 0.42  # in cells
THIN = 0.25  # a rim, in cells too
ROUNDS, SETTLED, FARTHEST = 6, 0.06, 0.4  # the steps are in cells
# These are shares of the contrast, and were chosen on the simulated tags of `training/tags.py`.
MARGIN = 0.08  # by which a cell must lie on its side of the middle
HOPELESS = 0.36  # the misfit of what is not worth a second round
RIM = 0.4  # on each side. With less, any light spot could be a code
UNLIKELY = 3e-5  # a code is long if chance would hit one less often
FAINTEST_GREY = 2.5
SPOT = 16  # sides of cells round its white. With no rim and no more, it is a fingertip or two


class Limits(NamedTuple):
    """What is not a tag is farther from the fit."""

    misfit: float  # of the samples
    spread: float  # of the cells, from black and white


LONG, SHORT, BARE = Limits(0.36, 0.42), Limits(0.24, 0.24), Limits(0.15, 0.09)  # BARE is short, with no rim


class Reading(NamedTuple):
    """One tag, as one picture shows it."""

    marker: int
    is_mirrored: bool  # it shows as a tag that lies face up would
    pose: Pose
    size_mm: float
    rim: float  # the level just outside its black square, from ink at 0 to paper at 1


class Fit(NamedTuple):
    """A square whose cells have been measured, and not yet read."""

    values: Array  # of the columns of its basis
    misfit: float
    centre_mm: complex
    side_mm: complex
    is_settled: bool


class Reader:
    """Reads the tags of one family."""

    def __init__(self, family: Family) -> None:
        self.family, inner = family, family.cells - 2
        self._side = PER_CELL * (family.cells + 1)
        self._places = square_mm(self._side, 1 / PER_CELL / family.cells)  # in sides of the black square
        self._bases = np.array([_basis(family.cells, each) for each in BLURS])
        self._slope = np.asarray(
            np.gradient(np.eye(self._side, dtype="f"), 1 / PER_CELL / family.cells, axis=0)
        )
        self._solvers = np.linalg.pinv(self._bases)
        codes = np.array([family.pattern(each)[1:-1, 1:-1] for each in range(family.count)], np.float32)
        ways = [np.rot90(hand, turns, (1, 2)) for hand in (codes, codes[..., ::-1]) for turns in range(4)]
        self._codes = np.reshape(ways, (2, 4 * family.count, inner**2))
        self._level = slope_remover(inner)
        flat = self._codes @ self._level
        self._unit_codes = flat / np.linalg.norm(flat, axis=2, keepdims=True)

    def read(self, look: Look, pose: Pose, size_mm: float, hands: list[bool]) -> list[Reading]:
        """Return a reading for each of these hands that has one."""
        cells, centre_mm, side_mm = self.family.cells, pose.centre_mm, pose.axis * size_mm
        for number in range(ROUNDS):
            levels = look(centre_mm + side_mm * self._places).astype(np.float32).ravel()
            values = self._solvers @ levels
            misses = levels - (self._bases @ values[..., None])[..., 0]
            misfits = np.sqrt(np.mean(misses**2, axis=1))
            blur = int(misfits.argmin())
            black, white = np.sort(values[blur, : len(self._level)])[[2, -3]].tolist()
            if max(misfits[blur] / HOPELESS, -1.5 * black, FAINTEST_GREY) > white:
                return []
            shift, growth = self._step(levels, misses[blur], blur)
            step = cells * (abs(shift) + abs(growth) / 2)
            taken = FARTHEST / max(step, FARTHEST) / (1 + number // 3)  # one that has not settled is swinging
            centre_mm, side_mm = centre_mm + side_mm * shift * taken, side_mm * cmath.exp(growth * taken)
            if step < SETTLED:
                break
        fit = Fit(values[blur], float(misfits[blur]), centre_mm, side_mm, step < 1.5 * SETTLED)
        return [each for hand in hands if (each := self._decoded(fit, hand))]

    def _step(self, levels: Array, misses: Array, blur: int) -> tuple[complex, complex]:
        """Return the shift, in sides, and the log of the growth and turn."""
        basis, model = self._bases[blur], levels - misses
        picture = model.reshape(self._side, -1)
        down, back = self._slope @ picture, picture @ self._slope.T
        fall = (back - 1j * down).ravel()
        outwards = fall.conj() * self._places.ravel()
        ways = np.array([fall.real, fall.imag, outwards.real, -outwards.imag], np.float32).T
        ways -= basis @ (self._solvers[blur] @ ways)  # what other cells would explain as well says nothing
        x, y, growth, turn = np.linalg.solve(ways.T @ ways + np.eye(4), ways.T @ misses).tolist()
        return complex(x, y), complex(growth, turn)

    def _decoded(self, fit: Fit, is_mirrored: bool) -> Reading | None:
        values, misfit, centre_mm, side_mm, is_settled = fit
        codes, inner = self._codes[int(is_mirrored)], values[: len(self._level)]
        beyond = values[len(inner) :]
        likeness = self._unit_codes[int(is_mirrored)] @ inner
        code = codes[best := int(np.argmax(likeness))]
        flat = self._level @ code
        if (contrast := float(flat @ inner / (flat @ flat))) < FAINTEST_GREY:
            return None
        misses = (self._level @ inner / contrast - flat) * (1 - 2 * code)  # towards the other colour
        doubtful, rims = np.count_nonzero(misses > 0.5 - MARGIN), (beyond[:4] + beyond[4] / 2) / contrast
        chance = len(codes) * sum(math.comb(len(code), each) for each in range(doubtful + 1)) / 2 ** len(code)
        most = LONG if chance < UNLIKELY else None if not is_settled else SHORT if rims.min() > RIM else BARE
        if not most or doubtful > self.family.tolerance or misfit > most.misfit * contrast:
            return None
        if (
            max(misses.std(), abs(inner[code == 0].mean()) / contrast) > most.spread
        ):  # black is as the border is
            return None
        if most is BARE and _outline(code) <= SPOT:
            return None
        turns, marker = divmod(best, self.family.count)
        pose = Pose(centre_mm, side_mm / abs(side_mm) * 1j**turns)
        return Reading(marker, is_mirrored, pose, abs(side_mm), float(np.clip(rims.mean(), 0, 3)))


@functools.lru_cache(8)
def reader_for(family: str) -> Reader:
    return Reader(Family(family))


def _outline(code: Array) -> int:
    cells = np.pad(code.reshape(math.isqrt(len(code)), -1), 1)
    return int(sum(abs(np.diff(cells, axis=each)).sum() for each in (0, 1)))


def _basis(cells: int, blur: float) -> Array:
    """The columns are the code's cells, what lies beyond each side, a thin rim, and the border's light."""
    steps = (np.arange(PER_CELL * (cells + 1)) + 0.5) / PER_CELL - 0.5
    beyond = scipy.special.ndtr((steps - np.arange(cells + 1)[:, None]) / blur)  # each edge between two cells
    inner, within, flat = -np.diff(beyond, axis=0)[1:-1], beyond[0] - beyond[-1], np.ones(len(steps))
    outer, slope = (1 - beyond[0], beyond[-1]), steps / cells - 0.5
    pairs = [
        *itertools.product(inner, inner),
        *((each, flat) for each in outer),
        *((within, each) for each in outer),
        *((flat, flat), (slope, flat), (flat, slope)),
    ]
    columns = [np.outer(down, across).ravel() for down, across in pairs]
    wider = scipy.special.ndtr((steps + THIN) / blur) - scipy.special.ndtr((steps - cells - THIN) / blur)
    columns.insert(-3, (np.outer(wider, wider) - np.outer(within, within)).ravel())
    return np.array(columns, np.float32).T
