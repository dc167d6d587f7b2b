"""Real clips and their labels. A clip is replayed with no calibration: only its size is given."""

import json
import tempfile
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from tracker.errors import InputError
from tracker.support.files import read_text
from training.accuracy.command import twintouch

Labels = TypeVar("Labels", bound=BaseModel)


def read_labels(path: Path, model: type[Labels]) -> dict[str, Labels]:
    """Return them by the name of their clip."""
    try:
        adapter = TypeAdapter(dict[str, model])  # type: ignore[valid-type]
        return adapter.validate_json(read_text(path, "labels"))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "its start"
        raise InputError(f"{path}, at {place}: {first['msg']}. docs/accuracy.md has the format.") from None


def replayed(clip: Path, size_mm: tuple[float, float], polarity: str, last_labelled: int) -> list[Any]:
    """Return each frame's line of JSON."""
    with tempfile.TemporaryDirectory() as folder:
        surface = "[surface]\nwidth_mm = {}\nheight_mm = {}\n".format(*size_mm)
        (config := Path(folder, "config.toml")).write_text(
            f"{surface}[detection]\npolarity = {json.dumps(polarity)}\n"
        )
        lines = twintouch("replay", clip, "--config", config, "--output", "jsonl:-").splitlines()
    if last_labelled >= len(lines):
        raise InputError(f"{clip} ends before frame {last_labelled}, which has labels. Is it the right clip?")
    return [json.loads(line) for line in lines]
