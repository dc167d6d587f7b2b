"""One showing of hands: small pictures, their settings and their prompts. On the disk it is a recording."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2

from tracker.calibration.adjustments import Adjustments
from tracker.capture.decoder import Decoder
from tracker.capture.recording import Recording, recording_files
from tracker.config import Camera, Config, Detection, Output
from tracker.data.pictures import Picture
from tracker.errors import InputError
from tracker.settings import CALIBRATION, CONFIG, Settings, load_settings
from tracker.support.frames import reduced_size
from tracker.support.writing import Files
from tracker.teaching.prompts import Prompt, prompts_file, prompts_of, since
from tracker.types import Frame, FrameSet

QUALITY = 95  # of the JPEGs: their errors are then below a camera's noise
STEP_S = 1 / 36  # at least, between pictures: a camera of 60 fps gives every other frame
IDLE_STEP_S, LANDING_S = 0.19, 1  # the same for frames that are this far from any prompt
FIRST_S, LEAD_S = 2, 8  # of the start, and before each prompt: the background is learnt from these


class Take(NamedTuple):
    """Its times count from its first frame set."""

    settings: Settings
    frame_sets: Sequence[FrameSet]
    prompts: Sequence[Prompt]

    def files(self) -> Files:
        yield from self.settings.files()
        yield prompts_file(self.prompts)
        yield from recording_files(self.frame_sets)

    def seen_with(self, **detection: object) -> "Take":
        written = self.settings.written.with_detection(**detection)
        return self._replace(settings=replace(self.settings, written=written))


def load_take(folder: Path) -> Take:
    settings = load_settings(folder / CONFIG, folder / CALIBRATION, "optional")
    return Take(settings, list(Recording(folder)), prompts_of(folder))


class Filmer:
    """Keeps frames at the size that the detector works at."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._rig = settings, settings.rig()
        self._decoder, self._frame_sets = Decoder(self._rig), list[FrameSet]()
        self._kept_at = defaultdict[int, float](lambda: -math.inf)

    def shrunk(self, frame_set: FrameSet, step_s: float) -> FrameSet | None:
        """Return those of its pictures that come at least so long after their camera's last."""
        frames: list[Frame | None] = [None] * len(frame_set.frames)
        for camera, picture in self._decoder.decode(frame_set, self._rig).pictures.items():
            if frame_set.times[camera] - self._kept_at[camera] >= step_s:
                frames[camera], self._kept_at[camera] = _small_jpeg(picture), frame_set.times[camera]
        return FrameSet(frames, frame_set.times) if any(frames) else None

    def add(self, frame_set: FrameSet, step_s: float = STEP_S) -> None:
        if small := self.shrunk(frame_set, step_s):
            self._frame_sets.append(small)

    def settings(self) -> Settings:
        """Return those with which the small pictures are tracked as the whole ones were."""
        views, config = self._decoder.views, self._rig.config
        if not views.known or len(views.known) < views.count:
            raise InputError("A camera gave no picture, so nothing is known of its part.")
        cameras = [
            Camera(size=view.mount.mapping.size, shrink=view.scale).model_copy(  # type: ignore[arg-type]
                update=config.camera_at(n).model_dump(include={"name", "ignore", "flip", "rotation"})
            )
            for n, view in sorted(views.known.items())
        ]
        written = Config(
            surface=config.surface,
            detection=Detection(
                **config.detection.model_dump(include={"polarity", "finger_mm", "threshold"})
            ),
            background=config.background,
            tracking=config.tracking,
            camera=cameras,
            output=Output(region=config.output.region),
        )
        return replace(self._settings, written=written, adjustments=Adjustments())

    def take(self, asked: Sequence[Prompt]) -> Take:
        """No threshold hides its fingers, and no lesson is in it."""
        settings, start = replace(self.settings(), lesson=None), max(self._frame_sets[0].times)
        return Take(
            settings,
            [each._replace(times=[t - start for t in each.times]) for each in self._frame_sets],
            since(start, asked),
        ).seen_with(threshold=None)


def film(frame_sets: Iterable[FrameSet], settings: Settings, asked: Sequence[Prompt]) -> Take:
    """Keep what these prompts need of a recording."""
    filmer, t, last = Filmer(settings), 0.0, max(asked, key=lambda each: each.end)
    first = math.inf
    for frame_set in frame_sets:
        if (t := max(frame_set.times)) > last.end:
            break
        since_s = t - (first := min(first, t))
        if since_s < FIRST_S / 4 or any(each.start - LANDING_S < t <= each.end for each in asked):
            filmer.add(frame_set)
        elif since_s < FIRST_S or any(0 < each.start - t < LEAD_S for each in asked):
            filmer.add(frame_set, IDLE_STEP_S)
    if late := [each for each in asked if each.start > t]:
        raise InputError(f"The recording ends at {t:.1f} s, before --fingers {late[0]}. Those are seconds.")
    return filmer.take(asked)


def _small_jpeg(picture: Picture) -> bytes:
    _, grey, view = picture
    (width, height), shrink = reduced_size(view.mount.mapping.size, view.scale), view.shrink
    whole = cv2.copyMakeBorder(grey, 0, shrink, 0, shrink, cv2.BORDER_REPLICATE)[
        : height * shrink, : width * shrink
    ]
    small = cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA)
    return bytes(cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1])
