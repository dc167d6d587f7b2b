"""The tracker's state as the page wants it. Points are [x, y], from 0 to 1."""

import base64
from typing import Any

import cv2

from tracker.output.contract import Update
from tracker.runtime.guide.guide import Guide
from tracker.runtime.stills import Layer, Still
from tracker.types import Array

Answer = dict[str, Any]

LONGEST_PX = 560


def touches_answer(update: Update) -> list[Answer]:
    return [{"id": each.id, "x": each.x, "y": each.y} for each in update.touches if each.state != "up"]


def camera_answer(index: int, still: Still, layer: Layer) -> Answer:
    jpeg = cv2.imencode(".jpg", still.picture(layer, LONGEST_PX), [cv2.IMWRITE_JPEG_QUALITY, 75])[1]
    return {
        "index": index,
        "name": still.name,
        "picture": f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}",
        "spots": [{"outline": _points(still.upright(each)), "flaw": each.flaw} for each in still.outlines],
        "coverage": _points(still.view.coverage),
    }


def calibration_answer(guide: Guide | None) -> Answer | None:
    if not guide:
        return None
    answer: Answer = {"phase": guide.phase, "messages": guide.messages}
    if (target := guide.target) is not None:
        session = guide.session
        answer |= {"target": target, "targets": session.grid.shares(), "held": session.finder.held_share}
    elif result := guide.result:
        surface, answer["region"] = result.calibration.surface, guide.session.grid.region
        answer["errors"] = [
            {"x": x_mm / surface.width_mm, "y": y_mm / surface.height_mm, "mm": mm}
            for (x_mm, y_mm), mm in result.target_errors().items()
        ]
    return answer


def _points(points: Array) -> list[list[float]]:
    pairs: list[list[float]] = points.astype(complex).view(float).reshape(-1, 2).round(4).tolist()
    return pairs
