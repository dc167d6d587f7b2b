"""`demo`."""

import contextlib
import logging
import math
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from tracker.calibration.file import Calibration
from tracker.calibration.saver import Saver
from tracker.calibration.targets import Grid, parse_pair
from tracker.capture.replay import paced
from tracker.cli import options, stopping
from tracker.cli.guidance import Terminal
from tracker.cli.output_option import Targets
from tracker.cli.running import page_at, stop_on_signals, until, with_progress
from tracker.cli.sources import make_loop
from tracker.config import USUAL_TAGS, Camera, Config, Surface, load_config, parse_config
from tracker.errors import InputError
from tracker.flags import Flags
from tracker.output.kinds import WebSocketKind, kind_of, needs_pace
from tracker.output.outputs import Outputs
from tracker.runtime.loop import Loop
from tracker.settings import Settings
from tracker.setup.steps import SetupSteps
from tracker.support.meters import describe
from tracker.support.words import counted
from tracker.support.writing import make_empty_folder
from tracker.tools.demo.hands import DemoHands, save_samples
from tracker.tools.demo.table import DemoInstallation, DemoTable, unset_config
from tracker.tools.pictures.overview import annotating
from tracker.tools.pictures.targets import errors_png
from tracker.tools.plan.config import config_text_of, layout_of
from tracker.tools.plan.layout import Layout, Needs, nearest_layout
from tracker.tools.plan.rehearsal import calibrated
from tracker.types import MAX_CAMERAS

log = logging.getLogger(__name__)

CAMERAS, EXHIBIT = 2, "ws:8765"
DEPTH_MM, LENS_DEGREES = 1000, 90  # of a grid that was not planned


def demo(
    output: Targets = None,
    save: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Leave recordings here, for `calibrate` and `replay`.")
    ] = None,
    web: options.Web = None,
    seconds: options.Seconds = None,
    annotate: options.Annotate = None,
    scale: options.Scale = 1,
    backend: options.Backend = None,
    device: options.Device = None,
    setup: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Rehearse the set-up on the page, and keep the table's files here."),
    ] = None,
    markers: Annotated[bool, typer.Option("--markers", help="Put tagged objects on the table too.")] = False,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Simulate the rig that `plan --config` wrote.")
    ] = None,
    cameras: Annotated[
        str | None, typer.Option(metavar="COLUMNSxROWS", help="Or such a grid of cameras, as 3x2.")
    ] = None,
    exhibit: Annotated[
        bool, typer.Option("--exhibit", help="Have six visitors use the example page, until stopped.")
    ] = False,
) -> None:
    """Calibrate and track a simulated table. With --web it plays until stopped."""
    markers, output = markers or exhibit, output or [EXHIBIT if exhibit else "mock"]
    if exhibit and not (
        servers := [each for each in map(kind_of, output) if isinstance(each, WebSocketKind)]
    ):
        raise InputError(f"--exhibit needs an output such as {EXHIBIT}, which serves its page.")
    if setup and (save or markers or not web):
        raise InputError("--setup needs --web, and does not go with --save, --markers or --exhibit.")
    if (config or cameras) and (setup or save or (config and cameras)):
        raise InputError("--config and --cameras go neither together, nor with --setup or --save.")
    kept = (folder := setup or save) and folder / "calibration.json"
    flags = Flags(backend=backend, device=device, outputs=output, need="optional")
    settings = _unset_table(flags, setup) if setup else _ready_table(flags, config, cameras, markers)
    layout = layout_of(settings.config) if config or cameras else None
    table = DemoTable(bool(setup), layout, diffuse=bool(layout and settings.config.markers))
    if save:
        make_empty_folder(save)
    at_pace = bool(web) or needs_pace(settings.config.output.targets)
    with contextlib.ExitStack() as stack:
        outputs = stack.enter_context(Outputs(settings.config, paced=at_pace))
        loop = make_loop(settings, len(settings.config.camera), outputs)
        steps = SetupSteps(DemoInstallation(loop, kept, table), Saver(kept, errors_png))
        Terminal(loop, steps.guide)
        show = DemoHands(steps, table, bool(web or seconds or exhibit), exhibit)
        stack.enter_context(annotating(loop, annotate, show.table.fps, scale))
        if not setup:
            steps.installation.use_calibration(calibration := _calibrated(loop, layout))
            if save:
                save_samples(save, calibration, settings.config.markers)
        stack.enter_context(page_at(web, steps.installation, steps))

        if exhibit:
            log.info("Open http://localhost:%d/exhibit, full screen. Ctrl-C ends it.", servers[0].address[1])
        else:
            log.info("Tracking taps, a swipe, a pinch and ten fingers.")
        stop_on_signals(loop)
        if web or exhibit:
            stopping.is_the_way_out()
        outputs.wait_until_ready()
        loop.run(until(seconds, paced(show.frame_sets()) if at_pace else show.frame_sets()))
    _summarize(loop, show)
    if setup:
        log.info(
            "\nThat was a rehearsal. No real table is set up: the files in %s fit only the simulator.", setup
        )
    if save:
        log.info(
            "\nTry the recordings, in %s:\n"
            "  twintouch calibrate targets-1.avi targets-2.avi --config config.toml --out mine.json\n"
            "  twintouch replay gestures-1.avi gestures-2.avi --calibration mine.json%s",
            save,
            " --config config.toml" * markers,
        )


def _ready_table(flags: Flags, planned: Path | None, grid: str | None, markers: bool) -> Settings:
    """Of a config, only the rig's shape is taken. Simulated touches must not reach its outputs."""
    given = (
        load_config(planned) if planned else _grid_of(grid) if grid else Config(camera=[Camera()] * CAMERAS)
    )
    settings, table = (
        flags.load(),
        {key: getattr(given, key) for key in ("surface", "plan", "calibration", "blobs")},
    )
    table["camera"] = [Camera(name=each.name, size=given.camera[0].size) for each in given.camera]
    table["markers"] = given.markers or (USUAL_TAGS if markers else None)
    return replace(settings, written=settings.written.model_copy(update=table))


def _grid_of(text: str) -> Config:
    usual, (columns, rows) = Surface(), parse_pair(text, "--cameras", "3x2")
    needs = Needs(
        complex(usual.width_mm, usual.height_mm), DEPTH_MM, Camera().size, LENS_DEGREES, False, math.inf
    )
    if not (layout := nearest_layout(needs, columns, rows)):
        raise InputError(f"--cameras takes 1 to {MAX_CAMERAS} in all, not {columns * rows}.")
    return parse_config(config_text_of(layout, None), Path())


def _unset_table(flags: Flags, folder: Path) -> Settings:
    settings = replace(flags, config=unset_config(folder), calibration=folder / "calibration.json").load()
    if len(settings.config.camera) != CAMERAS or any(camera.device for camera in settings.config.camera):
        raise InputError(f"{folder} holds the config of another table. Name a new folder.")
    return settings


def _calibrated(loop: Loop, layout: Layout | None) -> Calibration:
    now, targets = loop.snapshot, len(layout.grid if layout else Grid())
    log.info(
        "Calibrating a simulated table, with %s, on %d targets.",
        counted(now.cameras, "wide-angle camera"),
        targets,
    )
    return calibrated(layout, now.config, now.backend, with_progress)


def _summarize(loop: Loop, show: DemoHands) -> None:
    now, figures = loop.snapshot, loop.figures()
    cameras = now.calibration.cameras if now.calibration else ()
    median_mm, most_mm = np.percentile(show.errors_mm or [np.nan], (50, 99))
    rows = {
        "Table": "simulated, with its cameras and hands",
        "Device": now.backend.name,
        "Calibration": ", ".join(f"{camera.error_mm:.2f} mm" for camera in cameras)
        + " held-out error" * bool(cameras),
        "Touches": f"{show.downs} of {show.presses} simulated",
        "Objects": f"{show.objects} put down" * bool(now.config.markers),
        "Error": f"median {median_mm:.2f} mm, p99 {most_mm:.2f} mm against the simulator's truth",
        "Time a frame": describe(figures.tracking_ms),
        "On the wire": ", ".join(f"{each.bytes_sent} bytes to {each.name}" for each in figures.lines),
    }
    log.info("\n%s", "\n".join(f"{name:<14}{text}" for name, text in rows.items() if text))
