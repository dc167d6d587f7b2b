"""`snapshot`."""

import contextlib
import logging
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from tracker.cli import options
from tracker.cli.running import check_calibration, until, with_progress
from tracker.cli.sources import make_loop, open_live, open_recorded
from tracker.flags import Flags
from tracker.output.contract import Update
from tracker.runtime.loop import Loop
from tracker.support.logs import EVERY_TIME
from tracker.support.saving import refuse_overwriting, save
from tracker.tools.pictures.drawing import check_png, png
from tracker.tools.pictures.overview import Overview
from tracker.types import FrameSet

log = logging.getLogger(__name__)

LEARNING_S = 1  # for the background's first frames, at any usable rate


def snapshot(
    videos: options.Videos = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The PNG to write.")] = Path("snapshot.png"),
    at: Annotated[
        float | None, options.number(0, 1e9, "Seconds until the picture: 2 in a video, and 5 live.")
    ] = None,
    scale: options.Scale = 1,
    config: options.Config = None,
    calibration: options.Calibration = None,
    fps: options.Fps = None,
    backend: options.Backend = None,
    device: options.Device = None,
) -> None:
    """Draw the cameras, their masks and the joined surface at one moment."""
    check_png(out)
    refuse_overwriting([out], [*(videos or ()), config, calibration])
    at = (2 if videos else 5) if at is None else at
    flags = Flags(config, calibration, backend, device)
    frame_sets: Iterable[FrameSet]
    with contextlib.ExitStack() as stack:
        if videos:
            source, settings = open_recorded(videos, flags, fps)
            frame_sets = with_progress(source, round(at * source.fps), "Tracking")
            loop = make_loop(settings, source.cameras, start=source.checkpoint)
        else:
            settings = flags.in_usual_places().load()
            frame_sets = stack.enter_context(open_live(settings.config))
            loop = make_loop(settings, len(settings.config.camera))
        check_calibration(loop)
        overview = Overview(loop, scale)
        if not videos and at > LEARNING_S:
            _cue(loop, at)
        loop.take(until(at, frame_sets))
        save(out, png(overview.draw()))
    log.info("Wrote %s, at %.2f s.", out, loop.snapshot.update.t)


def _cue(loop: Loop, at: float) -> None:
    log.info("Keep the surface clear.")
    said = math.inf

    def count_down(_: FrameSet, update: Update) -> None:
        nonlocal said
        if (
            update.t >= LEARNING_S
            and 0 < (left := math.ceil(at - update.t)) < said
            and (left <= 5 or said > at)
        ):
            log.info("Touch now, and hold. The picture is taken in %d s.", said := left, extra=EVERY_TIME)

    loop.subscribe(count_down)
