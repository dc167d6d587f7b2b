import os
import subprocess
import sys
from importlib.metadata import distributions

import cv2
import pytest

from tracker.backends.devices import list_devices
from tracker.backends.pocl_wheel import CV_CPU_AVX512_SKX, WITH_AVX2, WITH_AVX512

# A Zen 4 has AVX-512, but that PoCL's LLVM takes it for a Zen 3, which has not. Nothing is launched.
AS_ON_ZEN_4 = """
import ctypes
from tracker.backends import pocl_wheel, trial
from tracker.detect.binarize import opencl

device = next(filter(pocl_wheel.can_patch, trial.all_devices()))
ctypes.memmove(ctypes.c_size_t.from_address(device.int_ptr + pocl_wheel.CPU_NAME_AT).value, b"znver3", 7)
print(*(opencl.OpenCLBackend(device, cpu_shape).program.num_kernels for cpu_shape in (True, False)))
"""

# LLVM gives this name to a processor that it does not know.
AS_ON_ZEN_5 = """
import ctypes
from tracker.backends import pocl_wheel, trial
from tracker.detect.binarize import opencl

device = next(filter(pocl_wheel.can_patch, trial.all_devices()))
name = ctypes.c_size_t.from_address(device.int_ptr + pocl_wheel.CPU_NAME_AT)
print(ctypes.string_at(name.value).replace(b"-", b"").isalnum())
unknown = ctypes.create_string_buffer(pocl_wheel.UNKNOWN)
own, name.value = name.value, ctypes.addressof(unknown)
pocl_wheel.name_the_processor(device)
print(unknown.value.decode(), opencl.OpenCLBackend(device, True).program.num_kernels > 0)
name.value = own
"""


@pytest.mark.slow
def test_the_patch_fits_the_pocl_that_pip_brings_and_lets_it_build_the_kernels(tmp_path):
    if not list(distributions(name="pocl-binary-distribution")):
        pytest.skip("needs pip's PoCL")
    assert any(each.from_pip for each in list_devices()), "pip has a new PoCL: try it without pocl_wheel.py"
    cold = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}

    found, name, built = subprocess.check_output([sys.executable, "-c", AS_ON_ZEN_5], env=cold).split()

    assert (found, built) == (b"True", b"True") and name in (WITH_AVX2, WITH_AVX512)


@pytest.mark.slow
@pytest.mark.usefixtures("opencl")
def test_both_shapes_come_back_whole_from_the_cache_of_a_pocl_that_mistakes_its_processor(tmp_path):
    if not (cv2.checkHardwareSupport(CV_CPU_AVX512_SKX) and any(each.from_pip for each in list_devices())):
        pytest.skip("needs pip's PoCL and AVX-512")
    command, cold = [sys.executable, "-c", AS_ON_ZEN_4], os.environ | {"XDG_CACHE_HOME": str(tmp_path)}

    compiled, cached = (subprocess.check_output(command, env=cold).split() for _ in range(2))

    assert compiled == cached
    assert b"0" not in cached
