"""Cores and memory. Linux is asked directly, since 32-bit boards have no wheel of psutil."""

import contextlib
import os
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

NICENESS = 15

if sys.platform == "linux":
    pause = os.sched_yield

    def cores() -> int:
        return len(os.sched_getaffinity(0))

    def memory_bytes() -> int:
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")

    def own_bytes(peak: bool = False) -> int:
        status = Path("/proc/self/status").read_text("ascii", "replace")
        return 1024 * int(re.findall(rf"{'VmHWM' if peak else 'VmRSS'}:\s*(\d+)", status)[0])

    def is_running(pid: int) -> bool:
        return Path("/proc", str(pid)).exists()

    def yield_to_others() -> None:
        os.nice(NICENESS)

else:
    import psutil

    is_running = psutil.pid_exists

    def pause() -> None:
        time.sleep(0)

    def cores() -> int:
        return os.cpu_count() or 1

    def memory_bytes() -> int:
        return psutil.virtual_memory().total

    def own_bytes(peak: bool = False) -> int:
        """macOS tells no peak."""
        memory = psutil.Process().memory_info()
        return getattr(memory, "peak_wset", memory.rss) if peak else memory.rss

    def yield_to_others() -> None:
        psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", NICENESS))


@contextlib.contextmanager
def for_driver_threads() -> Iterator[None]:
    """PoCL starts its threads as its devices are listed. Left alone, Linux wakes them on the caller's core,
    where they push it aside and run the cameras one after the other."""
    if sys.platform == "linux" and cores() == os.cpu_count():
        os.environ.setdefault("POCL_AFFINITY", "1")
    if sys.platform != "linux" or os.sched_getscheduler(0) != os.SCHED_OTHER:  # or the user has chosen
        yield
        return
    os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))  # new threads inherit it
    try:
        yield
    finally:
        os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))
