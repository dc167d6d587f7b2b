"""Changing a lesson's file: adding a take, taking the last away, and fitting it again after an upgrade."""

import io
import itertools
import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tracker.calibration.lesson_file import (
    HEADER,
    MOST_BYTES,
    MOST_TAKES,
    WEIGHTS,
    Header,
    Lesson,
    Note,
    load_lesson,
    opened,
    take_name,
)
from tracker.detect.scorer import trained_scorer
from tracker.errors import InputError, RunError
from tracker.settings import Settings
from tracker.support.archives import pack
from tracker.support.contents import Contents
from tracker.support.saving import check_replaceable, refuse_other_contents, save
from tracker.support.writing import make_parent
from tracker.teaching.learner import Progress, learn, relearn
from tracker.teaching.staleness import looks_of
from tracker.teaching.study import Study, read, study
from tracker.teaching.take import Take, load_take
from tracker.teaching.words import comparison, outcome_lines
from tracker.version import version

log = logging.getLogger(__name__)

FINGER_KEYS = "polarity", "finger_mm"


class Change(NamedTuple):
    """The lesson as it is now, and what to tell the user."""

    lesson: Lesson | None
    lines: list[str]


def as_stored(settings: Settings, path: Path) -> Settings:
    """Another command may have taught, or undone, since these were loaded."""
    if os.access(path, os.F_OK):
        refuse_other_contents(path, Contents.LESSON)
        return replace(settings, lesson=load_lesson(path))
    return settings if settings.lesson and settings.lesson.path.exists() else replace(settings, lesson=None)


def check_room(settings: Settings, path: Path) -> None:
    """Fail before anybody shows their hands."""
    make_parent(path)
    check_replaceable(path, Contents.LESSON)
    if settings.lesson and len(settings.lesson.takes) >= MOST_TAKES:
        raise InputError(f"A lesson holds {MOST_TAKES} takes, and {path} is full. Undo one, or start afresh.")


def add_take(take: Take, settings: Settings, path: Path, progress: Progress, afresh: bool = False) -> Change:
    """Write the table's lesson, if it has one, with this take after its others."""
    would_replace = afresh and os.access(path, os.F_OK)
    settings = replace(settings, lesson=None) if afresh else as_stored(settings, path)
    check_room(settings, path)
    settings = refreshed(settings)
    new = study(take, [key for key in FINGER_KEYS if settings.is_left_open(key)])
    detection, notes = new.take.settings.config.detection, settings.lesson.takes if settings.lesson else ()
    if settings.rig().taught and detection.polarity != settings.config.detection.polarity:
        raise InputError(
            f"These fingers are {detection.polarity}, and those of {path} are not. "
            "Give another table a lesson of its own. If this one has changed, start afresh."
        )
    earlier = _studies(settings.lesson, detection.polarity, detection.finger_mm) if settings.lesson else []
    old_rig = replace(take.settings.rig(), taught=settings.rig().taught)
    scorer, before, after = learn(new, earlier, old_rig, lambda share: progress(0.1 + 0.9 * share))
    if would_replace and not scorer:
        raise RunError(f"This take does worse than no lesson, so {path} stays. {comparison(before, after)}")
    note = Note(
        made=datetime.now().astimezone().replace(microsecond=0),
        surface=take.settings.rig().config.surface,
        polarity=detection.polarity,
        finger_mm=detection.finger_mm,
        cameras=looks_of(new, settings.config),
        before=before,
        after=after,
        is_used=scorer is not None,
        base=trained_scorer().checksum,
    )
    files = _files_of(settings.lesson, len(notes)) if settings.lesson else {}
    own = itertools.chain(new.take.files(), [(WEIGHTS, scorer.to_bytes())] if scorer else [])
    _write(path, (*notes, note), files | {f"{take_name(len(notes))}/{name}": data for name, data in own})
    return Change(load_lesson(path), outcome_lines(note, new))


def undo(lesson: Lesson, progress: Progress = lambda share: None) -> Change:
    """The file as it was is kept beside it."""
    _refuse_if_changed(lesson)
    if not (notes := lesson.takes[:-1]):
        save(lesson.path, None, Contents.LESSON)
        return Change(None, ["The lesson's only take is undone, so the table is untaught."])
    _write(lesson.path, notes, _files_of(lesson, len(notes)))
    return Change(load_lesson(lesson.path), ["The lesson's last take is undone."])


def refreshed(settings: Settings, progress: Progress = lambda share: None) -> Settings:
    """Return them with weights that suit this twintouch. No file is changed."""
    if not (settings.must_relearn and (lesson := settings.lesson) and (note := lesson.in_use)):
        return settings
    log.info("%s was learnt by another twintouch, so it is learnt again from its pictures.", lesson.path)
    scorer = relearn(_studies(lesson, note.polarity, note.finger_mm), progress)
    renewed = note.model_copy(update={"base": trained_scorer().checksum})
    notes = tuple(renewed if each is note else each for each in lesson.takes)
    return replace(settings, lesson=Lesson(lesson.path, notes, scorer.to_bytes()))


def renew(settings: Settings, progress: Progress) -> Change:
    """Fit the lesson again, and store that if its file may be written."""
    lesson, lines = refreshed(settings, progress).lesson, ["The lesson is learnt again, and in use."]
    try:
        if lesson:
            _refuse_if_changed(lesson)
            _write(lesson.path, lesson.takes, _files_of(lesson, len(lesson.takes)))
    except InputError as error:
        lines.append(f"That is needed at each start, since it cannot be stored. {error}")
    return Change(lesson, lines)


def _refuse_if_changed(lesson: Lesson) -> None:
    stored, known = ([take.after for take in each.takes] for each in (load_lesson(lesson.path), lesson))
    if stored != known:
        raise InputError(f"Another command has changed {lesson.path} since it was loaded. Reload first.")


def _studies(lesson: Lesson, polarity: str, finger_mm: float) -> list[Study]:
    with opened(lesson.path) as (_, folder):
        helpful = [n for n, each in enumerate(lesson.takes) if each.is_used and each.polarity == polarity]
        return [read(load_take(folder / take_name(n)).seen_with(finger_mm=finger_mm)) for n in helpful]


def _files_of(lesson: Lesson, takes: int) -> dict[str, bytes]:
    """Return those of its first takes, with the weights that it has now."""
    with opened(lesson.path) as (_, folder):
        paths = [each for n in range(takes) for each in sorted((folder / take_name(n)).rglob("*.*"))]
        files = {each.relative_to(folder).as_posix(): each.read_bytes() for each in paths}
    in_use = [n for n, each in enumerate(lesson.takes[:takes]) if each is lesson.in_use]
    return files | {f"{take_name(n)}/{WEIGHTS}": lesson.weights for n in in_use}


def _write(path: Path, notes: Sequence[Note], files: dict[str, bytes]) -> None:
    if sum(map(len, files.values())) > MOST_BYTES - 1e7:
        raise InputError(f"A lesson may have {MOST_BYTES // 10**6} MB. Teach less, or start afresh.")
    header = Header(twintouch=version(), takes=tuple(notes)).model_dump_json(indent=1).encode()
    save(path, pack({HEADER: header, **files}.items(), io.BytesIO()).read(), Contents.LESSON)
