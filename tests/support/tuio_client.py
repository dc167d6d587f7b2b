"""python-tuio, as a client that we did not write."""

import contextlib
import functools
import socket

from pythontuio import TuioClient

from support.sending import free_port


@contextlib.contextmanager
def tuio_client(listener):
    """Yield the output that reaches it, and a function that has it take one datagram."""
    with socket.socket(type=socket.SOCK_DGRAM) as line:
        line.bind(("127.0.0.1", 0))
        line.settimeout(10)
        client = TuioClient(line.getsockname())
        client.add_listener(listener)
        target = f"tuio:127.0.0.1:{line.getsockname()[1]}"
        yield target, lambda: client.call_handlers_for_packet(*line.recvfrom(65_536))


@contextlib.contextmanager
def tuio_tcp_client(listener):
    """It has no TCP of its own, so it is handed each bundle of the stream."""
    address = "127.0.0.1", free_port()
    client = TuioClient(address)
    client.add_listener(listener)
    with contextlib.ExitStack() as stack:

        @functools.cache
        def stream():
            return stack.enter_context(
                stack.enter_context(socket.create_connection(address, 10)).makefile("rb")
            )

        def receive():
            client.call_handlers_for_packet(stream().read(int.from_bytes(stream().read(4))), address)

        yield f"tuio-tcp:{address[1]}", receive
