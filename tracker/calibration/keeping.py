"""What becomes of a finished calibration: it is saved, or set aside for its faults."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tracker.calibration.file import save_calibration
from tracker.calibration.solve import Result
from tracker.config import Config
from tracker.errors import InputError
from tracker.support.files import check_replaceable, make_parent, write_atomically


def describe(result: Result, config: Config) -> list[str]:
    errors = [
        f'Camera "{config.camera_name(index)}": {camera.error_mm:.2f} mm held-out error '
        f"on {len(camera.samples)} targets."
        for index, camera in enumerate(result.calibration.cameras)
    ]
    return errors + result.notes + result.gaps


@dataclass(frozen=True)
class Keeper:
    """Saves a result at `path`, if there is one, beside the PNG that `draw` makes of its errors."""

    path: Path | None
    draw: Callable[[Result], bytes]
    force: bool = False  # whatever its faults

    def check(self) -> None:
        """Fail before the targets are touched, and not after."""
        if self.path:
            make_parent(self.path)
            check_replaceable(self.path)

    def keep(self, result: Result) -> list[str]:
        """Save it, and say where. A calibration with gaps replaces no other."""
        path = self.path
        replaces = bool(path and path.exists())
        gaps = ["It does not cover the whole surface."] if result.gaps and replaces else []
        faults = [] if self.force else result.faults + gaps
        if not path:
            if faults:
                raise InputError("\n".join(faults))
            return []
        target = path.with_name(f"{path.stem}-rejected{path.suffix}") if faults else path
        picture = target.with_name(f"{target.stem}-errors.png")
        save_calibration(result.calibration, target)
        write_atomically(picture, self.draw(result))
        if faults:
            fate = "unchanged" if replaces else "not written"
            remedy = f"{path} is {fate}. See {picture}; to use this result anyway, rename {target}."
            raise InputError("\n".join([*faults, remedy]))
        return [f"Saved {path}. Beside it, {picture.name} shows the error at each target."]
