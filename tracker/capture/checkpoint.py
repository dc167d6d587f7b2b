"""The files with which a recording begins in the middle of a run. See `docs/formats.md`."""

from pathlib import Path
from typing import Annotated, Literal

import cv2
import numpy as np
from pydantic import Field

from tracker.capture.images import read_image
from tracker.data.feedback import Checkpoint, Learnt
from tracker.errors import InputError
from tracker.support.files import Record, read_versioned
from tracker.support.writing import Files
from tracker.types import MAX_CAMERAS

NAME = "checkpoint.json"
PER_GREY = 256  # in a background's file, which has 16 bits

Positive = Annotated[float, Field(gt=0, le=1000)]


class StoredCamera(Record):
    """What was known of one camera, beside its background."""

    camera: int = Field(ge=1, le=MAX_CAMERAS)
    frames: int = Field(ge=0)
    noise_grey: Positive
    usual_finger: list[tuple[float, float, Positive]]


class Stored(Record):
    """The whole file."""

    version: Literal[1] = 1
    next_id: int = Field(ge=1)
    down_mm: dict[Annotated[int, Field(ge=1)], tuple[float, float]]
    cameras: list[StoredCamera]


def checkpoint_files(checkpoint: Checkpoint) -> Files:
    cameras = []
    for index, learnt in checkpoint.learnt.items():
        for name, picture in (("background", learnt.background_grey), ("noise", learnt.local_noise)):
            deep = np.clip(picture * PER_GREY, 0, 65_535).round().astype(np.uint16)
            yield _picture(index, name), bytes(cv2.imencode(".png", deep)[1])
        usual = checkpoint.usual_fingers.get(index, [])
        cameras.append(
            StoredCamera(
                camera=index + 1, frames=learnt.frames, noise_grey=learnt.noise_grey, usual_finger=usual
            )
        )
    down_mm = {id_: (place.real, place.imag) for id_, place in checkpoint.down_mm.items()}
    stored = Stored(next_id=checkpoint.next_id, down_mm=down_mm, cameras=cameras)
    yield NAME, stored.model_dump_json().encode()


def load_checkpoint(folder: Path) -> Checkpoint | None:
    if not (folder / NAME).exists():
        return None
    stored = read_versioned(folder / NAME, Stored, "checkpoint", "Delete it, and the rest still plays.")
    learnt = {}
    for each in stored.cameras:
        pictures = []
        for path in (folder / _picture(each.camera - 1, name) for name in ("background", "noise")):
            if not isinstance(picture := read_image(path), np.ndarray):
                raise InputError(f"{path} is damaged. Delete {folder / NAME}, and the rest still plays.")
            pictures.append(picture.astype(np.float32) / PER_GREY)
        learnt[each.camera - 1] = Learnt(pictures[0], each.frames, each.noise_grey, pictures[1])
    usual = {each.camera - 1: each.usual_finger for each in stored.cameras}
    return Checkpoint(
        learnt, usual, {id_: complex(*at) for id_, at in stored.down_mm.items()}, stored.next_id
    )


def _picture(camera: int, name: str) -> str:
    return f"camera-{camera + 1}/{name}.png"
