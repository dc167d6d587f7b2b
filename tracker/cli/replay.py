"""`replay`."""

import contextlib
import logging
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from tracker.capture.replay import paced
from tracker.cli import options
from tracker.cli.output_option import Targets
from tracker.cli.running import check_calibration, page_at, stop_on_signals, with_progress
from tracker.cli.sources import lesson_beside, make_loop, open_recorded, surface_of, unpacking
from tracker.daemon.control import outputs_in_use
from tracker.flags import Flags
from tracker.output.kinds import files_written, needs_pace
from tracker.output.outputs import Outputs
from tracker.runtime.health import closing_lines
from tracker.runtime.installation import Installation
from tracker.support.claims import is_claimed
from tracker.support.saving import refuse_overwriting
from tracker.tools.pictures.overview import annotating

log = logging.getLogger(__name__)


def replay(
    videos: options.Recorded,
    config: options.Config = None,
    calibration: options.Calibration = None,
    output: Targets = None,
    realtime: Annotated[bool, typer.Option("--realtime", help="Keep the recording's pace.")] = False,
    fps: options.Fps = None,
    web: options.Web = None,
    annotate: options.Annotate = None,
    scale: options.Scale = 1,
    backend: options.Backend = None,
    device: options.Device = None,
    surface: options.Surface = None,
) -> None:
    """Track recorded cameras. With no output and nothing to show, it prints JSON Lines."""
    with contextlib.ExitStack() as stack:
        played = stack.enter_context(unpacking(videos))
        flags = Flags(config, calibration, backend, device, output or None)
        flags = replace(flags, lesson=lesson_beside(videos, calibration), surface=surface_of(surface))
        source, settings = open_recorded(played, flags, fps)
        specs = output or _free_outputs(settings.config.output.targets, config)
        specs = specs or ([] if web or annotate else ["jsonl:-"])
        refuse_overwriting([annotate, *files_written(specs)], [*videos, config, calibration])
        at_pace = realtime or bool(web) or needs_pace(specs)
        outputs = stack.enter_context(Outputs(settings.config.with_targets(specs), paced=at_pace))
        loop = make_loop(settings, source.cameras, outputs, source.checkpoint)
        check_calibration(loop)
        stack.enter_context(annotating(loop, annotate, source.fps, scale))
        stack.enter_context(page_at(web, Installation(loop, None)))
        stop_on_signals(loop)
        outputs.wait_until_ready()
        frame_sets = source if "jsonl:-" in specs else with_progress(source, source.length, "Replaying")
        loop.run(paced(frame_sets) if at_pace else frame_sets)
    log.info("%s", "\n".join(closing_lines(loop)))


def _free_outputs(specs: list[str], config: Path | None) -> list[str]:
    """Recorded clicks must not reach a table that is in use."""
    if not (specs and config):
        return specs
    taken = set(specs) if is_claimed(config) else outputs_in_use().intersection(specs)
    if taken:
        log.info("A running daemon has %s, so nothing is sent there.", " and ".join(sorted(taken)))
    return [spec for spec in specs if spec not in taken]
