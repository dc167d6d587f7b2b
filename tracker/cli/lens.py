"""`lens`."""

import itertools
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from tracker.calibration.chessboard import find_corners, fit_lens
from tracker.calibration.lens_file import LENS_SUFFIXES, LensFile, load_lens
from tracker.calibration.targets import parse_pair
from tracker.capture.clips import images_in, open_clip
from tracker.capture.images import SUFFIXES, is_folder, read_image
from tracker.capture.parts import camera_picture
from tracker.cli.running import with_progress
from tracker.config import Camera
from tracker.errors import InputError
from tracker.support.contents import Contents
from tracker.support.frames import size_of, size_text
from tracker.support.logs import EVERY_TIME
from tracker.support.saving import check_replaceable, refuse_overwriting, save
from tracker.types import Array, Size

log = logging.getLogger(__name__)

VIEWS_OF_A_VIDEO = 40  # some will not show the whole chessboard, and 15 are enough


def lens(
    photos: Annotated[
        list[Path],
        typer.Argument(
            metavar="PHOTO...", help="Photos, folders or videos; or one lens file of another program."
        ),
    ],
    board: Annotated[
        str, typer.Option(metavar="COLUMNSxROWS", help="The chessboard's inner corners.")
    ] = "9x6",
    out: Annotated[Path, typer.Option(metavar="FILE", help="The JSON to write.")] = Path("lens.json"),
) -> None:
    """Measure a lens from views of a chessboard, so that calibration needs fewer targets."""
    corners = parse_pair(board, "--board", "9x6")
    if not 3 <= min(corners) <= max(corners) <= 100:
        raise InputError(f"A board has 3 to 100 inner corners each way, not {board}.")
    refuse_overwriting([out], photos)
    check_replaceable(out, Contents.LENS)
    if len(photos) == 1 and photos[0].suffix.lower() in LENS_SUFFIXES:
        found = load_lens(photos[0])
    else:
        found = _measure(photos, corners)
    save(out, found.model_dump_json(indent=1).encode() + b"\n", Contents.LENS)
    errors = f", {found.rms_px:.2f} px RMS, {found.held_out_px:.2f} px held out" if found.rms_px else ""
    print(f"A {found.model} lens at {size_text(found.size)}{errors}.")
    log.info("Wrote %s. Name it as `lens` in the camera's table of the config.", out)


def _measure(paths: Sequence[Path], pattern: Size) -> LensFile:
    files = [file for path in paths for file in (images_in(path) if is_folder(path) else [path])]
    views = []
    for name, picture in with_progress(
        _pictures(files), max(len(files), VIEWS_OF_A_VIDEO), "Finding the chessboard"
    ):
        if picture is None:
            _skip(name, "it is not a whole picture")
        elif (corners := find_corners(picture, pattern)) is None:
            _skip(name, f"it shows no whole {size_text(pattern)} chessboard")
        else:
            views.append((name, size_of(picture), corners))
    sizes = Counter(size for _, size, _ in views)
    usual = max(sizes, key=sizes.__getitem__, default=(0, 0))
    for name, size, _ in views:
        if size != usual:
            _skip(name, f"it is {size_text(size)} pixels, and the others are {size_text(usual)}")
    return fit_lens([corners for _, size, corners in views if size == usual], pattern, usual)


def _pictures(files: Sequence[Path]) -> Iterator[tuple[str, Array | None]]:
    for file in files:
        if file.suffix.lower() in SUFFIXES:
            yield str(file), camera_picture(read_image(file), Camera())
        else:
            clip = open_clip(file, Camera(), fps=1)
            step = max(clip.length // VIEWS_OF_A_VIDEO, 1) if clip.length else 15
            for number, (_, frame) in itertools.islice(enumerate(clip.frames()), 0, None, step):
                yield f"frame {number} of {file}", camera_picture(frame, Camera())


def _skip(name: str, reason: str) -> None:
    log.warning("Skipped %s: %s.", name, reason, extra=EVERY_TIME)
