"""`run`."""

import contextlib
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from tracker.calibration.saver import Saver
from tracker.cli import options
from tracker.cli.guidance import Terminal
from tracker.cli.output_option import Targets
from tracker.cli.running import page_at, stop_on_signals
from tracker.config import load_config
from tracker.daemon.service import Daemon
from tracker.errors import InputError
from tracker.flags import Flags
from tracker.setup.steps import SetupSteps
from tracker.support.logs import never_wait
from tracker.support.system import process
from tracker.tools.pictures.targets import errors_png


def run(
    config: options.Config = None,
    calibration: options.Calibration = None,
    output: Targets = None,
    web: options.Web = None,
    uncalibrated: Annotated[
        bool, typer.Option("--uncalibrated", help="Send to the board even with no calibration.")
    ] = False,
    backend: options.Backend = None,
    device: options.Device = None,
) -> None:
    """Track the live cameras until stopped. `twintouch reload` or SIGHUP reloads its files."""
    process.on_reload(None)
    never_wait()
    flags = Flags(config, calibration, backend, device, output or None).in_usual_places()
    if web or load_config(flags.config).daemon.web:  # the page can make the calibration
        flags = replace(flags, need="optional")
    with Daemon(flags, uncalibrated) as daemon:
        loop = daemon.loop
        stop_on_signals(loop)
        process.on_reload(lambda *_: loop.ask(daemon.reload))
        steps = SetupSteps(daemon, Saver(flags.calibration, errors_png))
        Terminal(loop, steps.guide)
        with contextlib.closing(_Page(web, daemon, steps, flags.config)) as page:
            page.follow_config()
            daemon.after_reload = page.follow_config
            daemon.run()


class _Page:
    """It is served where the flag says, or else where the config does."""

    def __init__(self, flag: str | None, daemon: Daemon, steps: SetupSteps, config: Path | None) -> None:
        self._flag, self._daemon, self._steps, self._config = flag, daemon, steps, config
        self._address: str | None = None
        self._serving = contextlib.ExitStack()
        self.close = self._serving.close

    def follow_config(self) -> None:
        """An address that cannot be had leaves it where it was."""
        if (address := self._flag or self._daemon.settings.config.daemon.web) != self._address:
            self.close()
            try:
                self._serve(address)
            except InputError:
                self._serve(self._address)
                raise

    def _serve(self, address: str | None) -> None:
        self._serving.enter_context(page_at(address, self._daemon, self._steps, self._config))
        self._address, self._daemon.serves_page = address, bool(address)
