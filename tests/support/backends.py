"""Fixtures for each back end. `scripts/arm-test` loads only these."""

import os

import pytest

from tracker.backends.choice import choose_backend
from tracker.config import Config
from tracker.detect.binarize.native import NativeBackend
from tracker.errors import InputError
from tracker.geometry.rig import Rig


@pytest.fixture(scope="session")
def opencl():
    """TWINTOUCH_TEST_DEVICE names a device. Then it must work."""
    device = os.environ.get("TWINTOUCH_TEST_DEVICE")
    try:
        return choose_backend(Rig(Config().with_backend("opencl", device)))
    except InputError as error:
        if device or ".cl:" in str(error):  # a fault in the kernels is no reason to skip
            raise
        pytest.skip(str(error))


@pytest.fixture(params=["cpu shape", "gpu shape"])
def shaped(request, opencl):
    return in_shape(opencl, request.param)


def in_shape(opencl, shape):
    return type(opencl)(opencl.device, cpu_shape=shape == "cpu shape")


@pytest.fixture(params=["cpu shape", "gpu shape", "native"])
def kernels(request):
    """Each way to run `kernels/`."""
    if request.param == "native":
        return NativeBackend()
    return in_shape(request.getfixturevalue("opencl"), request.param)


@pytest.fixture(params=["opencl", "native"])
def backend(request):
    return NativeBackend() if request.param == "native" else request.getfixturevalue("opencl")
