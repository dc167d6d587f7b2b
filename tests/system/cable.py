"""A network cable between the browser and the page's server, which can be pulled."""

import contextlib
import socket
import threading


class Cable:
    """Pulled, it carries nothing and closes nothing, as a real one does."""

    def __init__(self, server_port):
        self._listener, self._server_port = socket.create_server(("127.0.0.1", 0)), server_port
        self.link, self._plugged = f"http://127.0.0.1:{self._listener.getsockname()[1]}/", threading.Event()
        self.plug()
        threading.Thread(target=self._accept, daemon=True).start()

    def pull(self):
        self._plugged.clear()

    def plug(self):
        self._plugged.set()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, far = (
                    self._listener.accept()[0],
                    socket.create_connection(("127.0.0.1", self._server_port)),
                )
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink):
        with source, contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                self._plugged.wait()
                sink.sendall(data)
            self._plugged.wait()
            sink.shutdown(socket.SHUT_RDWR)
