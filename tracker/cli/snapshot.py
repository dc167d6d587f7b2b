"""`snapshot`."""

import contextlib
import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from tracker.cli import options
from tracker.cli.running import check_calibration, until, with_progress
from tracker.cli.sources import make_rig, open_live, open_recorded
from tracker.config import Output
from tracker.files import refuse_overwriting, write_atomically
from tracker.loop import Loop
from tracker.output.outputs import Outputs
from tracker.pictures.drawing import check_png, png
from tracker.pictures.overview import Overview
from tracker.settings import Flags
from tracker.types import Shot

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
    shots: Iterable[Shot]
    with contextlib.ExitStack() as stack:
        if videos:
            source, settings = open_recorded(videos, flags, fps)
            shots, count = with_progress(source, round(at * source.fps), "Tracking"), source.cameras
        else:
            settings = flags.in_usual_places().load()
            shots, count = stack.enter_context(open_live(settings.config)), len(settings.config.camera)
        loop = Loop(make_rig(settings, count), Outputs(Output()))
        check_calibration(loop)
        overview = Overview(loop, scale)
        loop.take(until(at, shots))
        write_atomically(out, png(overview.draw()))
    log.info("Wrote %s, at %.2f s.", out, loop.latest.t)
