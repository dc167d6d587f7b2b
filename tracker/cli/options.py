"""The flags that several commands share."""

import math
from pathlib import Path
from typing import Annotated, Any

import typer


def number(low: float, high: float, help: str) -> Any:
    return typer.Option(min=low, max=high, callback=_not_nan, metavar="NUMBER", help=help)


def _not_nan(value: float | None) -> float | None:
    if value is not None and math.isnan(value):
        raise typer.BadParameter("nan is not a number.")
    return value


Videos = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[VIDEO]...",
        help="A video or image folder for each camera, or one recording. Without any, the live cameras.",
    ),
]
Recorded = Annotated[
    list[Path],
    typer.Argument(
        metavar="VIDEO...", help="A video or image folder for each camera; or a recording or report."
    ),
]
Fingers = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FROM-TO:COUNT", help="Between these seconds, the same COUNT fingers stay down. Repeat it."
    ),
]
Surface = Annotated[
    str | None,
    typer.Option(metavar="WIDTHxHEIGHT", help="The millimetres in view, in place of the config's."),
]
Config = Annotated[Path | None, typer.Option(metavar="FILE", help="The config, in TOML.")]
Table = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The daemon's config, if several are running.")
]
Calibration = Annotated[Path | None, typer.Option(metavar="FILE", help="What `calibrate` wrote.")]
Backend = Annotated[str | None, typer.Option(metavar="auto|opencl|opencv", help="What binarizes the frames.")]
Device = Annotated[str | None, typer.Option(metavar="NAME", help="An OpenCL device: its number or name.")]
Web = Annotated[str | None, typer.Option(metavar="[HOST:]PORT", help="Serve the live page here.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Fps = Annotated[float | None, number(0.01, 1000, "The frame rate of image folders, or of videos that lie.")]
Seconds = Annotated[float | None, number(0, 1e9, "Stop after this many seconds.")]
Annotate = Annotated[Path | None, typer.Option(metavar="OUT.mp4", help="Write a video of what is tracked.")]
Scale = Annotated[float, number(0.25, 8, "Enlarge the picture by this factor.")]
Baud = Annotated[int | None, number(9600, 12_000_000, "The baud rate; else the config's, or 115200.")]
