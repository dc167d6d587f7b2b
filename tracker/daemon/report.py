"""One file that describes a fault. Unpacked, it is a recording. See `docs/formats.md`."""

import contextlib
import itertools
import json
import platform
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Literal

import cv2
import numpy as np

from tracker.capture.recording import is_recording
from tracker.daemon.last_seconds import LastSeconds
from tracker.errors import InputError, RunError
from tracker.support import places
from tracker.support.archives import pack, unpacked
from tracker.support.files import Record, read_versioned
from tracker.support.health_words import Health
from tracker.support.logs import recent_lines

HEADER = "report.json"
NAMES = r"[\w-]{1,40}\.(?:jsonl?|toml|lesson)|camera-\d/\w{1,20}\.(?:png|jpg)"  # of what a replay reads

_one_at_a_time = threading.Lock()


class Header(Record):
    """What marks an archive as a report."""

    version: Literal[1] = 1
    twintouch: str
    system: str


def make_report(health: Health, last: LastSeconds) -> IO[bytes]:
    """Return a file with no name, so that nothing of it outlives the daemon.

    It lies on the disk, since a small board's /tmp is its memory.
    """
    system = f"{platform.platform()}, Python {platform.python_version()}"
    system += f", numpy {np.__version__}, OpenCV {cv2.__version__}"
    texts = {
        HEADER: Header(twintouch=health["version"], system=system).model_dump_json(indent=1),
        "status.json": json.dumps(health, indent=1),
        "log.txt": "".join(recent_lines()),
    }
    try:
        (state := places.state_folder()).mkdir(parents=True, exist_ok=True)
        with _one_at_a_time:
            files = ((name, text.encode(errors="replace")) for name, text in texts.items())
            return pack(itertools.chain(files, last.some_files()), tempfile.TemporaryFile(dir=state))
    except OSError as error:
        raise RunError(f"Cannot make a report in {places.state_folder()}: {error.strerror}.") from error


@contextlib.contextmanager
def recording_in(report: Path) -> Iterator[Path]:
    with unpacked(report, "report", HEADER, NAMES) as folder:
        read_versioned(folder / HEADER, Header, "report", "Make it again.")
        if not is_recording(folder):
            raise InputError(
                f"The report {report} has no frames: its tracker was stuck, or being calibrated."
            )
        yield folder
