"""The frames that a benchmark tracks. They lie in files, so that each trial can have a fresh process."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from tracker.capture.jpeg import picture_of
from tracker.config import USUAL_TAGS, Config
from tracker.errors import InputError
from tracker.settings import Settings
from tracker.simulator.table import Simulator, exact_calibration
from tracker.support.frames import size_of, size_text
from tracker.types import Array, Frame, FrameSet, Size

FPS = 60
STROKE_FRAMES, TAGS_ABREAST = 16, 6
EMPTY_FRAMES = 10  # of the first frame, to learn the background
WEBCAM = (cv2.IMWRITE_JPEG_QUALITY, 85)
MOST_BYTES = 150e6  # of a recording


@dataclass(frozen=True)
class Workload:
    """Frames to track, with their settings."""

    name: str
    settings: Settings
    files: Sequence[Path]  # a stack of frames for each camera; the first is the empty view

    @classmethod
    def simulated(cls, folder: Path, size: Size, fingers: int = 10, tags: int = 0) -> Self:
        """Fingers all over the surface, and rows of tags, each swinging to and fro."""
        table, rows = Simulator(size=size), max(round((fingers / 2) ** 0.5), 1)
        columns = -(-fingers // rows)
        for n in range(fingers):
            x, y = 50 + 820 * (n % columns + 0.5) / columns, 40 + 440 * (n // columns + 0.5) / rows
            table.press((x, y), t=0).turn((x + 12, y), 150, (STROKE_FRAMES - 1) / FPS)
        for n in range(tags):
            x, y = 50 + 820 * (n % TAGS_ABREAST + 0.5) / TAGS_ABREAST, 60 + 200 * (n // TAGS_ABREAST)
            table.tag(n, (x, y), t=0, angle=50 * n).turn((x + 12, y), 60, (STROKE_FRAMES - 1) / FPS)
        films = zip(*(table.frames(n / FPS) for n in range(-1, STROKE_FRAMES)), strict=True)
        name = f"2 x {size_text(size)}, {fingers} simulated fingers" + f" and {tags} tags" * bool(tags)
        settings = Settings(Config(markers=USUAL_TAGS if tags else None), exact_calibration(table))
        return cls(name, settings, _stored(folder, films))

    @classmethod
    def recorded(cls, folder: Path, frame_sets: Iterable[FrameSet], settings: Settings) -> Self:
        latest: dict[int, Array] = {}
        pairs = []
        for frame_set in frame_sets:
            pictures = enumerate(map(picture_of, frame_set.frames))
            latest |= {camera: picture for camera, picture in pictures if picture is not None}
            if len(latest) == len(frame_set.frames):
                pairs.append([latest[camera] for camera in sorted(latest)])
                if len(pairs) > 2 and len(pairs) * sum(frame.nbytes for frame in pairs[0]) > MOST_BYTES:
                    break
        if len(pairs) < 2:
            raise InputError(
                "A benchmark needs two or more frames from each camera. Give a longer recording."
            )
        name = f"{' + '.join(size_text(size_of(frame)) for frame in pairs[0])}, {len(pairs)} recorded frames"
        return cls(name, settings, _stored(folder, zip(*pairs, strict=True)))

    def pairs(self) -> list[list[Array]]:
        return [list(frames) for frames in zip(*map(np.load, self.files), strict=True)]


def as_jpegs(pairs: Sequence[Sequence[Array]]) -> list[list[bytes]]:
    """Encode them as a webcam does: with colour planes, though it sees none."""
    return [
        [cv2.imencode(".jpg", cv2.cvtColor(frame, cv2.COLOR_GRAY2BGR), WEBCAM)[1].tobytes() for frame in pair]
        for pair in pairs
    ]


def endless(pairs: Sequence[Sequence[Frame]]) -> Iterator[FrameSet]:
    """Play the empty view, and then the rest to and fro."""
    order = itertools.chain([pairs[0]] * EMPTY_FRAMES, itertools.cycle([*pairs[1:], *pairs[-2:1:-1]]))
    return (FrameSet(frames, [number / FPS] * len(frames)) for number, frames in enumerate(order))


def _stored(folder: Path, films: Iterable[Sequence[Array]]) -> list[Path]:
    """These replace the files of the workload before."""
    paths = []
    for camera, film in enumerate(films):
        paths.append(folder / f"camera-{camera}.npy")
        np.save(paths[-1], np.stack(film))
    return paths
