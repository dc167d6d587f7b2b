"""Telling systemd that the daemon is ready and alive, and how it is."""

import contextlib
import os
import socket


def is_listening() -> bool:
    return bool(os.environ.get("NOTIFY_SOCKET"))


def notify(message: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
            line.sendto(
                message.encode(), socket.MSG_DONTWAIT, "\0" + address[1:] if address[0] == "@" else address
            )


def beat_period_s() -> float:
    return min(int(os.environ.get("WATCHDOG_USEC") or 3_000_000) / 3e6, 1)
