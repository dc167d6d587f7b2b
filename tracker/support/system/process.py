"""How a command begins, and how it is told to end or to reload."""

import os
import signal
import sys
import time
from collections.abc import Callable

Handler = Callable[[int, object], object]

if sys.platform == "win32":
    import ctypes

    import win32api
    import win32con

    CLOSING = win32con.CTRL_CLOSE_EVENT, win32con.CTRL_LOGOFF_EVENT, win32con.CTRL_SHUTDOWN_EVENT
    GRACE_S = 4  # Windows gives five

    def prepare() -> None:
        """Left alone, waits and this clock go in steps of 16 ms, which is a whole frame."""
        ctypes.windll.winmm.timeBeginPeriod(1)
        if sys.version_info < (3, 13):
            time.monotonic = time.perf_counter
        for stream in sys.stdout, sys.stderr:
            stream.reconfigure(encoding="utf-8", newline="\n")
        win32api.SetConsoleCtrlHandler(_as_the_console_closes, True)

    def _as_the_console_closes(event: int) -> bool:
        """The process is ended as soon as this returns."""
        if event in CLOSING:
            stop_itself()
            time.sleep(GRACE_S)
        return event in CLOSING

    def on_stop(handler: Handler) -> None:
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGBREAK:
            signal.signal(number, handler)

    def on_reload(handler: Handler | None) -> None:
        """There is no signal for that here."""

    def stop_itself() -> None:
        signal.raise_signal(signal.SIGTERM)

    def read_in_the_background() -> None:
        """Any process may."""

else:

    def prepare() -> None:
        """There is nothing to do."""

    def on_stop(handler: Handler) -> None:
        """A terminal that closes counts too, but not under nohup."""
        hangs_up = [signal.SIGHUP] * (signal.getsignal(signal.SIGHUP) != signal.SIG_IGN)
        for number in signal.SIGINT, signal.SIGTERM, *hangs_up:
            signal.signal(number, handler)

    def on_reload(handler: Handler | None) -> None:
        signal.signal(signal.SIGHUP, handler or signal.SIG_IGN)

    def stop_itself() -> None:
        os.kill(os.getpid(), signal.SIGTERM)

    def read_in_the_background() -> None:
        """Or a job that reads its terminal would be stopped."""
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)
