"""The list of commands."""

import contextlib
import functools
import importlib
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from tracker.version import version

# Each is a module of `cli` and its function.
COMMANDS = {
    "Track": "demo.demo first_try.try_ run.run replay.replay review.review record.record",
    "Look after": """status.status status.reload status.stop link.link corrections.corrections
        backup.backup backup.restore report.report""",
    "Set up": """plan.plan doctor.init doctor.doctor doctor.gadget calibrate.calibrate calibrate.targets
        teach.teach lens.lens markers.markers script.script snapshot.snapshot""",
    "Test": "exam.exam wire.send_test wire.mock_board bench.bench",
}


class _PlainFlags:
    """Shows flags in the help as taking no value. Some releases of typer would put <bool> beside them."""

    def get_params(self, context: Any) -> Any:
        params = super().get_params(context)  # type: ignore[misc]
        for param in params:
            if getattr(param, "is_flag", False):
                param.metavar = ""
        return params


class _Group(_PlainFlags, TyperGroup):
    """`twintouch` itself."""


class _Command(_PlainFlags, TyperCommand):
    """One of its commands."""


def _print_version(asked: bool) -> None:
    if asked:
        print(f"twintouch {version()}")
        raise typer.Exit


def _twintouch(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Cameras in, touches out of a USB cable, a UART or a socket. Start with `twintouch demo`."""


def _ending_quietly(command: Callable[..., None]) -> Callable[..., None]:
    """`stopping` judges a Ctrl-C, and a reader may close its pipe. Typer would count both as failures."""

    @functools.wraps(command)
    def quiet(**options: object) -> None:
        with contextlib.suppress(KeyboardInterrupt, BrokenPipeError):
            command(**options)

    return quiet


def _word_for(function: str) -> str:
    return function.rstrip("_").replace("_", "-")


def app_for(words: Sequence[str]) -> typer.Typer:
    """If they name a command, only that one is loaded. All of them take seconds on a small board."""
    app = typer.Typer(cls=_Group, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_twintouch)
    every = [(panel, *each.split(".")) for panel, names in COMMANDS.items() for each in names.split()]
    named = [each for each in every if _word_for(each[2]) in words[:1]]
    for panel, module, name in [] if words[:1] == ["--version"] else named or every:
        command = getattr(importlib.import_module(f"tracker.cli.{module}"), name)
        app.command(_word_for(name), cls=_Command, rich_help_panel=panel)(_ending_quietly(command))
    return app
