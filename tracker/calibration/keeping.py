"""What becomes of a finished calibration: it is saved, or set aside for its faults."""

from pathlib import Path

from tracker.calibration.file import save_calibration
from tracker.calibration.session import Result
from tracker.config import Config
from tracker.errors import InputError
from tracker.files import check_replaceable, make_parent, write_atomically
from tracker.pictures.drawing import png
from tracker.pictures.targets import errors_picture


def describe(result: Result, config: Config) -> list[str]:
    errors = [
        f'Camera "{config.camera_name(index)}": {camera.error_mm:.2f} mm held-out error '
        f"on {len(camera.samples)} targets."
        for index, camera in enumerate(result.calibration.cameras)
    ]
    return errors + result.notes + result.gaps


def check_place(path: Path) -> None:
    """Fail before the targets are touched, and not after."""
    make_parent(path)
    check_replaceable(path)


def keep(result: Result, path: Path | None, force: bool = False) -> list[str]:
    """Save it with a picture of its errors, and say where. A calibration with gaps replaces no other."""
    replaces = bool(path and path.exists())
    gaps = ["It does not cover the whole surface."] if result.gaps and replaces else []
    faults = [] if force else result.faults + gaps
    if not path:
        if faults:
            raise InputError("\n".join(faults))
        return []
    target = path.with_name(f"{path.stem}-rejected{path.suffix}") if faults else path
    picture = target.with_name(f"{target.stem}-errors.png")
    save_calibration(result.calibration, target)
    write_atomically(picture, png(errors_picture(result)))
    if faults:
        fate = "unchanged" if replaces else "not written"
        remedy = f"{path} is {fate}. See {picture}; to use this result anyway, rename {target}."
        raise InputError("\n".join([*faults, remedy]))
    return [f"Saved {path}. Beside it, {picture.name} shows the error at each target."]
