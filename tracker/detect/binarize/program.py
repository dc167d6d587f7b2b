"""Building the kernels, with the constants that they share with the OpenCV back end."""

import warnings
from collections.abc import Iterable
from importlib.resources import files
from typing import Any

import numpy as np
import pyopencl as cl

from tracker.detect.binarize.layout import GREY, MAX_PEAKS, NEVER
from tracker.detect.contours import features, rings
from tracker.detect.contours.scorer import Scorer
from tracker.types import Array

SOURCES = ("common.cl", "contours.cl", "binarize.cl", "background.cl")


def build(context: Any, lanes: int, scorer: Scorer) -> Any:
    macros = {
        "LANES": lanes,
        "MAX_PEAKS": MAX_PEAKS,
        "NEVER": NEVER,
        "GREY": GREY,
        "RING_RADII": _floats(rings.RINGS),
        "NEAR_RINGS": rings.NEAR_RINGS,
        "BACKGROUND_RING_LIST": ", ".join(map(str, rings.BACKGROUND_RINGS)),
        "ARRIVAL_RING_LIST": ", ".join(map(str, rings.ARRIVAL_RINGS)),
        "FIRST_FINGER_RING": rings.FINGER_RINGS[0],
        "LAST_FINGER_RING": rings.FINGER_RINGS[-1],
        "TURN_LIST": ", ".join(map(str, rings.TURNS)),
        "ALIKE": _floats([features.ALIKE]),
        "COSINES": f"((float16)({_floats(rings.DIRECTIONS.real)}))",
        "SINES": f"((float16)({_floats(rings.DIRECTIONS.imag)}))",
        "SKIRT": _floats([features.SKIRT]),
        "SQUASH": features.SQUASH,
        "FEATURES": len(features.GROUPS),
        "FIRST": scorer.first.shape[1],
        "SECOND": scorer.second.shape[1],
    }
    lines = [f"#define {name} {value}" for name, value in macros.items()]
    lines += [files("tracker.kernels").joinpath(name).read_text() for name in SOURCES]
    return build_source(context, "\n".join(lines))


def build_source(context: Any, source: str) -> Any:
    with warnings.catch_warnings(action="ignore"):  # drivers chat in their build logs
        return cl.Program(context, source).build(["-cl-std=CL1.2", "-w"])


def weights_of(scorer: Scorer) -> Array:
    """Return the layers one after another, each row a whole number of vectors."""
    third = np.pad(scorer.third, ((0, 0), (0, 16 - scorer.third.shape[1])))
    return np.concatenate([layer.ravel() for layer in (scorer.first, scorer.second, third)], dtype=np.float32)


def _floats(values: Iterable[float]) -> str:
    return ", ".join(f"{value:.8f}f" for value in values)
