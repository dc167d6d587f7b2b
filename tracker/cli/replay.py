"""`replay`."""

import contextlib
import logging
from pathlib import Path
from typing import Annotated

import typer

from tracker.capture.replay import paced
from tracker.cli import options
from tracker.cli.running import check_calibration, page_at, stop_on_signals, with_progress
from tracker.cli.sources import make_rig, open_recorded
from tracker.files import refuse_overwriting
from tracker.health import closing_lines
from tracker.loop import Loop
from tracker.output.outputs import Outputs, files_written, needs_pace
from tracker.pictures.overview import annotating
from tracker.settings import Flags

log = logging.getLogger(__name__)


def replay(
    videos: Annotated[
        list[Path],
        typer.Argument(metavar="VIDEO...", help="A video or image folder for each camera, or one recording."),
    ],
    config: options.Config = None,
    calibration: options.Calibration = None,
    output: options.Outputs = None,
    realtime: Annotated[bool, options.flag("--realtime", "Keep the recording's pace.")] = False,
    fps: options.Fps = None,
    web: options.Web = None,
    annotate: options.Annotate = None,
    scale: options.Scale = 1,
    backend: options.Backend = None,
    device: options.Device = None,
) -> None:
    """Track recorded cameras. With no output and nothing to show, it prints JSON Lines."""
    source, settings = open_recorded(videos, Flags(config, calibration, backend, device, output or None), fps)
    specs = settings.config.output.targets or ([] if web or annotate else ["jsonl:-"])
    refuse_overwriting([annotate, *files_written(specs)], [*videos, config, calibration])
    at_pace = realtime or bool(web) or needs_pace(specs)
    rig = make_rig(settings, source.cameras)
    with contextlib.ExitStack() as stack:
        outputs = stack.enter_context(Outputs(settings.config.with_targets(specs).output, paced=at_pace))
        loop = Loop(rig, outputs)
        check_calibration(loop)
        stack.enter_context(annotating(loop, annotate, source.fps, scale))
        stack.enter_context(page_at(web, loop))
        stop_on_signals(loop)
        outputs.wait_until_ready()
        shots = source if "jsonl:-" in specs else with_progress(source, source.length, "Replaying")
        loop.run(paced(shots) if at_pace else shots)
    log.info("%s", "\n".join(closing_lines(loop)))
