"""Putting bytes on the disk, whole or not at all. A file that a user names goes through `saving.py`."""

import contextlib
import glob
import os
from collections.abc import Iterable
from pathlib import Path

from tracker.errors import InputError
from tracker.support.system import disk
from tracker.support.system.machine import is_running

Files = Iterable[tuple[str, bytes]]  # each by its path in a folder or an archive


def write_atomically(path: Path, data: bytes, mode: int = 0o666) -> None:
    """After a crash or a full disk, `path` is whole, the old file or the new, and nothing lies beside it."""
    target = file_behind(path)
    partial = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        _sweep_beside(target)
        disk.write_new(partial, data, mode)
        disk.replace(partial, target)
        disk.sync_folder(target.parent)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def _sweep_beside(target: Path) -> None:
    """Remove what killed saves have left. A service has the same process id at many a boot."""
    for partial in target.parent.glob(f".{glob.escape(target.name)}.[0-9]*"):
        pid = partial.name.removeprefix(f".{target.name}.")
        if pid.isdecimal() and (int(pid) == os.getpid() or not is_running(int(pid))):
            partial.unlink(missing_ok=True)


def file_behind(path: Path) -> Path:
    """Return the file behind any link, so that the link stays."""
    if os.access(path, os.F_OK) and not path.is_file():
        raise InputError(f"Cannot write {path}: it is a folder or a device. Name a file.")
    return Path(os.path.realpath(path))


def is_device(path: Path) -> bool:
    """Whether it is a terminal, a pipe or the like, which holds nothing that could be lost."""
    return (path.is_relative_to("/dev") and not path.is_relative_to("/dev/shm")) or (
        os.access(path, os.F_OK) and not (path.is_file() or path.is_dir())
    )


def point_link(link: Path, target: Path) -> None:
    if linked(link) != target.absolute():
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        disk.point(link, target.absolute())


def linked(link: Path) -> Path | None:
    with contextlib.suppress(OSError):
        return disk.pointed_at(link)
    return None


def make_parent(path: Path) -> None:
    with contextlib.suppress(OSError):  # writing will say what is wrong
        path.parent.mkdir(parents=True, exist_ok=True)


def make_empty_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise InputError(f"The folder {folder} is not empty. Name a new one.")
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}. Name another.") from error


def fill_folder(folder: Path, files: Files) -> None:
    """It is a new one, so nothing is replaced."""
    for name, data in files:
        (path := folder / name).parent.mkdir(exist_ok=True)
        path.write_bytes(data)
