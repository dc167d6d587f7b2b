"""Building the kernels for an OpenCL device."""

import warnings
from importlib.resources import files
from typing import Any

import pyopencl as cl

SOURCES = (
    "common.cl",
    "camera.cl",
    "shrink.cl",
    "rings.cl",
    "contours.cl",
    "binarize.cl",
    "background.cl",
    "stages.cl",
)
SUMS_IN_ANY_ORDER = ["-cl-unsafe-math-optimizations"]  # or none is vectorized


def build(context: Any, cpu_shape: bool, reads_frames: bool) -> Any:
    source = "\n".join(files("tracker.kernels").joinpath(name).read_text() for name in SOURCES)
    macros = f"-DCPU_SHAPE={cpu_shape:d}", f"-DREADS_FRAMES={reads_frames:d}"
    return build_source(context, source, *macros, *SUMS_IN_ANY_ORDER * cpu_shape)


def build_source(context: Any, source: str, *options: str) -> Any:
    with warnings.catch_warnings(action="ignore"):  # drivers chat in their build logs
        return cl.Program(context, source).build(["-cl-std=CL1.2", "-w", *options])
