"""Zip files. Anyone may have made one, so its names only ever choose among ours."""

import contextlib
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from tracker.errors import InputError
from tracker.support.writing import Files

MOST_FILES = 300_000  # ten minutes of seven cameras
ROOM_BYTES, MOST_GROWTH = 64_000_000, 20  # unpacked, it may have these and so many times its own size
METHODS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED  # the others are not unpacked piece by piece
PACKED = ".png", ".jpg", ".lesson"  # they are compressed already


def pack(files: Files, into: IO[bytes]) -> IO[bytes]:
    """Return the archive, ready to be read."""
    with zipfile.ZipFile(into, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files:
            archive.writestr(name, data, zipfile.ZIP_STORED if name.endswith(PACKED) else None)
    into.seek(0)
    return into


@contextlib.contextmanager
def unpacked(
    path: Path,
    what: str,
    header: str,
    names: str,
    most_bytes: float = float("inf"),
    remedy: str = "Copy it again.",
) -> Iterator[Path]:
    """Yield a temporary folder with the files beside `header` that match `names`.

    Errors that are raised meanwhile name the archive in its place.
    """
    with tempfile.TemporaryDirectory(prefix="twintouch-") as folder:
        try:
            with zipfile.ZipFile(path) as archive:
                room = min(ROOM_BYTES + MOST_GROWTH * path.stat().st_size, most_bytes)
                for name, member in _members(archive, f"The {what} {path}", header, names, room).items():
                    (target := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
                    with archive.open(member) as packed, target.open("wb") as file:
                        shutil.copyfileobj(packed, file)
        except OSError as error:
            raise InputError(f"Cannot unpack the {what} {path}: {error.strerror}.") from error
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
            raise InputError(f"The {what} {path} is damaged ({error}). {remedy}") from error
        try:
            yield Path(folder)
        except InputError as error:
            raise InputError(str(error).replace(folder, str(path))) from error


def _members(
    archive: zipfile.ZipFile, subject: str, header: str, names: str, room: float
) -> dict[str, zipfile.ZipInfo]:
    """It may have been unpacked and packed again, with a folder round it."""
    everything = archive.infolist()
    headers = [each.filename for each in everything if each.filename.rpartition("/")[2] == header]
    if len(headers) != 1:
        raise InputError(f"{subject} should hold one {header}, and has {len(headers)}. Is it the right file?")
    ours = re.compile(f"{re.escape(headers[0].removesuffix(header))}({names})", re.ASCII)
    members = {found[1]: each for each in everything if (found := ours.fullmatch(each.filename))}
    if len(members) > MOST_FILES or sum(each.file_size for each in members.values()) > room:
        raise InputError(
            f"{subject} is too large: it may unpack to {MOST_FILES:,} files and {room:,.0f} bytes."
        )
    if any(each.compress_type not in METHODS for each in members.values()):
        raise InputError(f"{subject} is packed in an unusual way. Pack it as a plain zip file.")
    return members
