"""A line between two of one user's processes, known by a path."""

import contextlib
import os
import secrets
import socket
import socketserver
import sys
from pathlib import Path

from tracker.support.system import disk

Handler = type[socketserver.BaseRequestHandler]

if sys.platform == "win32":  # its Python has no Unix sockets. A private file has a local port, and its key
    from tracker.support.system.machine import is_running

    KEY_BYTES, KEY_S = 32, 2

    def connect(path: Path, timeout_s: float | None) -> socket.socket:
        try:
            pid, port, key = path.read_bytes().split()
            if not is_running(int(pid)):  # its port may be another program's by now
                raise ConnectionRefusedError
            line = socket.create_connection(("127.0.0.1", int(port)), timeout_s)
        except ValueError as error:
            raise ConnectionRefusedError from error
        line.sendall(key)
        return line

    class _Server(socketserver.ThreadingTCPServer):
        """It hears only those who could read its file."""

        key = secrets.token_hex(KEY_BYTES // 2).encode()

        def finish_request(self, request: socket.socket, address: object) -> None:
            with contextlib.suppress(OSError):
                request.settimeout(KEY_S)
                if secrets.compare_digest(request.recv(KEY_BYTES), self.key):
                    super().finish_request(request, address)

    def _bound(path: Path, handler: Handler) -> socketserver.ThreadingTCPServer:
        server = _Server(("127.0.0.1", 0), handler)
        disk.write_new(path, b"%d %d %s" % (os.getpid(), server.server_address[1], server.key), 0o600)
        return server

else:

    def connect(path: Path, timeout_s: float | None) -> socket.socket:
        line = socket.socket(socket.AF_UNIX)
        line.settimeout(timeout_s)
        try:
            line.connect(str(path))
        except OSError:
            line.close()
            raise
        return line

    def _bound(path: Path, handler: Handler) -> socketserver.ThreadingUnixStreamServer:
        server = socketserver.ThreadingUnixStreamServer(str(path), handler)
        path.chmod(0o660)
        return server


def listen(path: Path, handler: Handler) -> socketserver.BaseServer:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        connect(path, 1).close()
    except OSError:
        path.unlink(missing_ok=True)
    else:
        raise OSError("another daemon answers there")
    server = _bound(path, handler)
    server.daemon_threads = True
    return server
