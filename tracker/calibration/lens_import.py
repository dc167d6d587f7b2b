"""Lens files of OpenCV, ROS, Kalibr, PhotonVision and calibdb. Their keys tell which."""

import json
import math
import re
from typing import Any

from tracker.calibration.lens_syntax import Unusable

MODELS = {
    "plumb_bob": "standard",
    "rational_polynomial": "standard",
    "radtan": "standard",
    "none": "standard",
    "pinhole": "standard",
    "rectilinear": "standard",
    "lensmodel_opencv": "standard",
    "equidistant": "fisheye",
    "equi": "fisheye",
    "fisheye": "fisheye",
}
MATRIX_KEYS = ("cameramatrix", "cameraintrinsics", "k", "intrinsics")
MOST_NUMBERS, MOST_AXES, LARGEST = 64, 3, 1e15  # of one entry: OpenCV's longest has 14 numbers
MOST_SKEW = 1e-3  # of the focal length

Table = dict[str, Any]


def has_matrix(table: Any) -> bool:
    return _first(_plain(table), *MATRIX_KEYS) is not None


def imported_lens(parsed: Any, camera: int | None) -> Table:
    """Return the fields of a LensFile. Of a file with several cameras, take the one with this index."""
    table = _chosen(_plain(parsed), camera)
    if not (matrix := _first(table, *MATRIX_KEYS)):
        raise Unusable("it has no camera_matrix, cameraMatrix, cameraIntrinsics, K or intrinsics")
    values = _numbers(matrix)
    if len(values) not in (4, 9):
        _model_of(table)  # its name explains more than the count
        raise Unusable(f"its camera matrix has {len(values)} numbers")
    fx, fy, cx, cy, skew = (*values, 0) if len(values) == 4 else (values[n] for n in (0, 4, 2, 5, 1))
    if abs(skew) > MOST_SKEW * abs(fx):
        raise Unusable(f"its camera matrix has a skew of {skew:g}. Measure it with none")
    terms = _first(table, "distortioncoefficients", "distortioncoeffs", "distcoeffs", "distortion", "d")
    if terms is None and _word(table.get("distortionmodel")) != "none":
        raise Unusable("it has no distortion_coefficients, dist_coeffs or D")
    model, distortion = _model_of(table), _numbers(terms or []) or [0.0] * 4
    if model == "fisheye" and not any(distortion[4:]):  # ROS pads them to five
        distortion = distortion[:4]
    return {
        "model": model,
        "size": _size(table),
        "focal_px": (fx, fy),
        "centre_px": (cx, cy),
        "distortion": distortion,
    }


def _plain(table: Any) -> Table:
    if not isinstance(table, dict):
        raise Unusable("it is no table of keys")
    return {re.sub(r"[\s_]", "", str(key).lower()): value for key, value in table.items()}


def _chosen(table: Table, camera: int | None) -> Table:
    """Kalibr has a table for each camera."""
    names = [key for key in table if re.fullmatch(r"cam\d+", key)]
    if len(names) < 2:
        return _plain(table[names[0]]) if names else table
    if camera is None:
        raise Unusable(
            f"it has {len(names)} cameras. Name it as `lens` in the config, where each takes its own"
        )
    if f"cam{camera}" not in names:
        raise Unusable(f"it has no cam{camera}")
    return _plain(table[f"cam{camera}"])


def _model_of(table: Table) -> str:
    names = [_word(table[key]) for key in ("cameramodel", "distortionmodel", "lensmodel") if table.get(key)]
    for name in names:
        if name not in MODELS:
            raise Unusable(f'its model "{name}" is not known. These are: {", ".join(MODELS)}')
    flagged = _word(table.get("fisheyemodel")) in ("1", "1.0", "true")
    return "fisheye" if flagged or "fisheye" in map(MODELS.get, names) else "standard"


def _size(table: Table) -> list[float]:
    size = _first(table, "cameraresolution", "resolution", "imagesize", "imgsize")
    named = table | _plain(size) if isinstance(size, dict) else table
    sides = [_first(named, f"image{side}", side) for side in ("width", "height")]
    if not (size := sides if all(sides) else size):
        raise Unusable("it does not say the picture's size. Add image_width and image_height")
    return [int(side) if side.is_integer() else side for side in _numbers(size)]


def _first(table: Table, *keys: str) -> Any:
    return next((table[key] for key in keys if key in table), None)


def _numbers(value: Any) -> list[float]:
    """Take a list, a matrix of any shape, or words. Through YAML's aliases, a short one can hold billions."""
    value = _plain(value).get("data", "nothing") if isinstance(value, dict) else value
    values = value.split(maxsplit=MOST_NUMBERS) if isinstance(value, str) else [value]
    for _ in range(MOST_AXES):
        rows = [each if isinstance(each, list) else [each] for each in values]
        if sum(map(len, rows)) > MOST_NUMBERS:
            raise Unusable(f"it has more than {MOST_NUMBERS} numbers in one matrix")
        values = [each for row in rows for each in row]
    return [_number(each) for each in values]


def _number(value: Any) -> float:
    try:
        number = float(value)
    except (ValueError, TypeError):
        number = math.nan
    if not abs(number) < LARGEST:
        raise Unusable(f"it has {_shown(value)} where numbers belong")
    return number


def _word(value: Any) -> str:
    return "" if value is None else _shown(value).strip('"').strip().lower()


def _shown(value: Any) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    return json.dumps(value[:40] + "..." * (len(value) > 40) if isinstance(value, str) else value)
