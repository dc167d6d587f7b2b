"""The log: plain lines on standard error, with repeats limited."""

import contextlib
import logging
import re
import sys
import time
from collections.abc import Iterator
from typing import Any, Self

from tracker.support.passwords import redacted

BURST, WINDOW_S = 5, 60
MOST_KINDS = 256
EVERY_TIME = {"every_time": True}  # as `extra`, for lines that are a command's result

ours = logging.getLogger("tracker")


def log_to_stderr() -> None:
    handler = _Stderr()
    handler.addFilter(RepeatLimit())
    ours.addHandler(handler)
    ours.setLevel(logging.INFO)


@contextlib.contextmanager
def muted() -> Iterator[None]:
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


class _Stderr(logging.Handler):
    """It looks the stream up for each line, since a progress bar stands in for it while shown."""

    def emit(self, record: logging.LogRecord) -> None:
        with contextlib.suppress(OSError):
            print(redacted(self.format(record)), file=sys.stderr, flush=True)


class RepeatLimit(logging.Filter):
    """Lets a few of each line through in a minute. Lines that differ only in their numbers are the same."""

    def __init__(self) -> None:
        super().__init__()
        self._seen: dict[str, tuple[float, int]] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if hasattr(record, "every_time"):
            return True
        text = record.getMessage()
        kind, now = re.sub(r'(?<![\d"])[\d.]+', "", text), time.monotonic()
        since, count = self._seen.pop(kind, (now, 0))
        if now - since >= WINDOW_S:
            text += f" ({count - BURST} more like this were left out.)" if count > BURST else ""
            since, count = now, 0
        elif count + 1 == BURST:
            text += " (More like this are left out for a minute.)"
        self._seen[kind] = since, count + 1
        if len(self._seen) > MOST_KINDS:
            del self._seen[next(iter(self._seen))]
        record.msg, record.args = text, None
        return count < BURST


class LastFault(logging.Handler):
    """Remembers the latest warning, for `status`."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._fault: tuple[str, float] | None = None

    def emit(self, record: logging.LogRecord) -> None:
        self._fault = redacted(record.getMessage()), time.monotonic()

    def describe(self) -> dict[str, Any] | None:
        fault = self._fault
        return {"message": fault[0], "seconds_ago": round(time.monotonic() - fault[1])} if fault else None

    def __enter__(self) -> Self:
        ours.addHandler(self)
        return self

    def __exit__(self, *_: object) -> None:
        ours.removeHandler(self)
