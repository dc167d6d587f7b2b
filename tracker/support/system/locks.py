"""Names that one process at a time can hold. A lock ends with its process."""

import errno
import socket
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

Release = Callable[[], object]

if sys.platform == "linux":  # a name in the kernel holds against other users too, and needs no file

    def take(name: str) -> Release | None:
        """Return None if another has it."""
        lock = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        try:
            lock.bind(f"\0{name}")
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                lock.close()
                return None
        return lock.close

    def is_held(name: str) -> bool:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as probe:
            return probe.connect_ex(f"\0{name}") == 0

else:
    import filelock

    ASKING_S = 0.1  # `is_held` takes the lock for a moment

    def take(name: str, patience_s: float = ASKING_S) -> Release | None:
        lock = filelock.FileLock(Path(tempfile.gettempdir(), f"{name}.lock"), patience_s, thread_local=False)
        try:
            lock.acquire()
        except filelock.Timeout:
            return None
        return lock.release

    def is_held(name: str) -> bool:
        if release := take(name, 0):
            release()
        return not release
