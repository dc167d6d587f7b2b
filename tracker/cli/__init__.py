"""The command line: its log, its signals and its exit status."""

import contextlib
import logging
import os
import sys
import threading
from typing import NoReturn

from tracker.cli import stopping
from tracker.errors import InputError, RunError
from tracker.support.logs import last_words, log_to_stderr
from tracker.support.system import process

log = logging.getLogger(__name__)

SWITCH_S = 0.0005  # how long the page's thread can keep the interpreter from the tracker's


def main() -> NoReturn:
    process.prepare()
    if set(sys.argv[1:2]) & set(stopping.ENDLESS):
        stopping.is_the_way_out()
    stopping.on_signals()
    # OpenCV reads these as it loads. Our messages say what its own would.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    os.environ.setdefault("OPENCV_FFMPEG_IS_THREAD_SAFE", "true")  # or a dead stream holds up all openings
    os.environ.setdefault(
        "OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0"
    )  # or a webcam takes a minute to open
    for talkative in ("OPENCV_VIDEOIO_DEBUG", "OPENCV_VIDEOCAPTURE_DEBUG"):  # they print cameras' passwords
        os.environ.pop(talkative, None)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the others would spin after each small product
    sys.setswitchinterval(SWITCH_S)
    log_to_stderr()
    thread_died = _stop_when_a_thread_dies()
    status = _run() or thread_died.is_set() or stopping.exit_status()
    last_words()
    with contextlib.suppress(OSError):
        sys.stdout.flush()
    os._exit(status)  # a camera or a driver may be stuck, and must not be waited for


def _run() -> int:
    try:
        from tracker.cli.app import app_for

        app_for(sys.argv[1:])(prog_name="twintouch")
    except SystemExit as request:
        return int(request.code or 0)
    except KeyboardInterrupt:
        pass
    except (InputError, RunError) as error:
        log.error("%s", error)
        return 2 if isinstance(error, InputError) else 1
    except Exception as error:
        _report("twintouch", error)
        return 1
    return 0


def _stop_when_a_thread_dies() -> threading.Event:
    died = threading.Event()

    def stop(failure: threading.ExceptHookArgs) -> None:
        _report(f'The thread "{threading.current_thread().name}"', failure.exc_value)
        died.set()
        process.stop_itself()

    threading.excepthook = stop
    return died


def _report(who: str, error: BaseException | None) -> None:
    if os.environ.get("TWINTOUCH_DEBUG"):
        log.error("%s failed.", who, exc_info=error)
    else:
        log.error("%s failed: %s: %s. TWINTOUCH_DEBUG=1 shows where.", who, type(error).__name__, error)
