import os
import subprocess
import sys

import cv2
import pytest

from tracker.detect.binarize.devices import list_devices
from tracker.detect.binarize.pocl_wheel import CV_CPU_AVX512_SKX

# A Zen 4 has AVX-512, but that PoCL's LLVM takes it for a Zen 3, which has not. Nothing is launched.
AS_ON_ZEN_4 = """
import ctypes
from tracker.detect.binarize import opencl, pocl_wheel, trial

device = next(filter(pocl_wheel.can_patch, trial.all_devices()))
ctypes.memmove(ctypes.c_size_t.from_address(device.int_ptr + pocl_wheel.CPU_NAME_AT).value, b"znver3", 7)
print(*(opencl.OpenCLBackend(device, cpu_shape).program.num_kernels for cpu_shape in (True, False)))
"""


@pytest.mark.slow
@pytest.mark.usefixtures("opencl")
def test_both_shapes_come_back_whole_from_the_cache_of_a_pocl_that_mistakes_its_processor(tmp_path):
    if not (cv2.checkHardwareSupport(CV_CPU_AVX512_SKX) and any(each.from_pip for each in list_devices())):
        pytest.skip("needs pip's PoCL and AVX-512")
    command, cold = [sys.executable, "-c", AS_ON_ZEN_4], os.environ | {"XDG_CACHE_HOME": str(tmp_path)}

    compiled, cached = (subprocess.check_output(command, env=cold).split() for _ in range(2))

    assert compiled == cached
    assert b"0" not in cached
