"""Colours and pens that all the pictures share. Colours are BGR."""

from pathlib import Path

import cv2
import numpy as np

from tracker.errors import InputError
from tracker.support.saving import check_replaceable
from tracker.types import Array, Size

Colour = tuple[int, int, int]

NIGHT, PANEL, INK, DIM = (26, 19, 15), (44, 33, 26), (244, 237, 232), (168, 150, 138)
GOOD, FAIR, BAD = (153, 211, 52), (36, 191, 251), (113, 113, 248)
TOUCHES = [(248, 189, 56), (153, 211, 52), (36, 191, 251), (182, 114, 244), (250, 139, 167), (60, 146, 251)]
FONT = cv2.FONT_HERSHEY_SIMPLEX
SUBPIXEL_BITS = 4


def canvas(size: Size, colour: Colour = NIGHT) -> Array:
    return np.tile(np.full((size[0], 3), colour, np.uint8), (size[1], 1, 1))  # whole rows copy far sooner


def circle(
    picture: Array, centre: complex, radius: float, colour: Colour, thickness: int = cv2.FILLED
) -> None:
    x, y, radius = (round(value * (1 << SUBPIXEL_BITS)) for value in (centre.real, centre.imag, radius))
    cv2.circle(picture, (x, y), radius, colour, thickness, cv2.LINE_AA, SUBPIXEL_BITS)


def line(picture: Array, points: Array, colour: Colour, thickness: int = 1, closed: bool = False) -> None:
    """Draw through these complex points."""
    pairs = (np.column_stack([points.real, points.imag]) * (1 << SUBPIXEL_BITS)).round().astype(np.int32)
    cv2.polylines(picture, [pairs], closed, colour, thickness, cv2.LINE_AA, SUBPIXEL_BITS)


def label(
    picture: Array, text: str, at: complex, height_px: float, colour: Colour = INK, centred: bool = True
) -> None:
    thickness = max(round(height_px / 14), 1)
    scale = height_px / cv2.getTextSize("0", FONT, 1, thickness)[0][1]
    width = cv2.getTextSize(text, FONT, scale, thickness)[0][0]
    origin = round(at.real - centred * width / 2), round(at.imag + height_px / 2)
    cv2.putText(picture, text, origin, FONT, scale, colour, thickness, cv2.LINE_AA)


def check_png(path: Path) -> None:
    if path.suffix.lower() != ".png":
        raise InputError(f"Cannot write the picture {path}. End its name in .png.")
    check_replaceable(path)


def png(picture: Array) -> bytes:
    return bytes(cv2.imencode(".png", picture, [cv2.IMWRITE_PNG_COMPRESSION, 6])[1])
