"""`calibrate` and `targets`."""

import contextlib
import functools
import itertools
import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from tracker.backends.choice import choose_backend
from tracker.calibration.plan import whole_pass
from tracker.calibration.saver import Saver, describe
from tracker.calibration.shown import PICTURE, grid_shown
from tracker.calibration.targets import Grid, parse_pair
from tracker.capture.recording import is_recording
from tracker.cli import options, stopping
from tracker.cli.guidance import Terminal
from tracker.cli.running import page_at, stop_on_signals, with_progress
from tracker.cli.sources import make_loop, open_live, open_recorded
from tracker.config import Config, load_config
from tracker.errors import InputError
from tracker.flags import Flags
from tracker.geometry.rig import Rig
from tracker.runtime.installation import Installation
from tracker.settings import Settings
from tracker.setup.guide.session import calibrate_recorded
from tracker.setup.steps import SetupSteps
from tracker.support import places, tables
from tracker.support.frames import check_size
from tracker.support.saving import refuse_overwriting, save
from tracker.support.writing import linked, point_link
from tracker.tools.pictures.drawing import check_png
from tracker.tools.pictures.targets import errors_png, targets_png

log = logging.getLogger(__name__)

Page = Callable[[Installation, SetupSteps], contextlib.AbstractContextManager[object]]


def calibrate(
    videos: options.Videos = None,
    config: options.Config = None,
    shown: Annotated[
        Path | None,
        typer.Option("--targets", metavar="FILE", help="The picture that is shown; else the last drawn."),
    ] = None,
    grid: Annotated[
        str | None, typer.Option(metavar="COLUMNSxROWS", help="The grid; else the picture's or the config's.")
    ] = None,
    margin: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="From each edge to the outermost targets; else the picture's."),
    ] = None,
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
    flags = Flags(config, None, backend, device, [], need="unused")
    if (camera or realign) and (videos or web):
        raise InputError("--camera and --realign are for a live pass in the terminal. The page has its own.")
    if not (recording := videos and any(map(is_recording, videos))):
        flags = flags.in_usual_places()
    out = out or _usual_calibration(flags.config)
    saver = Saver(out, errors_png, force)
    saver.check()
    refuse_overwriting([out], [*(videos or ()), flags.config])
    if not (videos or tables.remembered(flags.config)):
        tables.remember(flags.config, out)
    if not recording:  # what was set on the page lies beside the calibration
        flags = replace(flags, calibration=out)
    if not videos:
        settings = flags.load()
        live_grid = None if web else _grid(grid, margin, shown, None, settings.config)  # a page has its own
        page = functools.partial(page_at, web, config=flags.config)
        _calibrate_live(settings, live_grid, saver, page, camera or [], realign)
        return
    source, settings = open_recorded(videos, flags, fps)
    targets = _grid(grid, margin, shown, videos[0].parent, settings.config)
    frame_sets = with_progress(source, source.length, "Finding the touches")
    plan = whole_pass(settings.config, targets, source.cameras)
    result = calibrate_recorded(frame_sets, plan, choose_backend(Rig(plan.config)))
    for line in describe(result, plan.config):
        print(line, flush=True)
    log.info("%s", "\n".join(saver.keep(result)))


def _usual_calibration(config: Path | None) -> Path:
    usual, known = places.calibration_for(config), tables.remembered(config)
    if known and known.resolve() != usual.resolve() and usual.exists() and config != places.find_config():
        raise InputError(
            f"{config} was last used with {known}, and {usual} may be another table's. "
            "Name the file to write with --out."
        )
    return usual


def _grid(
    size: str | None, margin: float | None, shown: Path | None, beside: Path | None, config: Config
) -> Grid:
    """`beside` is the folder of the recordings, if there are any."""
    last = places.last_targets()
    pictures = [shown] if shown else filter(None, [beside and beside / PICTURE, linked(last) or last])
    grid, picture = grid_shown(size, margin, pictures, config)
    if picture:
        log.info("The targets are those of %s: --margin %g.", picture.resolve(), grid.margin)
    elif shown:
        raise InputError(f"{shown} is no picture that `twintouch targets` drew for this grid. Draw it again.")
    elif margin is None:
        advice = "" if beside else "Draw them with `twintouch targets`. If that was done elsewhere: "
        raise InputError(
            f"Nothing says where the targets are. {advice}"
            "Name their picture with --targets, or give the --margin that it shows."
        )
    return grid


def _calibrate_live(
    settings: Settings, targets: Grid | None, saver: Saver, page: Page, names: list[str], realign: bool
) -> None:
    with open_live(settings.config) as cameras:
        loop = make_loop(settings, len(cameras.feeds))
        steps = SetupSteps(Installation(loop, saver.path, cameras), saver)
        steps.installation.no_output = (
            "This command only calibrates. To send the touches, start `twintouch run`."
        )
        Terminal(loop, guide := steps.guide)
        with page(steps.installation, steps):
            stop_on_signals(loop)
            if targets is None:
                log.info("Follow the steps on the page. Ctrl-C ends this command.")
                stopping.is_the_way_out()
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
    grid: Annotated[
        str | None, typer.Option(metavar="COLUMNSxROWS", help="The grid of targets; else the config's.")
    ] = None,
    config: options.Config = None,
    margin: Annotated[
        float, typer.Option(metavar="SHARE", help="From each edge to the outermost targets.")
    ] = Grid.margin,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The PNG to write.")] = Path(PICTURE),
) -> None:
    """Draw the numbered targets, to show full screen on the display while `calibrate` guides."""
    pixels = parse_pair(size, "--size", "1920x1080")
    check_size(pixels, "The display")
    check_png(out)
    sides = (
        parse_pair(grid, "--grid", "9x5")
        if grid
        else load_config(config or places.find_config()).calibration.grid
    )
    save(out, targets_png(Grid(*sides, margin), pixels))
    last = places.last_targets()
    with contextlib.suppress(OSError):  # `calibrate` then asks for the picture
        if out.resolve() != last.parent.resolve() / last.name:
            point_link(last, out.resolve())
    log.info("Wrote %s. Show it full screen, then run `twintouch calibrate`.", out)
