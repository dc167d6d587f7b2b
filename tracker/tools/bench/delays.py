"""From a frame's arrival to its bytes leaving each output. The real loop runs at the cameras' pace.

Each output in turn sends to a reader here. `usb` and `uinput` are left out, since their touches would click.
"""

import os
import select
import socket
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from tracker.capture.replay import paced
from tracker.output.outputs import Outputs
from tracker.runtime.loop import Loop
from tracker.support.logs import muted
from tracker.tools.bench.subject import Choice
from tracker.tools.bench.timing import Figures, median
from tracker.tools.bench.workload import EMPTY_FRAMES, Workload, endless

HERE = "127.0.0.1"
PATIENCE_S = 0.1  # an output with no news may stay silent
UPGRADE = (
    "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)

# An output's target, and a function that gives the descriptor to read, once the output is open.
FarEnd = tuple[str, Callable[[], int]]


def delays(workload: Workload, choice: Choice, frames: int) -> Figures:
    backend, pairs, figures = choice.open(), workload.pairs(), {}
    for kind, far_end in FAR_ENDS.items():
        with muted(), ExitStack() as stack:
            target, connect = far_end(stack)
            outputs = stack.enter_context(
                Outputs(workload.settings.config.with_targets([f"{kind}:{target}"]))
            )
            reader, loop = connect(), Loop(workload.settings, backend, outputs)
            outputs.wait_until_ready(for_clients=True)
            frame_sets = endless(pairs)
            loop.take(next(frame_sets) for _ in range(2 * EMPTY_FRAMES))
            times_ms = []
            for frame_set in paced(next(frame_sets) for _ in range(frames)):
                while select.select([reader], [], [], 0)[0] and os.read(reader, 1 << 16):
                    pass
                arrival = time.monotonic()
                loop.take([frame_set])
                if select.select([reader], [], [], PATIENCE_S)[0]:
                    times_ms.append(1000 * (time.monotonic() - arrival))
        if times_ms:
            figures[kind] = median(times_ms)
    return {"delay_ms": figures}


def _terminal(stack: ExitStack) -> FarEnd:
    reader, port = (stack.enter_context(os.fdopen(each, "rb", 0)).fileno() for each in os.openpty())
    return os.ttyname(port), lambda: reader


def _pipe(stack: ExitStack) -> FarEnd:
    os.mkfifo(path := Path(stack.enter_context(tempfile.TemporaryDirectory()), "lines"))
    stack.callback(os.close, reader := os.open(path, os.O_RDWR))
    return str(path), lambda: reader


def _datagrams(stack: ExitStack) -> FarEnd:
    (reader := stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))).bind((HERE, 0))
    return f"{HERE}:{reader.getsockname()[1]}", reader.fileno


def _client(stack: ExitStack, greeting: str = "") -> FarEnd:
    with socket.create_server((HERE, 0)) as free:
        port = free.getsockname()[1]

    def connect() -> int:
        (reader := stack.enter_context(socket.create_connection((HERE, port)))).sendall(greeting.encode())
        return reader.fileno()

    return f"{HERE}:{port}", connect


FAR_ENDS: dict[str, Callable[[ExitStack], FarEnd]] = {
    "serial": _terminal,
    "penmount": _terminal,
    "jsonl": _pipe,
    "tuio": _datagrams,
    "tuio-tcp": _client,
    "tuio-ws": lambda stack: _client(stack, UPGRADE),
    "ws": lambda stack: _client(stack, UPGRADE),
}
