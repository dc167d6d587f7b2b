"""One port for HTTPS and HTTP. So this machine needs no certificate, and http:// from another is answered."""

import asyncio
import contextlib
import socket
import ssl
from collections.abc import Callable

HANDSHAKE = b"\x16"  # the first byte of TLS. No HTTP request begins with it
FIRST_BYTE_S = 10  # a browser connects before it needs to
MOST_SILENT = 64  # connections. Beyond that the oldest is dropped, so that none can lock the page's users out
RETRY_S = 0.1  # after the system has refused a connection, as when descriptors run out


class Port:
    """Make it, and close it, on the thread of its event loop."""

    def __init__(
        self, host: str, port: int, protocol: Callable[[], asyncio.BaseProtocol], tls: ssl.SSLContext | None
    ) -> None:
        self._loop, self._protocol, self._tls = asyncio.get_running_loop(), protocol, tls
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        self._listener = socket.create_server(address, family=family)
        self._listener.setblocking(False)
        self.number: int = self._listener.getsockname()[1]
        self._greeting: list[asyncio.Task[None]] = []
        self._accepting = asyncio.create_task(self._accept())

    async def close(self) -> None:
        for task in (tasks := [self._accepting, *self._greeting]):
            task.cancel()
        await asyncio.wait(tasks)
        self._listener.close()

    async def _accept(self) -> None:
        while True:
            try:
                line, _ = await self._loop.sock_accept(self._listener)
            except OSError:
                await asyncio.sleep(RETRY_S)
                continue
            self._greeting.append(task := asyncio.create_task(self._greet(line)))
            task.add_done_callback(self._greeting.remove)
            if len(self._greeting) > MOST_SILENT:
                self._greeting[0].cancel()
            await asyncio.sleep(0)  # so that it begins, and owns its socket

    async def _greet(self, line: socket.socket) -> None:
        with contextlib.suppress(OSError), contextlib.ExitStack() as unless_taken:
            unless_taken.enter_context(line)
            async with asyncio.timeout(FIRST_BYTE_S):
                self._loop.add_reader(line, (spoken := asyncio.Event()).set)
                try:
                    await spoken.wait()
                finally:
                    self._loop.remove_reader(line)
                tls = self._tls if line.recv(1, socket.MSG_PEEK) == HANDSHAKE else None
                unless_taken.pop_all()
                await self._loop.connect_accepted_socket(self._protocol, line, ssl=tls)
