"""`--output`. Its help loads every kind of output, so it is apart from the other flags."""

from typing import Annotated

import typer

from tracker.output.kinds import FORMS

Targets = Annotated[list[str] | None, typer.Option(metavar="SPEC", help=f"{FORMS}. Repeat it for several.")]
