"""Other programs' lens files: OpenCV's tools and samples, ROS 1 and 2, and Kalibr. Their keys tell which."""

import re
from typing import Any
from xml.etree import ElementTree

import numpy as np
import yaml

MODELS = {
    "plumb_bob": "standard",
    "rational_polynomial": "standard",
    "radtan": "standard",
    "none": "standard",
    "pinhole": "standard",
    "equidistant": "fisheye",
    "equi": "fisheye",
    "fisheye": "fisheye",
}
MOST_SKEW = 1e-3  # of the focal length

Table = dict[str, Any]


class Unusable(Exception):
    """Says why, to follow the file's name."""


def imported_lens(text: str, camera: int | None) -> Table:
    """Return the fields of a LensFile. Of a file with several cameras, take the one with this index."""
    table = _chosen(_plain(_parsed(text.strip())), camera)
    if not (matrix := _first(table, "cameramatrix", "k", "intrinsics")):
        raise Unusable("it has no camera_matrix, cameraMatrix, K or intrinsics")
    values = _numbers(matrix)
    if len(values) not in (4, 9):
        _model_of(table)  # its name explains more than the count
        raise Unusable(f"its camera matrix has {len(values)} numbers")
    fx, fy, cx, cy, skew = (*values, 0) if len(values) == 4 else (values[n] for n in (0, 4, 2, 5, 1))
    if abs(skew) > MOST_SKEW * abs(fx):
        raise Unusable(f"its camera matrix has a skew of {skew:g}. Measure it with none")
    terms = _first(table, "distortioncoefficients", "distortioncoeffs", "distcoeffs", "distortion", "d")
    if terms is None and str(table.get("distortionmodel", "")).lower() != "none":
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


def _parsed(text: str) -> Any:
    try:
        if text.startswith("<"):
            return _from_xml(ElementTree.fromstring(text))
        if re.search(r"^\[image\]", text, re.MULTILINE | re.IGNORECASE):
            return _from_ini(text)
        # OpenCV starts with a directive that is no YAML, and `ros2 topic echo` ends with an empty document.
        text = re.sub(r"^(%YAML|\s*//).*", "", text, flags=re.MULTILINE | re.IGNORECASE)
        return next(
            filter(None, yaml.load_all(text.expandtabs(), yaml.BaseLoader)), None
        )  # all is text, whatever its tag
    except (yaml.YAMLError, ElementTree.ParseError) as error:
        raise Unusable(f"it is damaged ({' '.join(str(error).split())})") from error


def _from_xml(element: ElementTree.Element) -> Any:
    return {child.tag: _from_xml(child) for child in element} or (element.text or "").strip().strip('"')


def _from_ini(text: str) -> Table:
    """ROS's ost.txt: a name on a line of its own, then rows of numbers."""
    pairs = re.findall(r"^([a-z ]+)\n([-+.\de\s]+)$", re.sub(r"#.*", "", text.lower()), re.MULTILINE)
    return dict(reversed(pairs))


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
    names = [str(table[key]).strip().lower() for key in ("cameramodel", "distortionmodel") if table.get(key)]
    for name in names:
        if name not in MODELS:
            raise Unusable(f'its model "{name}" is not known. These are: {", ".join(MODELS)}')
    flagged = str(table.get("fisheyemodel")).lower() in ("1", "true")
    return "fisheye" if flagged or "fisheye" in map(MODELS.get, names) else "standard"


def _size(table: Table) -> list[float]:
    sides = [_first(table, f"image{side}", side) for side in ("width", "height")]
    if not (size := sides if all(sides) else _first(table, "cameraresolution", "resolution", "imagesize")):
        raise Unusable("it does not say the picture's size. Add image_width and image_height")
    return [int(side) if side.is_integer() else side for side in _numbers(size)]


def _first(table: Table, *keys: str) -> Any:
    return next((table[key] for key in keys if key in table), None)


def _numbers(value: Any) -> list[float]:
    value = _plain(value).get("data", "nothing") if isinstance(value, dict) else value
    try:
        numbers: list[float] = (
            np.array(value.split() if isinstance(value, str) else value, float).ravel().tolist()
        )
    except (ValueError, TypeError) as error:
        raise Unusable(f"it has something else where numbers belong ({error})") from error
    return numbers
