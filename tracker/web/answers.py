"""The tracker's state as the page wants it. Points are [x, y], from 0 to 1."""

import base64
from collections.abc import Mapping
from datetime import datetime
from typing import Any

import cv2

from tracker.calibration.saver import error_text
from tracker.config import Surface
from tracker.output.contract import Update
from tracker.preview.stills import Layer, Still
from tracker.runtime.installation import Installation
from tracker.setup.guide.guide import CHORD_S, CHORDS, Guide
from tracker.setup.steps import SetupSteps
from tracker.setup.teach.teacher import Teacher
from tracker.types import Array

Answer = dict[str, Any]

LONGEST_PX = 560  # of a picture on the page: two fit side by side


def touches_answer(update: Update) -> list[Answer]:
    return [
        {"id": each.id, "x": each.x, "y": each.y, "cameras": each.cameras}
        for each in update.touches
        if each.state != "up"
    ]


def objects_answer(update: Update) -> list[Answer]:
    return [each._asdict() for each in update.objects or () if each.state != "up"]


def camera_answer(index: int, still: Still, layer: Layer) -> Answer:
    jpeg = cv2.imencode(".jpg", still.picture(layer, LONGEST_PX), [cv2.IMWRITE_JPEG_QUALITY, 75])[1]
    return {
        "index": index,
        "name": still.name,
        "picture": f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}",
        "spots": [
            {"outline": _points(still.upright(each)), "down": bool(each.id), "label": each.label}
            for each in still.outlines
        ],
        "coverage": _points(still.view.coverage),
        "ignored": [still.upright_region(each) for each in still.settings.ignore],
    }


def steps_answer(steps: SetupSteps) -> Answer:
    installation, config, finder = steps.installation, steps.installation.settings.config, steps.finder
    return {
        "polarity": config.detection.polarity,
        "finger_mm": config.detection.finger_mm,
        "cameras": [
            {"values": camera.controls, "ranges": dict(installation.ranges(index)), "fps": camera.fps}
            for index, camera in enumerate(config.camera)
        ],
        "finder": {"phase": finder.phase, "message": "" if finder.is_outdated else finder.message},
        "in_use": _in_use(installation),
        "simulated": installation.is_simulated,
        "other_light": bool(installation.loop.snapshot.judgement.rig.in_other_light),
    }


def calibration_answer(guide: Guide) -> Answer:
    if guide.is_outdated:
        return {"phase": "idle", "messages": []}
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
    elif guide.phase == "done" and (result := guide.result):
        answer["region"] = guide.session.plan.grid.region
        answer["errors"] = _errors(result.target_errors(), result.calibration.surface)
    return answer


def teaching_answer(teacher: Teacher) -> Answer:
    answer: Answer = {"phase": teacher.phase, "messages": teacher.messages, "share": teacher.share}
    if teacher.phase != "showing":
        return answer
    course, number, shown_s = teacher.course, teacher.number, teacher.shown_s
    dot = course[number].dot(shown_s)
    return answer | {
        "share": (sum(each.seconds for each in course[:number]) + shown_s)
        / sum(each.seconds for each in course),
        "screen": teacher.screen.name,
        "pause": teacher.pause,
        "words": course[number].words,
        "dot": None if dot is None else [dot.real, dot.imag],
    }


def _in_use(installation: Installation) -> Answer | None:
    """Describe the calibration, whichever pass or run it came from."""
    if not (calibration := (settings := installation.settings).calibration):
        return None
    samples = [sample for camera in calibration.cameras for sample in camera.samples]
    best_mm = {each.target_mm: each.error_mm for each in sorted(samples, key=lambda each: -each.error_mm)}
    made = installation.calibrated_at
    lines = [
        f"In use: the calibration{f' of {datetime.fromtimestamp(made):%Y-%m-%d %H:%M}' if made else ''}."
    ]
    lines += [
        error_text(settings.config.camera_name(index), [each.error_mm for each in camera.samples])
        for index, camera in enumerate(calibration.cameras)
        if camera.samples
    ]
    return {"text": " ".join(lines), "errors": _errors(best_mm, calibration.surface)}


def _errors(errors_mm: Mapping[tuple[float, float], float], surface: Surface) -> list[Answer]:
    return [
        {"x": x_mm / surface.width_mm, "y": y_mm / surface.height_mm, "mm": mm}
        for (x_mm, y_mm), mm in errors_mm.items()
    ]


def _points(points: Array) -> list[list[float]]:
    pairs: list[list[float]] = points.astype(complex).view(float).reshape(-1, 2).round(4).tolist()
    return pairs
