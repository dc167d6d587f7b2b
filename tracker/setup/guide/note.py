"""A note that a pass is running. It outlives a restart, which the pass does not."""

import contextlib
import time
import zlib
from pathlib import Path

from tracker.errors import InputError
from tracker.support import places
from tracker.support.writing import make_parent, write_atomically

NEWS_S = 24 * 3600  # after that, nobody is waiting to hear of the pass


class PassNote:
    """One for each calibration file. No trouble with it stops a pass."""

    def __init__(self, calibration: Path | None) -> None:
        self._calibration = calibration
        name = calibration and f"pass-{zlib.crc32(bytes(calibration.absolute())):08x}"
        self._path = places.state_folder() / name if name else None

    def write(self) -> None:
        if self._path:
            with contextlib.suppress(InputError):
                make_parent(self._path)
                write_atomically(self._path, b"A calibration is running, or was cut off.\n")

    def remove(self) -> None:
        if self._path:
            with contextlib.suppress(OSError):
                self._path.unlink()

    def was_left(self) -> bool:
        """Whether a pass was cut off lately, and no calibration has been saved since."""
        return _written_at(self._path) > max(time.time() - NEWS_S, _written_at(self._calibration))


def _written_at(path: Path | None) -> float:
    with contextlib.suppress(OSError):
        return path.stat().st_mtime if path else 0
    return 0
