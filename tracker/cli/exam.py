"""`exam`."""

from pathlib import Path
from typing import Annotated

import typer

from tracker.cli import options
from tracker.cli.running import progress_bar
from tracker.setup.exam.certificate import headline, row_of
from tracker.setup.exam.marking import mark_recording
from tracker.support.words import printable


def exam(
    recording: Annotated[Path, typer.Argument(help="The folder that the page's exam has left.")],
    as_json: options.Json = False,
) -> None:
    """Mark an exam's recording again, with this twintouch. Exits 1 if it fails. No file is changed."""
    with progress_bar("Marking") as progress:
        certificate = mark_recording(recording, progress)
    if as_json:
        print(certificate.to_json().decode(), end="")
    else:
        print(f"{printable(certificate.table)}: {headline(certificate)}")
        for each in certificate.figures:
            print("{}: {}, {}.".format(*row_of(each)) + " FAILS" * (not each.holds))
        print(*certificate.advice, *certificate.doubts, sep="\n")
    raise typer.Exit(int(not certificate.passed))
