"""Filming the live cameras for `record`."""

import contextlib
import logging
from pathlib import Path

from tracker.backends.choice import choose_backend
from tracker.capture.recording import TOUCHES, Recorder
from tracker.cli import stopping
from tracker.cli.running import stop_on_signals, until
from tracker.cli.sources import open_live
from tracker.flags import Flags
from tracker.output.outputs import Outputs
from tracker.runtime.health import closing_lines
from tracker.runtime.loop import Loop
from tracker.support.writing import fill_folder

log = logging.getLogger(__name__)


def film(folder: Path, seconds: float | None, flags: Flags) -> None:
    settings = flags.in_usual_places().load()
    rig = settings.rig(len(settings.config.camera) or None)
    chosen = choose_backend(rig)  # it takes a while, and the cameras' first frames count
    with open_live(settings.config) as cameras, Outputs(settings.config) as outputs:
        loop = Loop(settings, chosen, outputs)
        stop_on_signals(loop)
        with contextlib.closing(Recorder(folder, len(cameras.feeds))) as recorder:
            fill_folder(folder, settings.files())
            specs = [*settings.config.output.targets, f"jsonl:{folder / TOUCHES}"]
            outputs.use(settings.config.with_targets(specs))
            loop.subscribe(lambda frame_set, _: recorder.add(frame_set))
            log.info("Recording into %s. Ctrl-C ends it.", folder)
            stopping.is_the_way_out()
            loop.run(until(seconds, cameras))
    log.info("%s", "\n".join(closing_lines(loop, cameras.feeds)))
