"""`plan`."""

import json
import logging
import math
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from tracker.calibration.targets import parse_pair
from tracker.cli import options
from tracker.cli.running import with_progress
from tracker.config import USUAL_TAGS, Detection, parse_config
from tracker.errors import InputError
from tracker.markers.family import LEAST_PX_PER_CELL, Family
from tracker.support.contents import Contents
from tracker.support.frames import check_size
from tracker.support.saving import save
from tracker.support.words import counted
from tracker.tools.pictures.drawing import check_png, png
from tracker.tools.plan.config import config_text_of
from tracker.tools.plan.drawing import layout_picture
from tracker.tools.plan.layout import FINGER_PX, Layout, Needs, best_layout, why_none
from tracker.tools.plan.rehearsal import Rehearsal, rehearse

log = logging.getLogger(__name__)

FINGER_MM = Detection().finger_mm


def plan(
    width_mm: Annotated[float, options.number(20, 20_000, "The width of the display's picture.")],
    height_mm: Annotated[float, options.number(20, 20_000, "Its height.")],
    depth_mm: Annotated[float, options.number(20, 20_000, "The most room between a lens and the surface.")],
    lens_degrees: Annotated[float, options.number(5, 220, "The lens's angle of view, across the picture.")],
    diagonal: Annotated[
        bool, typer.Option("--diagonal", help="That angle is from corner to corner.")
    ] = False,
    size: Annotated[str, typer.Option(metavar="WIDTHxHEIGHT", help="The cameras' resolution.")] = "640x480",
    tag_mm: Annotated[float | None, options.number(10, 500, "Also resolve 4x4 tags of this size.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Draw the layout here.")] = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE.toml", help="Write its config here.")] = None,
    rehearsal: Annotated[
        bool, typer.Option("--rehearse", help="Calibrate and track it in the simulator.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Before you buy: how many cameras a surface needs, and where they go."""
    check_size(pixels := parse_pair(size, "--size", "1280x720"), "--size")
    if not 120 <= pixels[1] <= pixels[0]:
        raise InputError(f"--size needs its longer side first, and 120 pixels or more in each, not {size}.")
    if out:
        check_png(out)
    tag_px = LEAST_PX_PER_CELL * Family(USUAL_TAGS.family).cells
    coarsest_mm = min(FINGER_MM / FINGER_PX, (tag_mm or math.inf) / tag_px)
    needs = Needs(complex(width_mm, height_mm), depth_mm, pixels, lens_degrees, diagonal, coarsest_mm)
    if not (layout := best_layout(needs)):
        raise InputError(why_none(needs))
    figures = _figures(layout, tag_px)
    text = config_text_of(layout, USUAL_TAGS.model_copy(update={"size_mm": tag_mm}) if tag_mm else None)
    if config:
        if config.exists() and config.read_bytes() != text.encode():
            raise InputError(f"{config} is there already, and may be a table's. Name a new file.")
        save(config, text.encode(), Contents.CONFIG)
        log.info("Wrote its config. Try it: twintouch demo --config %s --web 8080", shlex.quote(str(config)))
    if out:
        save(out, png(layout_picture(layout)))
        log.info("Drew it in %s.", out)
    if not as_json:
        print(*_lines(figures), sep="\n", flush=True)
    if rehearsal:
        result = rehearse(layout, parse_config(text, Path()), with_progress)
        figures["rehearsal"] = result._asdict()
        if not as_json:
            print(*_rehearsed(result), sep="\n")
    if as_json:
        print(json.dumps(figures))


def _figures(layout: Layout, tag_px: float) -> dict[str, Any]:
    return {
        "cameras": layout.cameras,
        "columns": layout.columns,
        "rows": layout.rows,
        "turned": layout.is_turned,
        "distance_mm": round(layout.distance_mm),
        "places_mm": [[round(each.real), round(each.imag)] for each in layout.places_mm],
        "view_mm": [round(layout.view_mm.real), round(layout.view_mm.imag)],
        "overlap_mm": [each and round(each) for each in layout.overlap_mm],
        "finger_px": [round(FINGER_MM / each, 1) for each in layout.pixel_mm],
        "smallest_tag_mm": math.ceil(tag_px * layout.pixel_mm[1]),
        "grid": f"{layout.grid.columns}x{layout.grid.rows}",
        "usb_buses": layout.usb_buses,
    }


def _lines(figures: dict[str, Any]) -> Iterator[str]:
    yield counted(figures["cameras"], "camera") + ": {columns} across and {rows} down.".format_map(figures)
    yield f"Put each lens {figures['distance_mm']} mm from the surface, looking straight at it."
    yield f"The long side of each picture runs {'down' if figures['turned'] else 'across'} the surface."
    for number, (x_mm, y_mm) in enumerate(figures["places_mm"], 1):
        yield f"  Camera {number}: {x_mm} mm from the left, and {y_mm} mm from the top"
    yield "Each sees {} x {} mm.".format(*figures["view_mm"])
    for way, mm in zip(("across", "down"), figures["overlap_mm"], strict=True):
        if mm:
            yield f"Neighbours {way} overlap by {mm} mm."
    best_px, worst_px = figures["finger_px"]
    yield f"A fingertip is {best_px} pixels wide at best, and {worst_px} at worst. It needs {FINGER_PX}."
    yield "4x4 tags can be read from {smallest_tag_mm} mm up. Calibrate on {grid} targets.".format_map(
        figures
    )
    buses = "one USB 2 bus" if figures["usb_buses"] == 1 else "{usb_buses} USB 2 buses".format_map(figures)
    yield f"At 60 fps, allow {buses}. A hub, or a board's row of ports, is often one bus."


def _rehearsed(result: Rehearsal) -> Iterator[str]:
    light = "diffuse light" if result.pucks else "FTIR"
    yield f"Simulated with {light}, it calibrates to {result.held_out_mm:.2f} mm."
    yield f"It makes {result.touches} touches of {result.presses} presses."
    yield f"Their median error is {result.median_mm:.2f} mm."
    if result.pucks:
        yield f"It makes {counted(result.objects, 'object')} of {result.pucks} pucks."
    yield f"From MJPG at 60 fps, that takes {result.core_percent} % of one core of this machine."
