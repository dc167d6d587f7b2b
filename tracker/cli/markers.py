"""`markers`."""

import itertools
import logging
import re
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from tracker.cli import options
from tracker.config import USUAL_TAGS, Markers, load_config
from tracker.errors import InputError
from tracker.flags import Flags
from tracker.markers.family import Family
from tracker.support.files import complaints
from tracker.support.saving import New, save_together
from tracker.tools.pictures.sheet import Sheets, is_sheet

log = logging.getLogger(__name__)

MOST_TAGS = 1000  # a slip of the finger must not fill a folder


def markers(
    out: Annotated[
        Path, typer.Option(metavar="FILE.svg", help="The first page. Any others are numbered from 2.")
    ] = Path("markers.svg"),
    ids: Annotated[str, typer.Option(metavar="LIST", help="The tags' numbers, such as 0-5,9,9.")] = "0-5",
    family: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"Else the config's, or {USUAL_TAGS.family}.")
    ] = None,
    size_mm: Annotated[
        float | None,
        typer.Option(
            metavar="NUMBER", help=f"Of the black square. Else the config's, or {USUAL_TAGS.size_mm:g}."
        ),
    ] = None,
    config: options.Config = None,
) -> None:
    """Write a sheet of tags to print, at their true size."""
    if out.suffix.lower() != ".svg":
        raise InputError(f"Cannot write the sheet {out}. End its name in .svg.")
    configured = load_config(Flags(config).in_usual_places().config).markers
    given = {key: value for key, value in (("family", family), ("size_mm", size_mm)) if value is not None}
    try:
        settings = Markers.model_validate((configured or USUAL_TAGS).model_dump() | given)
    except ValidationError as error:
        raise InputError(complaints(error, Markers)[0]) from error
    sheets = Sheets(Family(settings.family), settings.size_mm)
    pages = _save_pages(out, list(sheets.pages(_parse_ids(ids))))
    log.info("Wrote %s.", ", ".join(map(str, pages)))
    log.info("A page is %d x %d mm. Print at 100 %%, and check the ruler.", *sheets.page_mm)
    if settings != configured:
        log.info(
            '\nPut this into the config:\n[markers]\nfamily = "%s"\nsize_mm = %g',
            *settings.model_dump().values(),
        )


def _save_pages(first: Path, pages: list[str]) -> list[Path]:
    """The last pages of an earlier, longer sheet are set aside, or they would be printed with these."""
    names = itertools.chain([first], (first.with_stem(f"{first.stem}-{n}") for n in itertools.count(2)))
    paths = list(itertools.islice(names, len(pages)))
    if other := next((each for each in paths[1:] if each.exists() and not is_sheet(each)), None):
        raise InputError(f"A page would go to {other}, which is no sheet of tags. Give another --out.")
    earlier = dict.fromkeys(itertools.takewhile(is_sheet, names), New(None))
    save_together(earlier | {path: New(page.encode()) for path, page in zip(paths, pages, strict=True)})
    return paths


def _parse_ids(text: str) -> list[int]:
    ids: list[int] = []
    for part in text.split(","):
        found = re.fullmatch(r"\s*(\d{1,4})(?:-(\d{1,4}))?\s*", part)
        if not found or not (some := range(int(found[1]), int(found[2] or found[1]) + 1)):
            raise InputError(f'--ids should be numbers and rising ranges, such as 0-5,9, and not "{part}".')
        if len(ids := [*ids, *some]) > MOST_TAGS:
            raise InputError(f"--ids names over {MOST_TAGS} tags. Print them in parts.")
    return ids
