"""Where a command's frames and settings come from."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tracker.backends.choice import choose_backend
from tracker.capture.clips import Clip, open_clip
from tracker.capture.live import LiveCameras
from tracker.capture.recording import Recording, is_recording
from tracker.capture.replay import Replay
from tracker.config import WHOLE, Config, Surface
from tracker.daemon.control import refuse_held
from tracker.daemon.report import recording_in
from tracker.data.feedback import Checkpoint
from tracker.errors import InputError
from tracker.flags import Flags
from tracker.output.outputs import Outputs
from tracker.runtime.loop import Loop
from tracker.settings import CALIBRATION, CONFIG, Need, Settings
from tracker.teaching.lessons import refreshed


@contextlib.contextmanager
def unpacking(videos: Sequence[Path]) -> Iterator[Sequence[Path]]:
    """Yield them as they are, or the recording that is in a report."""
    if len(videos) == 1 and videos[0].suffix.lower() == ".zip":
        with recording_in(videos[0]) as folder:
            yield [folder]
    else:
        yield videos


def open_recorded(
    videos: Sequence[Path], flags: Flags, fps: float | None
) -> tuple[Replay | Recording, Settings]:
    if not any(map(is_recording, videos)):
        settings = flags.load()
        return Replay(_clips(videos, settings.config, fps)), settings
    if len(videos) > 1:
        raise InputError("A folder from `twintouch record` holds all the cameras. Give it alone.")
    (folder,) = videos
    if not flags.config:  # it may come from another machine, whose ports and devices are not ours
        flags = replace(flags, config=folder / CONFIG, foreign=True)
    if not flags.calibration:
        need: Need = "unused" if flags.need == "unused" else "optional"
        flags = replace(flags, calibration=folder / CALIBRATION, need=need)
    return Recording(folder), flags.load()


def _clips(videos: Sequence[Path], config: Config, fps: float | None) -> list[Clip]:
    """Cameras that are parts of one video share it, whether it is named once or for each."""
    if len(videos) == 1 and config.camera and all(camera.part != WHOLE for camera in config.camera):
        videos = [*videos] * len(config.camera)
    clips: dict[object, Clip] = {}
    keys = [n if config.camera_at(n).part == WHOLE else path.resolve() for n, path in enumerate(videos)]
    for index, (key, path) in enumerate(zip(keys, videos, strict=True)):
        if key not in clips:
            clips[key] = open_clip(path, config.camera_at(index), fps)
    return [clips[key] for key in keys]


@contextlib.contextmanager
def open_live(config: Config) -> Iterator[LiveCameras]:
    """Return the cameras once each has sent a frame."""
    refuse_held([camera.device for camera in config.camera])
    with LiveCameras(config, patient=False) as cameras:
        cameras.wait_for_all()
        yield cameras


def make_loop(
    settings: Settings, cameras: int, outputs: Outputs | None = None, start: Checkpoint | None = None
) -> Loop:
    settings = refreshed(settings)
    return Loop(settings, choose_backend(settings.rig(cameras)), outputs or Outputs(Config()), start)


def lesson_beside(videos: Sequence[Path], calibration: Path | None) -> Path | None:
    """With no calibration to lie beside, a lesson lies beside the recording that it was learnt from."""
    if calibration or not videos:
        return None
    first = videos[0].resolve()
    return first.parent / f"{first.name if first.is_dir() else first.stem}.lesson"


def surface_of(text: str | None) -> Surface | None:
    """Read the value of `--surface`."""
    try:
        return (
            Surface(**dict(zip(Surface.model_fields, map(float, text.lower().split("x")), strict=True)))
            if text
            else None
        )
    except ValueError:
        raise InputError(
            "--surface should be a width and a height of 20 to 20000 mm, such as 400x300."
        ) from None
