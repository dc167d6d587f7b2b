"""Serial ports: how they fail, and one with no hardware."""

import contextlib
import os
import select
import socket
import sys

if sys.platform == "win32":
    PORT_ERRORS = (OSError,)

    class MockPort:
        """Windows has no pseudo-terminals. pyserial takes this URL for a port."""

        def __init__(self) -> None:
            self._listener, self._senders = socket.create_server(("127.0.0.1", 0)), list[socket.socket]()
            self.path = f"socket://127.0.0.1:{self._listener.getsockname()[1]}"

        def read(self, timeout_s: float) -> bytes:
            for each in select.select([*self._senders, self._listener], [], [], timeout_s)[0]:
                if each is self._listener:
                    self._senders.append(each.accept()[0])
                    return self.read(0)
                with contextlib.suppress(OSError):
                    if data := each.recv(65_536):
                        return data
                self._senders.remove(each)
                each.close()
            return b""

        def close(self) -> None:
            for each in self._listener, *self._senders:
                each.close()

else:
    import termios
    import tty

    PORT_ERRORS = (OSError, termios.error)

    class MockPort:
        """What is written to `path` can be read here."""

        def __init__(self) -> None:
            self._near, self._far = os.openpty()  # holding the far end too lets senders come and go
            tty.setraw(self._far)
            self.path = os.ttyname(self._far)

        def read(self, timeout_s: float) -> bytes:
            return os.read(self._near, 65_536) if select.select([self._near], [], [], timeout_s)[0] else b""

        def close(self) -> None:
            os.close(self._near)
            os.close(self._far)
