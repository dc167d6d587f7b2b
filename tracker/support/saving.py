"""Every file that a user names is written here. What it would replace is refused, or else kept."""

import contextlib
import glob
import json
import logging
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from tracker.errors import InputError
from tracker.support.contents import Contents, contents_of
from tracker.support.files import read_text
from tracker.support.logs import EVERY_TIME
from tracker.support.system import disk
from tracker.support.writing import file_behind, write_atomically

log = logging.getLogger(__name__)

MOST_OLDER = 4  # copies beside NAME.previous, so that a nightly job does not fill the card


class New(NamedTuple):
    """What is to be in a file. With no data, the file is set aside."""

    data: bytes | None
    contents: Contents | None = None
    private_to: Path | None = None  # only its owner may read it, and whoever owns this place


def save(path: Path, data: bytes | None, contents: Contents | None = None) -> None:
    save_together({path: New(data, contents)})


def save_together(files: Mapping[Path, New]) -> list[Path]:
    """Change all of them or none, and return those that changed.

    A kill among the renamings leaves a journal beside the last, from which `finish_saving` goes on.
    """
    for path, new in files.items():
        check_replaceable(path, new.contents)
    finish_saving(last := file_behind([*files][-1]))
    changing = {file_behind(path): new for path, new in files.items() if _changes(path, new)}
    journal = _hidden(last, "journal")
    try:
        for path, new in changing.items():
            _stage(path, new)
        if len(changing) > 1:
            write_atomically(journal, json.dumps(list(map(str, changing))).encode())
        _swap_all(changing)
    finally:
        journal.unlink(missing_ok=True)
        for path in changing:
            _unstage(path)
    return [path for path in files if file_behind(path) in changing]


def finish_saving(last: Path) -> None:
    """Call it before reading files that were saved together, with the last of them."""
    if not os.access(journal := _hidden(Path(os.path.realpath(last)), "journal"), os.F_OK):
        return
    try:
        for name in json.loads(read_text(journal, "journal")):
            _swap(Path(name))
        journal.unlink(missing_ok=True)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"The writing of {last} and its companions was cut off, so they may not fit each other. "
            f"Run that command again, as the same user. If {journal} is still there then, delete it."
        ) from error
    log.warning("The writing of %s and its companions was cut off. It is finished now.", last)


def make_way(path: Path) -> None:
    """Set aside what is there, for a file that is written bit by bit."""
    if path.is_file() and path.stat().st_size:
        save(path, b"")


def check_replaceable(path: Path, contents: Contents | None = None) -> None:
    """Fail before long work. Only the folder need be ours."""
    if not os.access((target := file_behind(path)).parent, os.W_OK):
        raise InputError(f"Cannot write {path}: its folder is read-only or missing. Choose another place.")
    refuse_other_contents(target, contents)


def refuse_other_contents(path: Path, contents: Contents | None = None) -> None:
    if os.access(path, os.F_OK) and (there := contents_of(path)) and not there.gives_way_to(contents):
        raise InputError(
            f"{path} is {there}, so it is not replaced by {contents or 'something else'}. "
            "Name another file, or delete that one first."
        )


def refuse_overwriting(written: Iterable[Path | None], read: Iterable[Path | None]) -> None:
    inputs = [path for path in read if path and os.access(path, os.F_OK)]
    for path in written:
        if path and os.access(path, os.F_OK) and path.is_file():
            for place in (path, *path.resolve().parents):
                if any(map(place.samefile, inputs)):
                    raise InputError(
                        f"{place} is an input of this command, so {path} is kept. Write elsewhere."
                    )


def _changes(path: Path, new: New) -> bool:
    if not path.exists() or new.data is None:
        return path.exists() != (new.data is not None)
    return (
        not (os.access(path, os.R_OK) and path.stat().st_size == len(new.data))
        or path.read_bytes() != new.data
    )


def _hidden(path: Path, role: str) -> Path:
    return path.with_name(f".{path.name}.{role}")


def _stage(path: Path, new: New) -> None:
    """It gets the owner and mode of what it replaces, or its folder's owner: root saves for the service."""
    staged, old = _hidden(path, "gone" if new.data is None else "new"), path.exists()
    model = (path if old else path.parent).stat()
    mode, group = disk.mode_of(path) if old else 0o666, model.st_gid
    if new.private_to and mode & 0o004:
        reader = new.private_to.stat() if new.private_to.exists() else model
        mode, group = (0o600, group) if reader.st_uid == model.st_uid else (0o640, reader.st_gid)
    try:
        _unstage(path)
        disk.write_new(staged, new.data or b"", mode)
        disk.give(staged, model.st_uid, group, mode if old or new.private_to else None)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error


def _unstage(path: Path) -> None:
    for role in "new", "gone":
        with contextlib.suppress(OSError):
            _hidden(path, role).unlink()


def _swap_all(paths: Iterable[Path]) -> None:
    """After a failure, or Ctrl-C, all are as they were."""
    with contextlib.ExitStack() as undo:
        for path in paths:
            undo.callback(_put_back, path, path.exists())
            try:
                _swap(path)
            except OSError as error:
                raise InputError(f"Cannot change {path}: {error.strerror}.") from error
        undo.pop_all()


def _swap(path: Path) -> None:
    """It does only what is still to do."""
    new, gone = _hidden(path, "new"), _hidden(path, "gone")
    if not (new.exists() or gone.exists()):
        return
    if path.exists():
        _keep(path)
    if new.exists():
        disk.replace(new, path)
    else:
        path.unlink(missing_ok=True)
        gone.unlink()
    disk.sync_folder(path.parent)


def _put_back(path: Path, was_there: bool) -> None:
    with contextlib.suppress(OSError):
        if not was_there:
            path.unlink()
        elif not (path.exists() and any(_hidden(path, role).exists() for role in ("new", "gone"))):
            _previous(path).replace(path)


def _previous(path: Path) -> Path:
    return path.with_name(f"{path.name}.previous")


def _keep(path: Path) -> None:
    """The very first that was replaced always stays, since that may have been somebody's own."""
    if os.path.lexists(previous := _previous(path)):
        if previous.exists() and previous.samefile(path):
            return
        names = (each.name.rpartition("-")[2] for each in path.parent.glob(f"{glob.escape(previous.name)}-*"))
        numbers = sorted(int(each) for each in names if each.isdecimal())
        numbers.append(max(numbers, default=0) + 1)
        previous.rename(f"{previous}-{numbers[-1]}")
        for number in numbers[1 : 1 - MOST_OLDER]:
            Path(f"{previous}-{number}").unlink(missing_ok=True)
    try:
        os.link(path, previous)  # so its name is never without a file
    except OSError:  # FAT has no links
        path.rename(previous)
    log.info("The earlier %s is kept as %s.", path.name, previous, extra=EVERY_TIME)
