"""`snapshot`."""

import contextlib
import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from tracker.cli import options
from tracker.cli.running import check_calibration, until, with_progress
from tracker.cli.sources import make_loop, open_live, open_recorded
from tracker.runtime.settings import Flags
from tracker.support.files import refuse_overwriting, write_atomically
from tracker.tools.pictures.drawing import check_png, png
from tracker.tools.pictures.overview import Overview
from tracker.types import FrameSet

log = logging.getLogger(__name__)


def snapshot(
    videos: options.Videos = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The PNG to write.")] = Path("snapshot.png"),
    at: Annotated[float, options.number(0, 1e9, "Seconds to track before the picture is taken.")] = 2,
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
    flags = Flags(config, calibration, backend, device)
    frame_sets: Iterable[FrameSet]
    with contextlib.ExitStack() as stack:
        if videos:
            source, settings = open_recorded(videos, flags, fps)
            frame_sets, count = with_progress(source, round(at * source.fps), "Tracking"), source.cameras
        else:
            settings = flags.in_usual_places().load()
            frame_sets, count = stack.enter_context(open_live(settings.config)), len(settings.config.camera)
        loop = make_loop(settings, count)
        check_calibration(loop)
        overview = Overview(loop, scale)
        loop.take(until(at, frame_sets))
        write_atomically(out, png(overview.draw()))
    log.info("Wrote %s, at %.2f s.", out, loop.snapshot.update.t)
