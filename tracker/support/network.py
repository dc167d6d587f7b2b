"""What the page and the outputs that listen have in common."""

import asyncio
import contextlib
import ipaddress
import logging
import socket
import threading
from collections.abc import Coroutine
from typing import Any

import ifaddr

from tracker.errors import InputError

# For aiohttp, which would log a traceback for each bad request.
STRANGERS = logging.Logger("strangers", logging.CRITICAL)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def check_own_host(host: str) -> None:
    try:
        family, *_, address = socket.getaddrinfo(host, 0, type=socket.SOCK_STREAM)[0]
        socket.create_server(address[:2], family=family).close()
    except (OSError, UnicodeError) as error:
        raise InputError(f"{host} is no address of this machine, so nothing can be served there.") from error


def own_address() -> str:
    """Return the address at which a tablet is most likely to reach this machine. It may not know its name."""
    addresses = [
        (not adapter.name.startswith(("e", "w")), ipaddress.ip_address(each.ip).is_link_local, str(each.ip))
        for adapter in ifaddr.get_adapters()  # Ethernet and wireless come before bridges and tunnels
        for each in adapter.ips
        if isinstance(each.ip, str) and not is_loopback(each.ip)
    ]
    return min(addresses)[2] if addresses else "127.0.0.1"


class EventThread:
    """An event loop on a thread of its own, from one coroutine that starts a server to one that ends it."""

    def __init__(self, name: str, start: Coroutine[Any, Any, None]) -> None:
        self.loop = asyncio.SelectorEventLoop()  # Windows' usual one cannot watch a socket
        threading.Thread(target=self._run, name=name, daemon=True).start()
        try:
            asyncio.run_coroutine_threadsafe(start, self.loop).result()
        except BaseException:
            self.loop.call_soon_threadsafe(self.loop.stop)
            raise

    def end(self, stop: Coroutine[Any, Any, None], timeout_s: float) -> None:
        with contextlib.suppress(TimeoutError):
            asyncio.run_coroutine_threadsafe(stop, self.loop).result(timeout_s)
        self.loop.call_soon_threadsafe(self.loop.stop)

    def _run(self) -> None:
        with contextlib.closing(self.loop):
            self.loop.run_forever()
