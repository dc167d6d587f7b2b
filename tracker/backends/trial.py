"""The child process that lists the OpenCL devices or, given a task and a number, proves or times one."""

import contextlib
import json
import os
import shutil
import sys
from typing import Any

import numpy as np
import pyopencl as cl

from tracker.backends.pocl_wheel import can_patch, name_the_processor
from tracker.backends.race import flat_binarizer, race
from tracker.detect.binarize.layout import GREY, NEVER, Layout
from tracker.detect.binarize.memory import FULL_RATE, NO_HOLDS
from tracker.detect.binarize.native import NativeBackend
from tracker.detect.binarize.opencl import OpenCLBackend
from tracker.errors import DeviceError
from tracker.support.system.machine import for_driver_threads

# Mesa's rusticl lists only the drivers that it is told to. llvmpipe, a CPU, cannot build the kernels.
RUSTICL_GPUS = "asahi,freedreno,iris,nouveau,panfrost,r600,radeonsi,v3d"


def all_devices() -> list[Any]:
    os.environ.setdefault("RUSTICL_ENABLE", RUSTICL_GPUS)
    devices = []
    with for_driver_threads(), contextlib.suppress(cl.Error):  # no driver at all
        for platform in cl.get_platforms():
            with contextlib.suppress(cl.Error):  # a driver whose hardware is absent
                devices += platform.get_devices()
    return devices


def open_device(number: int, patched: bool) -> OpenCLBackend:
    device = all_devices()[number]
    if patched:
        name_the_processor(device)
    return OpenCLBackend(device)


def _prove(device: OpenCLBackend) -> None:
    layout = Layout.plan((64, 48), shrink=2, finger_px=9)
    frame = np.random.default_rng(0).integers(0, 256, (48, 64), np.uint8)
    results = []
    for backend in (device, NativeBackend()):
        binarizer = flat_binarizer(backend, layout, GREY)
        for _ in range(2):  # this also leaves the compiled kernels in the driver's cache
            binarizer.submit(frame)
            binarizer.collect()
            binarizer.blend(NO_HOLDS, FULL_RATE // 2, 1 << 30, NEVER)
        binarizer.submit(frame)
        results.append(binarizer.collect())
    ours, theirs = (each.candidates["height"] for each in results)
    if not (np.array_equal(results[0].probes, results[1].probes) and np.allclose(ours, theirs, atol=1)):
        sys.exit("it computes wrong results")


def _carry_out(task: str, number: str, patched: str, plans: str = "[]") -> None:
    if "Portable" in all_devices()[int(number)].platform.name and not shutil.which("ld"):
        print("PoCL needs the linker ld: install binutils", flush=True)  # the reason, should it abort
    device = open_device(int(number), patched == "patched")
    if task == "prove":
        _prove(device)
    else:
        layouts = [Layout(tuple(size), *rest) for size, *rest in json.loads(plans)]
        print(json.dumps(race([device, NativeBackend()], layouts)))


if __name__ == "__main__":
    if sys.argv[1:]:
        try:
            _carry_out(*sys.argv[1:])
        except DeviceError as error:
            lines = str(error).splitlines()
            sys.exit(next((line for line in lines if "error:" in line), lines[0]))  # of a whole build log
    else:
        kinds = [
            (each.name.strip(), bool(each.type & cl.device_type.GPU), can_patch(each), each.driver_version)
            for each in all_devices()
        ]
        print(json.dumps([(number, *kind) for number, kind in enumerate(kinds)]))
