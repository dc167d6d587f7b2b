"""What the page may say."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from tracker.calibration.targets import Grid
from tracker.config import Exposure, Gain, Polarity, Region
from tracker.preview.stills import Layer
from tracker.runtime.installation import Rehearsed
from tracker.setup.meters import Meter
from tracker.support.files import Record

Pixels = Annotated[int, Field(ge=1, le=100_000)]

NEEDS = {
    "controls": ("camera",),
    "polarity": ("polarity",),
    "ignore": ("camera", "region"),
    "unignore": ("camera", "number"),
    "resume": ("screen",),
    "teach": ("screen",),
    "examine": ("screen",),
    "rehearse": ("event",),
}


class Question(Record):
    """One message. The first three kinds only look."""

    ask: Literal[
        "touches", "health", "cameras",
        "relearn", "controls", "polarity", "find light", "ignore", "unignore", "reset",
        "calibrate", "resume", "skip", "undo", "cancel", "teach", "unteach",
        "examine", "certify", "unreset", "rehearse",
    ]  # fmt: skip
    layer: Layer = "raw"
    meter: Meter | None = None

    camera: int | None = None
    exposure_ms: Exposure | None = None
    gain: Gain | None = None
    polarity: Polarity | None = None
    region: Region | None = None  # in the upright picture
    number: int | None = None  # of a region
    event: Rehearsed | None = None

    columns: int = Grid.columns
    rows: int = Grid.rows
    margin: float = Grid.margin
    realign: bool = False

    screen: Annotated[str, Field(max_length=40)] | None = None  # this page's name
    size: tuple[Pixels, Pixels] | None = None  # while it is full screen
    target: int | None = None  # the one that it shows

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if missing := [key for key in NEEDS.get(self.ask, ()) if getattr(self, key) is None]:
            raise ValueError(f'"{self.ask}" needs {" and ".join(missing)}')
        return self
