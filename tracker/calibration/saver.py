"""What becomes of a finished calibration: it is saved, or set aside for its faults."""

import contextlib
import math
import statistics
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from tracker.calibration.corrections import carry_corrections
from tracker.calibration.file import Calibration, load_calibration, save_calibration
from tracker.calibration.solve import Result
from tracker.config import Config
from tracker.errors import InputError
from tracker.geometry.finger_size import is_implausible, size_doubt
from tracker.support.contents import Contents
from tracker.support.saving import check_replaceable, save
from tracker.support.writing import make_parent


def error_text(name: str, errors_mm: Collection[float]) -> str:
    typical_mm = math.hypot(*errors_mm) / len(errors_mm) ** 0.5
    return f'Camera "{name}": {typical_mm:.2f} mm held-out error on {len(errors_mm)} targets.'


def describe(result: Result, config: Config) -> list[str]:
    """The figures of a faulty fit would only mislead."""
    if result.faults:
        return []
    errors = [error_text(config.camera_name(index), mm.values()) for index, mm in result.errors_mm.items()]
    width_mm = statistics.median(result.calibration.widths_mm)
    doubt = [size_doubt(result.calibration.surface, width_mm)] if is_implausible(width_mm) else []
    return errors + result.notes + result.gaps + doubt


@dataclass(frozen=True)
class Saver:
    """Saves a result at `path`, if there is one, beside the PNG that `draw` makes of its errors."""

    path: Path | None
    draw: Callable[[Result], bytes]
    force: bool = False  # whatever its faults

    def check(self) -> None:
        """Fail before the targets are touched, and not after."""
        if self.path:
            make_parent(self.path)
            check_replaceable(self.path, Contents.CALIBRATION)

    def stored(self) -> Calibration:
        if not (self.path and self.path.exists()):
            raise InputError("There is no calibration to build on yet. Calibrate all the cameras first.")
        return load_calibration(self.path)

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
        if result.errors_mm:  # a realign has none
            save(picture, self.draw(result))
        with contextlib.suppress(InputError):  # there are none to keep, or the daemon will find them again
            carry_corrections(load_calibration(target), result.calibration, target)
        save_calibration(result.calibration, target)
        if faults:
            fate = "unchanged" if replaces else "not written"
            see = f" See {picture}." * bool(result.errors_mm)
            remedy = f"{path} is {fate}.{see} To use this result anyway, rename {target}."
            raise InputError("\n".join([*faults, remedy]))
        beside = f" Beside it, {picture.name} shows the error at each target." * bool(result.errors_mm)
        return [*result.faults, f"Saved {path}.{beside}"]
