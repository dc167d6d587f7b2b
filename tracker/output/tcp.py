"""A TCP server with no thread of its own. A second thread made each touch wait half as long again."""

import contextlib
import logging
import select
import socket
import time
from collections import deque

from tracker.output.links import Link
from tracker.output.servers import MOST_BEHIND, MOST_CLIENTS, SOCKET_BYTES, cannot_serve

log = logging.getLogger(__name__)

GAP_S = 0.003  # TUIO's reference client drops two messages that it reads together. Under a frame at 240 fps


class TcpLink(Link):
    """Each message follows its length. Newcomers are let in with the next, which is never far off."""

    def __init__(self, name: str, host: str, port: int) -> None:
        self._name, self._free_at = name, 0.0
        self._unsent: dict[socket.socket, deque[bytes]] = {}
        self._listeners: list[socket.socket] = []
        try:
            for family, *_, address in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM):
                self._listeners.append(listener := socket.create_server(address, family=family))
                listener.setblocking(False)
        except (OSError, UnicodeError) as error:
            self.release()
            raise cannot_serve(name, error) from error

    @property
    def clients(self) -> int:
        return len(self._unsent)

    def write(self, data: bytes) -> float:
        if (early_s := self._free_at - time.monotonic()) > 0:
            time.sleep(early_s)
        for client, unsent in list(self._unsent.items()):
            unsent.append(len(data).to_bytes(4) + data)
            if not self._flush(client, unsent):
                del self._unsent[client]
                client.close()
        self._free_at = time.monotonic() + GAP_S
        for listener in select.select(self._listeners, [], [], 0)[0]:
            self._let_in(listener)
        return 0

    def release(self) -> None:
        for each in *self._listeners, *self._unsent:
            each.close()

    def _flush(self, client: socket.socket, unsent: deque[bytes]) -> bool:
        """Return whether the client stays."""
        try:
            while unsent:
                unsent[0] = unsent[0][client.send(unsent[0]) :]
                if not unsent[0]:
                    unsent.popleft()
        except BlockingIOError:
            if len(unsent) > MOST_BEHIND:
                log.warning("A client of %s does not read, and is dropped.", self._name)
        except OSError:
            return False
        return len(unsent) <= MOST_BEHIND

    def _let_in(self, listener: socket.socket) -> None:
        with contextlib.suppress(OSError):  # until nobody is waiting
            while True:
                client, _ = listener.accept()
                if len(self._unsent) >= MOST_CLIENTS:
                    log.warning("%s has %d clients, and turns another away.", self._name, MOST_CLIENTS)
                    client.close()
                    continue
                self._unsent[client] = deque()
                client.setblocking(False)
                client.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SOCKET_BYTES)
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
