"""Servers that give each message to all their clients. One that does not read is dropped."""

import asyncio
import contextlib
import functools
import logging
import socket
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from tracker.config import Surface
from tracker.errors import InputError
from tracker.output.contract import Output, Update
from tracker.output.jsonl import json_record
from tracker.output.links import Link
from tracker.support.meters import Durations
from tracker.support.network import EventThread
from tracker.support.system import faults

log = logging.getLogger(__name__)

MOST_CLIENTS = 32  # far more than one table has
MOST_BEHIND = 120  # messages: two seconds of frames
SOCKET_BYTES = 1 << 15  # the kernel would queue megabytes, which is minutes of stale touches
CLOSING_S = 0.3  # twice this fits into the second in which the daemon stops


@dataclass
class Client:
    """What is remembered of one."""

    wants_display: bool = False  # its size, in the first message
    inherited: set[int] | None = None  # the fingers that landed before it joined, from its first message on


Message = Callable[[Client], bytes]  # it is made on the server's thread, and only if a client needs it


def cannot_serve(name: str, error: Exception) -> InputError:
    cause = faults.wording(code) if (code := getattr(error, "errno", 0) or 0) > 0 else error
    return InputError(f"Cannot serve {name}: {cause}. Choose another port or host.")


class Server(ABC):
    """Listens on a thread of its own. `publish` never waits."""

    why_unheard: str | None = None  # if it has no client

    def __init__(self, name: str, host: str, port: int) -> None:
        self._name, self._host, self._port = name, host, port
        self._clients: dict[asyncio.Transport, asyncio.Queue[Message | None]] = {}
        self.bytes_sent = 0
        try:
            self._thread = EventThread(name, self._listen())
        except (OSError, UnicodeError) as error:
            raise cannot_serve(name, error) from error

    @property
    def clients(self) -> int:
        return len(self._clients)

    def publish(self, message: Message) -> None:
        if self._clients:
            self._thread.loop.call_soon_threadsafe(self._fan_out, message)

    def close(self) -> None:
        self._thread.end(self._part(), 2 * CLOSING_S)

    @abstractmethod
    async def _listen(self) -> None: ...

    @abstractmethod
    async def _stop_listening(self) -> None: ...

    async def _feed(
        self, transport: asyncio.Transport, send: Callable[[bytes], Awaitable[None]], client: Client
    ) -> None:
        """Serve one client, until it leaves or the server closes."""
        if len(self._clients) >= MOST_CLIENTS:
            log.warning("%s has %d clients, and turns another away.", self._name, MOST_CLIENTS)
            return
        self._clients[transport] = queue = asyncio.Queue[Message | None]()
        try:
            with contextlib.suppress(OSError):
                transport.get_extra_info("socket").setsockopt(
                    socket.SOL_SOCKET, socket.SO_SNDBUF, SOCKET_BYTES
                )
                while (message := await queue.get()) and not transport.is_closing():
                    await send(data := message(client))
                    self.bytes_sent += len(data)
        finally:
            del self._clients[transport]

    def _fan_out(self, message: Message | None) -> None:
        for transport, queue in self._clients.items():
            queue.put_nowait(message)
            if queue.qsize() > MOST_BEHIND and transport.get_write_buffer_size():
                log.warning("A client of %s does not read, and is dropped.", self._name)
                transport.abort()

    async def _part(self) -> None:
        self._fan_out(None)
        await self._stop_listening()
        if others := asyncio.all_tasks() - {asyncio.current_task()}:
            _, stuck = await asyncio.wait(others, timeout=CLOSING_S)
            for transport in self._clients:
                transport.abort()
            for task in stuck:
                task.cancel()
            await asyncio.wait(others)


class ServerLink(Link):
    """A server as the line of a dialect whose every message is the whole state."""

    def __init__(self, server: Server) -> None:
        self._server = server

    @property
    def clients(self) -> int:
        return self._server.clients

    def write(self, data: bytes) -> float:
        self._server.publish(lambda _: data)
        return 0

    def release(self) -> None:
        self._server.close()


class JsonSocket(Output):
    """One record of JSON Lines to a message."""

    latency: Durations

    def __init__(self, name: str, server: Server, display: Surface) -> None:
        self.name, self._server, self.latency = name, server, Durations()
        self._display = {"display_mm": [round(display.width_mm, 1), round(display.height_mm, 1)]}

    @property
    def why_unheard(self) -> str | None:
        return self._server.why_unheard

    @property
    def clients(self) -> int:
        return self._server.clients

    def send(self, update: Update) -> None:
        usual = functools.cache(lambda: json_record(update).encode())

        def message(client: Client) -> bytes:
            if client.inherited == set():
                return usual()
            more = self._display if client.wants_display and client.inherited is None else {}
            return json_record(_for_newcomer(update, client), **more).encode()

        self._server.publish(message)
        self.bytes_sent = self._server.bytes_sent
        if update.touches:
            self.latency.add(time.monotonic() - update.born)

    def stop(self) -> None:
        """The server takes its messages in order, so closing it sends the rest."""

    def close(self, deadline: float) -> None:
        self._server.close()


def _for_newcomer(update: Update, client: Client) -> Update:
    """A finger that landed before it joined begins with a down, in the wrong place, so ends as a cancel."""
    if client.inherited is None:
        client.inherited = {each.id for each in update.touches if each.state == "move"}
        return update.for_newcomer()
    ended = client.inherited.intersection(each.id for each in update.touches if each.state == "up")
    client.inherited -= ended
    touches = [each._replace(cancelled=True) if each.id in ended else each for each in update.touches]
    return update._replace(touches=touches)
