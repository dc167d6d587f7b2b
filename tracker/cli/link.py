"""`link`."""

from pathlib import Path
from typing import Annotated

import typer

from tracker.cli import options
from tracker.cli.running import show_for_a_phone
from tracker.cli.status import running_daemon
from tracker.daemon.control import PAGE, ask
from tracker.errors import InputError
from tracker.support.scraping import config_with


def link(
    new_token: Annotated[
        bool, typer.Option("--new-token", help="Lock out all who have the old link.")
    ] = False,
    monitor: Annotated[
        bool, typer.Option("--monitor", help="Print a job for Prometheus, with a token that can only read.")
    ] = False,
    join: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Print this config of Prometheus, with the table in its job."),
    ] = None,
    config: options.Table = None,
) -> None:
    """Print the link to the page that is being served, with a QR code."""
    monitor |= bool(join)
    command = f"new {'monitor' if monitor else 'page'} token" if new_token else "link"
    if not (answer := ask(command, config, whom=PAGE)):
        running_daemon(config)
        raise InputError('The daemon serves no page. Set web = "0.0.0.0:8080" under [daemon], and reload it.')
    if monitor:
        print(config_with(answer["monitor"], join), end="")
    else:
        show_for_a_phone(answer["link"], answer["fingerprint"])
        print(answer["link"])
