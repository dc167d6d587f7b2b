"""The one file that `backup` and `report` each write."""

import os
from pathlib import Path
from typing import Annotated

import typer

from tracker.errors import InputError
from tracker.support.contents import Contents
from tracker.support.saving import New, check_replaceable, save_together
from tracker.support.system import disk

Archive = Annotated[Path, typer.Argument(metavar="FILE.zip")]


def check_name(file: Path, contents: Contents) -> None:
    if file.suffix.lower() != ".zip":
        raise InputError(f"Cannot write {file}. End its name in .zip.")
    check_replaceable(file, contents)


def save_archive(file: Path, data: bytes, contents: Contents) -> None:
    """It has passwords or pictures, so it is private. Whoever used sudo must be able to copy it."""
    save_together({file: New(data, contents, private_to=file)})
    if (user := os.environ.get("SUDO_UID", "")).isdecimal():
        disk.give(file, int(user), -1)
