"""The tracker's state as the page wants it. Points are [x, y], from 0 to 1."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import numpy as np

from tracker.calibration.exam_file import Certificate
from tracker.calibration.saver import error_text
from tracker.config import Surface
from tracker.output.contract import Update
from tracker.preview.for_pages import LONGEST_PX, pairs, shown
from tracker.preview.stills import Layer, Still
from tracker.runtime.installation import Installation
from tracker.setup.errand import Errand
from tracker.setup.exam.advice import duration
from tracker.setup.exam.certificate import headline, row_of
from tracker.setup.exam.examiner import Examiner
from tracker.setup.guide.guide import CHORD_S, CHORDS, Guide
from tracker.setup.steps import SetupSteps
from tracker.support.words import counted

Answer = dict[str, Any]


def touches_answer(update: Update) -> list[Answer]:
    return [
        {"id": each.id, "x": each.x, "y": each.y, "cameras": each.cameras}
        for each in update.touches
        if each.state != "up"
    ]


def things_answer(update: Update) -> Answer:
    return {
        kind: [each._asdict() for each in some or ()]
        for kind, some in update.things.lying()._asdict().items()
    }


def camera_answer(index: int, still: Still, layer: Layer) -> Answer:
    return shown(still.picture(layer, LONGEST_PX), still.outlines, still.upright) | {
        "index": index,
        "name": still.name,
        "coverage": pairs(still.view.coverage),
        "ignored": [still.upright.region(each) for each in still.settings.ignore],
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
        "hands_rest": installation.hands_rest,
        "can_undo_reset": steps.can_undo_reset,
        "certificate": _latest(steps.examiner.certificates),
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
    elif guide.phase == "done" and (result := guide.result) and result.errors_mm:
        answer["region"] = guide.session.plan.grid.region
        answer["errors"] = _errors(result.target_errors(), result.calibration.surface)
    return answer


def course_answer(steps: SetupSteps) -> Answer | None:
    if not (prompter := steps.prompter):
        return None
    exercise, dot = prompter.exercise, prompter.exercise.dot(prompter.shown_s)
    return {
        "step": "teach" if steps.teacher.prompter else "test",
        "share": prompter.share,
        "screen": prompter.screen.name,
        "pause": prompter.pause,
        "words": exercise.words,
        "dot": None if dot is None else [dot.real, dot.imag],
        "path": pairs(np.array(exercise.path)),
    }


def errand_answer(errand: Errand) -> Answer:
    return {"phase": errand.phase, "messages": errand.messages, "share": errand.share}


def exam_answer(examiner: Examiner) -> Answer:
    watch = f"Watched for {duration(examiner.watched_s)}: {counted(examiner.ghosts, 'touch')}."
    return errand_answer(examiner) | {"watch": watch}


def _latest(certificates: Sequence[Certificate]) -> Answer | None:
    if not certificates:
        return None
    last = certificates[-1]
    return last.model_dump(include={"advice", "doubts"}) | {
        "figures": [[*row_of(each), each.holds] for each in last.figures],
        "faults": [each.model_dump(include={"kind", "x", "y"}) for each in last.faults],
        "all": [[each.name, headline(each)] for each in reversed(certificates)],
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
