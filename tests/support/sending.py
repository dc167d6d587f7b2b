"""Touches by hand, for the tests of outputs."""

import contextlib
import socket
import time

from support.commands import eventually
from tracker.config import Config
from tracker.output.contract import Update
from tracker.output.outputs import Outputs
from tracker.types import Touch


def update(*touches, t=0.0):
    return Update(0, t, touches, time.monotonic())


def finger(state, x=0.25, id_=1, cancelled=False, size_mm=(14, 10), angle=90):
    return Touch(id_, state, x, 0.5, (0,), cancelled, *size_mm, angle)


def config_with(targets, **settings):
    return Config.model_validate({"output": {"targets": list(targets), **settings}})


def hold(outputs, condition):
    """Keep a finger down, as a running tracker does, until this is true."""
    eventually(lambda: outputs.send(update(finger("move"))) or condition())


@contextlib.contextmanager
def sending_to(*targets, **settings):
    with Outputs(config_with(targets, **settings)) as outputs:
        outputs.wait_until_ready()
        yield outputs


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
