"""What one daemon uses, no other may. A claim ends with its process."""

import hashlib
import itertools
import os
from collections.abc import Iterable
from pathlib import Path

from tracker.errors import InputError
from tracker.support.system import locks
from tracker.support.writing import make_parent


def is_claimed(path: Path) -> bool:
    """A daemon that starts just now is not refused for this."""
    return locks.is_held(_name_of(path))


def _name_of(path: Path) -> str:
    """Two containers may share their network and a path, so a folder is known by its inode."""
    path = Path(os.path.realpath(path))
    folder = path.parent.stat()[1:3] if os.access(path.parent, os.F_OK) else path.parent
    return "twintouch-" + hashlib.sha256(repr((folder, path.name)).encode()).hexdigest()


class Claims:
    """Those of this process."""

    def __init__(self) -> None:
        self._held: dict[str, locks.Release] = {}

    def take(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if not self._try(path):
                raise InputError(
                    f"Another twintouch daemon is running with {path}: see `twintouch status`. "
                    "A second table needs a config and outputs of its own."
                )

    def free_suffix(self, path: Path) -> str:
        """Claim this name or, if other tables' daemons have, the next one. Return what is added to it."""
        make_parent(path)
        suffixes = itertools.chain([""], (f"-{n}" for n in itertools.count(2)))
        return next(each for each in suffixes if self._try(path.with_name(path.name + each)))

    def close(self) -> None:
        while self._held:
            self._held.popitem()[1]()

    def _try(self, path: Path) -> bool:
        if (name := _name_of(path)) not in self._held and (release := locks.take(name)):
            self._held[name] = release
        return name in self._held
