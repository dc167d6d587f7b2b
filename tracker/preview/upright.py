"""Turning a camera's picture so that it lies as the surface does."""

import itertools

import cv2
import numpy as np

from tracker.config import Camera, Region
from tracker.geometry.view import View
from tracker.types import Array

MIDDLE = 0.5 + 0.5j


class Upright:
    """By the config's flip and clockwise turns, if it has any."""

    def __init__(self, settings: Camera, view: View) -> None:
        self._size, given = view.size, (settings.flip, settings.rotation // 90)
        self._flip, self.turns = given if any(given) else _as_the_surface(view)

    def picture(self, picture: Array, longest_px: int, shape: tuple[int, ...]) -> Array:
        """`shape` is the whole frame's."""
        size = [max(round(side * longest_px / max(shape)), 1) for side in shape[::-1]]
        picture = cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)
        return np.ascontiguousarray(np.rot90(picture[:, ::-1] if self._flip else picture, -self.turns))

    def points(self, working_px: Array) -> Array:
        """Return complex points from 0 to 1 in the upright picture."""
        points = (working_px.real + 0.5) / self._size[0] + 1j * (working_px.imag + 0.5) / self._size[1]
        return _turned(points - MIDDLE, self._flip, self.turns) + MIDDLE

    def region(self, region: Region) -> Region:
        return _turned_region(region, self._flip, self.turns)

    def sensor_region(self, upright: Region) -> Region:
        """Return it as `ignore` has it. A flip and a turn are their own inverse."""
        return _turned_region(upright, self._flip, self.turns if self._flip else -self.turns)


def _as_the_surface(view: View) -> tuple[bool, int]:
    steps = np.array([1, 1j])
    points = complex(*view.mount.mapping.size) / 2 + np.append(steps, 0)
    x_mm, y_mm = view.mount.mapping.to_mm(points.real, points.imag)
    steps_mm = (x_mm + 1j * y_mm)[:2] - complex(x_mm[2], y_mm[2])
    ways = itertools.product((False, True), range(4))
    return max(ways, key=lambda way: float(np.vdot(_turned(steps, *way), steps_mm).real))


def _turned(points: Array, flip: bool, turns: int) -> Array:
    return np.asarray((-points.conj() if flip else points) * 1j**turns)


def _turned_region(region: Region, flip: bool, turns: int) -> Region:
    corners = _turned(np.array(region, float).view(complex) - MIDDLE, flip, turns % 4) + MIDDLE
    (left, right), (top, bottom) = np.sort([corners.real, corners.imag]).round(4).clip(0, 1).tolist()
    return left, top, right, bottom
