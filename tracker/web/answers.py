"""The tracker's state as the page wants it. Points are [x, y], from 0 to 1."""

import base64
from typing import Any

import cv2

from tracker.output.contract import Update
from tracker.preview.stills import Layer, Still
from tracker.setup.guide.guide import CHORD_S, CHORDS, Guide
from tracker.setup.meters import blur_mm, contrast, corners_to_mark, lamps, white_share
from tracker.setup.steps import SetupSteps
from tracker.types import Array
from tracker.web.questions import Meter

Answer = dict[str, Any]

LONGEST_PX = 560  # of a picture on the page: two fit side by side


def touches_answer(update: Update) -> list[Answer]:
    return [
        {"id": each.id, "x": each.x, "y": each.y, "cameras": each.cameras}
        for each in update.touches
        if each.state != "up"
    ]


def camera_answer(index: int, still: Still, layer: Layer, meter: Meter | None) -> Answer:
    jpeg = cv2.imencode(".jpg", still.picture(layer, LONGEST_PX), [cv2.IMWRITE_JPEG_QUALITY, 75])[1]
    answer = {
        "index": index,
        "name": still.name,
        "picture": f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}",
        "spots": [{"outline": _points(still.upright(each)), "flaw": each.flaw} for each in still.outlines],
        "coverage": _points(still.view.coverage),
        "ignored": [still.upright_region(each) for each in still.settings.ignore],
    }
    if meter == "focus":
        return answer | {"blur_mm": blur_mm(still), "corners_to_mark": corners_to_mark(still)}
    if meter == "light":
        return answer | {"contrast": contrast(still), "white": white_share(still)}
    if meter == "lamps":
        return answer | {
            "lamps": [still.upright_region(each) for each in lamps(still)],
            "white": white_share(still),
        }
    return answer


def steps_answer(steps: SetupSteps) -> Answer:
    installation, config = steps.installation, steps.installation.settings.config
    return {
        "polarity": config.detection.polarity,
        "finger_mm": config.detection.finger_mm,
        "cameras": [
            {"values": camera.controls, "ranges": dict(installation.ranges(index)), "fps": camera.fps}
            for index, camera in enumerate(config.camera)
        ],
        "finder": {"phase": steps.finder.phase, "message": steps.finder.message},
        "other_light": bool(installation.loop.snapshot.judgement.rig.in_other_light),
    }


def calibration_answer(guide: Guide) -> Answer:
    answer: Answer = {"phase": guide.phase, "messages": guide.messages}
    if guide.running:
        answer["screen"] = guide.screen and guide.screen.name
    if guide.phase == "touching":
        session, (fingers, seconds) = guide.session, guide.session.finder.chord
        answer |= {
            "target": session.target,
            "targets": session.plan.grid.shares(),
            "order": list(session.plan.order),
            "held": session.finder.held_share,
            "pause": guide.pause,
            "chord": {"does": CHORDS[fingers], "held": min(seconds / CHORD_S, 1)}
            if fingers in CHORDS
            else None,
        }
    elif (result := guide.result) and not result.faults:
        surface, answer["region"] = result.calibration.surface, guide.session.plan.grid.region
        answer["errors"] = [
            {"x": x_mm / surface.width_mm, "y": y_mm / surface.height_mm, "mm": mm}
            for (x_mm, y_mm), mm in result.target_errors().items()
        ]
    return answer


def _points(points: Array) -> list[list[float]]:
    pairs: list[list[float]] = points.astype(complex).view(float).reshape(-1, 2).round(4).tolist()
    return pairs
