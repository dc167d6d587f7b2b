"""`calibrate` and `targets`."""

import itertools
import logging
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from tracker.calibration.keeping import Keeper, describe
from tracker.calibration.plan import whole_pass
from tracker.calibration.targets import Grid, parse_pair
from tracker.capture.recording import is_recording
from tracker.cli import options
from tracker.cli.guidance import Terminal
from tracker.cli.running import page_at, stop_on_signals, with_progress
from tracker.cli.sources import make_loop, open_live, open_recorded
from tracker.detect.binarize.devices import choose_backend
from tracker.errors import InputError
from tracker.runtime import places
from tracker.runtime.guide.session import calibrate_recorded
from tracker.runtime.settings import Flags, Settings
from tracker.runtime.setup.desk import Desk
from tracker.runtime.station import Station
from tracker.support.files import refuse_overwriting, write_atomically
from tracker.support.frames import check_size
from tracker.tools.pictures.drawing import check_png, png
from tracker.tools.pictures.targets import errors_png, targets_picture

log = logging.getLogger(__name__)


def calibrate(
    videos: options.Videos = None,
    config: options.Config = None,
    grid: options.GridSize = "9x5",
    margin: options.Margin = 0.05,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The file to write; else the one that `run` reads.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Save even a poor fit.")] = False,
    web: options.Web = None,
    fps: options.Fps = None,
    backend: options.Backend = None,
    device: options.Device = None,
    camera: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Redo only this camera, and keep the others.")
    ] = None,
    realign: Annotated[
        bool, typer.Option("--realign", help="After a knock: four touches for each camera, and no new lens.")
    ] = False,
) -> None:
    """Fit each camera's lens and perspective to one pass over the targets, row by row from the top left."""
    targets, flags = options.grid_of(grid, margin), Flags(config, None, backend, device, [], config_only=True)
    if (camera or realign) and (videos or web):
        raise InputError("--camera and --realign are for a live pass in the terminal. The page has its own.")
    if not (recording := videos and any(map(is_recording, videos))):
        flags = flags.in_usual_places()
    out = out or places.calibration_for(flags.config)
    keeper = Keeper(out, errors_png, force)
    keeper.check()
    refuse_overwriting([out], [*(videos or ()), flags.config])
    if not recording:  # what was set on the page lies beside the calibration
        flags = replace(flags, calibration=out)
    if not videos:
        _calibrate_live(flags.load(), targets, keeper, web, camera or [], realign)
        return
    source, settings = open_recorded(videos, flags, fps)
    frame_sets = with_progress(source, source.length, "Finding the touches")
    plan = whole_pass(settings.config, targets, source.cameras)
    result = calibrate_recorded(frame_sets, plan, choose_backend(plan.config.detection))
    for line in describe(result, plan.config):
        print(line, flush=True)
    log.info("%s", "\n".join(keeper.keep(result)))


def _calibrate_live(
    settings: Settings, targets: Grid, keeper: Keeper, web: str | None, names: list[str], realign: bool
) -> None:
    with open_live(settings.config) as cameras:
        loop = make_loop(settings, len(cameras.feeds))
        desk = Desk(Station(loop, settings, keeper.path, cameras), keeper)
        desk.station.no_output = "This command only calibrates. To send the touches, start `twintouch run`."
        Terminal(loop, guide := desk.guide)
        with page_at(web, desk.station, desk):
            stop_on_signals(loop)
            if web:
                log.info("Follow the steps on the page. Ctrl-C ends this command.")
                loop.run(cameras)
            else:
                plan, doubt = guide.plan(targets, names, realign)
                if doubt:
                    log.warning("%s Going on, in case the cameras overlap widely.", doubt)
                guide.start(plan)
                loop.run(itertools.takewhile(lambda _: guide.running, cameras))
    if guide.phase == "failed":
        raise typer.Exit(2)


def targets(
    size: Annotated[str, typer.Option(metavar="WIDTHxHEIGHT", help="The display, in pixels.")] = "1920x1080",
    grid: options.GridSize = "9x5",
    margin: options.Margin = 0.05,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The PNG to write.")] = Path("targets.png"),
) -> None:
    """Draw the numbered targets, to show full screen on the display while `calibrate` guides."""
    pixels = parse_pair(size, "--size", "1920x1080")
    check_size(pixels, "The display")
    check_png(out)
    write_atomically(out, png(targets_picture(options.grid_of(grid, margin), pixels)))
    log.info(
        "Wrote %s. Show it full screen, then: twintouch calibrate --grid %s --margin %g", out, grid, margin
    )
