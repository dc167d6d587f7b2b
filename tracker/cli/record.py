"""`record`."""

import contextlib
import logging
from pathlib import Path
from typing import Annotated

import typer

from tracker.capture.recording import TOUCHES, Recorder
from tracker.cli import options
from tracker.cli.running import stop_on_signals, until
from tracker.cli.sources import open_live
from tracker.daemon.control import ask
from tracker.detect.binarize.choice import choose_backend
from tracker.errors import InputError, RunError
from tracker.flags import Flags
from tracker.output.outputs import Outputs
from tracker.runtime.health import closing_lines
from tracker.runtime.loop import Loop

log = logging.getLogger(__name__)


def record(
    folder: Annotated[Path | None, typer.Argument(help="A new folder for the recording.")] = None,
    seconds: options.Seconds = None,
    last: Annotated[
        bool, typer.Option("--last", help="Have the running daemon save its last seconds, and print where.")
    ] = False,
    config: options.Config = None,
    calibration: options.Calibration = None,
    output: options.Outputs = None,
    backend: options.Backend = None,
    device: options.Device = None,
) -> None:
    """Record the cameras without loss, with their settings, for `replay` or a bug report."""
    if last == bool(folder):
        raise InputError("Give either a new folder to record into, or --last.")
    if not folder:
        if not (answer := ask("save", config, timeout_s=None)):
            raise RunError(
                "No daemon is running, so there are no last seconds. Give a folder to record into."
            )
        print(answer["folder"])
        return
    settings = Flags(config, calibration, backend, device, output or []).in_usual_places().load()
    rig = settings.rig(len(settings.config.camera) or None)
    chosen = choose_backend(rig)  # it takes a while, and the cameras' first frames count
    with open_live(settings.config) as cameras, Outputs(settings.config) as outputs:
        loop = Loop(settings, chosen, outputs)
        stop_on_signals(loop)
        with contextlib.closing(Recorder(folder, len(cameras.feeds))) as recorder:
            settings.save(folder)
            specs = [*settings.config.output.targets, f"jsonl:{folder / TOUCHES}"]
            outputs.use(settings.config.with_targets(specs))
            loop.subscribe(lambda frame_set, _: recorder.add(frame_set))
            log.info("Recording into %s. Ctrl-C ends it.", folder)
            loop.run(until(seconds, cameras))
    log.info("%s", "\n".join(closing_lines(loop, cameras.feeds)))
