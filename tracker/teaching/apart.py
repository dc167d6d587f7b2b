"""Long work in a process of its own, which yields to the tracker. A thread would take turns with it."""

import contextlib
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from tracker.errors import InputError, RunError
from tracker.support.system.machine import yield_to_others

T = TypeVar("T")

CANCELLED = "It was cancelled."


class Apart(Generic[T]):
    """`work` is pickled, and is given a function that takes the share that is done."""

    def __init__(self, work: Callable[[Callable[[float], None]], T]) -> None:
        self._work, self.share, self._is_stopped = work, 0.0, False
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def result(self) -> T:
        """Wait for it."""
        assert self._child.stdin and self._child.stdout
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), self._child:
            pickle.dump(self._work, self._child.stdin)
            self._child.stdin.close()
            while isinstance(answer := pickle.load(self._child.stdout), float):
                self.share = answer
            if isinstance(answer, InputError | RunError):
                raise answer
            return answer  # type: ignore[no-any-return]
        raise RunError(CANCELLED if self._is_stopped else "It was cut off. The board may be short of memory.")

    def stop(self) -> None:
        self._is_stopped = True
        self._child.kill()


def _tell(answer: Any) -> None:
    pickle.dump(answer, sys.stdout.buffer)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    import cv2

    yield_to_others()
    cv2.setNumThreads(1)
    with contextlib.suppress(BrokenPipeError, KeyboardInterrupt):  # its parent has gone
        try:
            _tell(pickle.load(sys.stdin.buffer)(lambda share: _tell(float(share))))
        except InputError as error:
            _tell(InputError(str(error)))
        except Exception as error:
            _tell(RunError(str(error) if isinstance(error, RunError) else f"It failed: {error!r}."))
