"""A camera's picture and outlines, as a page takes them. Points are [x, y], from 0 to 1."""

import base64
from collections.abc import Iterable
from typing import Any

import cv2

from tracker.preview.outlines import Outline
from tracker.preview.upright import Upright
from tracker.types import Array

LONGEST_PX = 560  # two fit side by side


def shown(picture: Array, outlines: Iterable[Outline], upright: Upright) -> dict[str, Any]:
    """The picture is upright already."""
    jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 75])[1]
    return {
        "picture": f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}",
        "spots": [
            {
                "outline": pairs(upright.points(each.points_px)),
                "down": bool(each.id),
                "label": each.label,
                "place_mm": [round(each.place_mm.real, 1), round(each.place_mm.imag, 1)],
            }
            for each in outlines
        ],
    }


def pairs(points: Array) -> list[list[float]]:
    found: list[list[float]] = points.astype(complex).view(float).reshape(-1, 2).round(4).tolist()
    return found
