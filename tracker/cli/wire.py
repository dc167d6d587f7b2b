"""`send-test` and `mock-board`: the two ends of the wire, with no camera."""

import contextlib
import json
import logging
import sys
import time
from collections.abc import Callable, Iterator
from typing import Annotated

import typer

from tracker.capture.replay import Pace
from tracker.cli import options
from tracker.cli.output_option import Targets
from tracker.config import WHOLE, Output
from tracker.errors import InputError, RunError
from tracker.flags import Flags
from tracker.output.contract import Update
from tracker.output.kinds import needs_pace
from tracker.output.links import open_port
from tracker.output.mock_board import POLL_S, BoardEvent, Receiver
from tracker.output.outputs import Outputs
from tracker.simulator.gestures import GESTURES, true_touches
from tracker.simulator.script import Script
from tracker.support.system.ports import PORT_ERRORS, MockPort

log = logging.getLogger(__name__)


def send_test(
    gestures: Annotated[
        list[str] | None, typer.Argument(metavar="[GESTURE]...", help=f"Of {', '.join(GESTURES)}; else all.")
    ] = None,
    output: Targets = None,
    config: options.Config = None,
    baud: options.Baud = None,
    fps: Annotated[float, options.number(10, 1000, "Updates a second.")] = 60,
    repeat: Annotated[int, options.number(1, 1000, "Play the gestures this many times.")] = 1,
) -> None:
    """Send known gestures, to prove an output and its host before a camera is mounted."""
    script = Script()
    for name in (gestures or list(GESTURES)) * repeat:
        if name not in GESTURES:
            raise InputError(f'There is no gesture "{name}". Choose from {", ".join(GESTURES)}.')
        GESTURES[name](script)
    settings = Flags(config, outputs=output or None, need="unused").in_usual_places().load().config
    if not settings.output.targets:
        raise InputError(
            "There is nowhere to send to. Give --output, such as usb, serial:/dev/ttyUSB0 or mock."
        )
    # The gestures span the display, wherever on the surface that is.
    settings = settings.model_copy(update={"surface": settings.display})
    settings = settings.with_output(baud=baud or settings.output.baud, region=WHOLE)
    pace, at_pace = Pace(), needs_pace(settings.output.targets)
    with Outputs(settings, paced=at_pace) as outputs:
        outputs.wait_until_ready(for_clients=True)
        for frame, (touches, t) in enumerate(true_touches(script, fps)):
            if at_pace:
                pace.wait(t)
            outputs.send(Update(frame, t, touches, time.monotonic()))
        if problems := [each.problem for each in outputs.all if each.problem]:
            raise RunError(" ".join(problems))
    log.info("Sent %d touches.", len(script.strokes))


def mock_board(
    port: Annotated[str | None, typer.Option(metavar="TTY", help="Read this real port, not a mock.")] = None,
    baud: options.Baud = None,
    as_json: options.Json = False,
) -> None:
    """Be the board: print a port to send to, then the contacts that arrive on it."""
    receiver, told_at, reports = Receiver(), time.monotonic(), 0
    with _line(port, baud or Output().baud) as (path, read):
        print(json.dumps({"port": path}) if as_json else path, flush=True)
        log.info("Listening on %s. Ctrl-C ends it.", path)
        try:
            while True:
                for event in receiver.feed(read(), time.monotonic()):
                    print(json.dumps(event._asdict()) if as_json else _event_text(event), flush=True)
                if (
                    time.monotonic() - told_at > 1
                    and (heard := receiver.reports + receiver.decoder.damaged) > reports
                ):
                    told_at, reports = time.monotonic(), heard
                    _tell(receiver)
        finally:
            _tell(receiver)


@contextlib.contextmanager
def _line(port: str | None, baud: int) -> Iterator[tuple[str, Callable[[], bytes]]]:
    if not port:
        with contextlib.closing(MockPort()) as mock:
            yield mock.path, lambda: mock.read(POLL_S)
        return

    def read() -> bytes:
        try:
            return bytes(wire.read(max(wire.in_waiting, 1)))
        except PORT_ERRORS as error:
            raise RunError(f"The port {port} went away ({error}). Check the cable.") from error

    with open_port(port, baud) as wire:
        wire.timeout = POLL_S
        yield port, read


def _event_text(event: BoardEvent) -> str:
    cameras = "+".join(str(camera + 1) for camera in event.cameras)
    return f"{event.kind:<6} id {event.id:<3} x {event.x:.4f}  y {event.y:.4f}  camera {cameras}"


def _tell(receiver: Receiver) -> None:
    print(
        f"{len(receiver.contacts)} contacts, {receiver.rate.per_second()} reports a second; "
        f"{receiver.reports} reports, {receiver.decoder.damaged} CRC errors, {receiver.gaps} gaps",
        file=sys.stderr,
    )
