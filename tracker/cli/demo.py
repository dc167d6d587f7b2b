"""`demo`."""

import contextlib
import logging
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from tracker.calibration.keeping import Keeper
from tracker.calibration.targets import Grid
from tracker.capture.replay import paced
from tracker.cli import options
from tracker.cli.guidance import Terminal
from tracker.cli.running import page_at, stop_on_signals, until, with_progress
from tracker.detect.binarize.devices import choose_backend
from tracker.output.kinds import needs_pace
from tracker.output.outputs import Outputs
from tracker.runtime.guide.guide import Guide
from tracker.runtime.guide.session import calibrate_recorded
from tracker.runtime.loop import Loop
from tracker.runtime.settings import Flags
from tracker.support.files import make_empty_folder
from tracker.support.meters import describe
from tracker.tools.pictures.overview import annotating
from tracker.tools.pictures.targets import errors_png
from tracker.tools.simulator.performance import Performance, calibration_table, save_samples
from tracker.types import FrameSet

log = logging.getLogger(__name__)


def demo(
    output: options.Outputs = None,
    save: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Leave recordings here, for `calibrate` and `replay`.")
    ] = None,
    web: options.Web = None,
    seconds: options.Seconds = None,
    annotate: options.Annotate = None,
    scale: options.Scale = 1,
    backend: options.Backend = None,
    device: options.Device = None,
) -> None:
    """Calibrate and track a simulated two-camera table. With --web it plays until stopped."""
    config = Flags(backend=backend, device=device, outputs=output or ["mock"]).load().config
    if save:
        make_empty_folder(save)
    chosen, table = choose_backend(config.detection), calibration_table()
    at_pace = bool(web) or needs_pace(config.output.targets)
    with contextlib.ExitStack() as stack:
        outputs = stack.enter_context(Outputs(config, paced=at_pace))
        loop = Loop(config, None, chosen, outputs)
        guide = Guide(loop, Keeper(save and save / "calibration.json", errors_png))
        Terminal(loop, guide)
        show = Performance(loop, guide, endless=bool(web or seconds))
        stack.enter_context(annotating(loop, annotate, show.table.fps, scale))
        stack.enter_context(page_at(web, loop, guide))

        log.info("Calibrating a simulated table, with two wide-angle cameras, on %d targets.", len(Grid()))
        presses = (FrameSet(frames, [t, t]) for frames, t in table.shots())
        presses_shown = with_progress(presses, round(table.seconds * table.fps), "Calibrating")
        calibration = calibrate_recorded(presses_shown, config, Grid(), chosen).calibration
        loop.recalibrate(calibration)
        if save:
            save_samples(save, calibration)

        log.info("Tracking taps, a swipe, a pinch and ten fingers.")
        stop_on_signals(loop)
        outputs.wait_until_ready()
        loop.run(until(seconds, paced(show.frame_sets()) if at_pace else show.frame_sets()))
    _summarize(loop, show)
    if save:
        log.info(
            "\nTry the recordings, in %s:\n"
            "  twintouch calibrate targets-1.avi targets-2.avi --config config.toml --out mine.json\n"
            "  twintouch replay gestures-1.avi gestures-2.avi --calibration mine.json",
            save,
        )


def _summarize(loop: Loop, show: Performance) -> None:
    now, figures = loop.snapshot, loop.figures()
    cameras = now.calibration.cameras if now.calibration else ()
    median_mm, most_mm = np.percentile(show.errors_mm or [np.nan], (50, 99))
    rows = {
        "Device": now.backend.name,
        "Calibration": " and ".join(f"{camera.error_mm:.2f} mm" for camera in cameras) + " held-out error",
        "Touches": f"{show.downs} of {show.presses} simulated",
        "Error": f"median {median_mm:.2f} mm, p99 {most_mm:.2f} mm against the simulator's truth",
        "Time a frame": describe(figures.tracking_ms),
        "On the wire": ", ".join(f"{each.bytes_sent} bytes to {each.name}" for each in figures.lines),
    }
    log.info("\n%s", "\n".join(f"{name:<14}{text}" for name, text in rows.items() if text))
