"""`teach`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from tracker.calibration.lesson_file import Lesson, lesson_path, load_lesson
from tracker.capture.recording import is_recording
from tracker.cli import options
from tracker.cli.running import progress_bar, with_progress
from tracker.cli.sources import lesson_beside, open_recorded, surface_of, unpacking
from tracker.errors import InputError
from tracker.flags import Flags
from tracker.settings import CALIBRATION, lesson_place
from tracker.support.saving import refuse_overwriting
from tracker.teaching import lessons, prompts
from tracker.teaching.take import film


def teach(
    videos: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="VIDEO...", help="A video or image folder for each camera; or a recording or report."
        ),
    ] = None,
    fingers: options.Fingers = None,
    config: options.Config = None,
    calibration: options.Calibration = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The lesson; else the config's, or beside the calibration or the video."
        ),
    ] = None,
    afresh: Annotated[
        bool, typer.Option("--afresh", help="Set the lesson aside, and do not add to it.")
    ] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take the lesson's last take away.")] = False,
    fps: options.Fps = None,
    surface: options.Surface = None,
) -> None:
    """Fit the tracker to real hands on this table."""
    flags = Flags(config, calibration, taught=False, surface=surface_of(surface))
    usual = lesson_place(replace(flags, need="unused").load().written, calibration)
    if not (path := out or (usual := usual or lesson_beside(videos or (), calibration))):
        raise InputError("Say where the lesson is: give --out, or the --calibration that it belongs to.")
    if undo:
        if videos or fingers or afresh:
            raise InputError("--undo takes no recording. Give it only the lesson's place.")
        print(*lessons.undo(load_lesson(path)).lines)
        return
    if not videos:
        raise InputError("Name a recording of hands. The set-up page teaches from the live cameras.")
    refuse_overwriting([path], [*videos, config, calibration])
    with unpacking(videos) as played:
        asked = _prompts(fingers, played[0])
        source, settings = open_recorded(played, flags, fps)
        if not afresh:
            settings = lessons.as_stored(replace(settings, lesson=_own_lesson(played[0], calibration)), path)
        lessons.check_room(settings, path)
        settings.rig(source.cameras)
        take = film(with_progress(source, source.length, "Reading"), settings, asked)
        with progress_bar("Learning") as progress:
            outcome = lessons.add_take(take, settings, path, progress, afresh)
    print(*outcome.lines, f"Wrote {path}.", sep="\n")
    if path != usual:
        print(f"To use it, give [detection] the key lesson, with the path {path.absolute()}.")


def _own_lesson(source: Path, calibration: Path | None) -> Lesson | None:
    """A taught table's recording brings its lesson, and a new one goes on from that."""
    path = lesson_path(source / CALIBRATION)
    return load_lesson(path) if not calibration and os.access(path, os.F_OK) else None


def _prompts(fingers: list[str] | None, source: Path) -> list[prompts.Prompt]:
    if fingers:
        return prompts.told(fingers)
    if is_recording(source) and (source / prompts.NAME).exists():
        return prompts.prompts_of(source)
    raise InputError("Say how many fingers are down when, such as --fingers 0-2.4:0 --fingers 4.3-24.5:10.")
