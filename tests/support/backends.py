"""Fixtures for each back end. `scripts/arm-test` loads only these."""

import os

import pytest

from tracker import compiled
from tracker.config import Config
from tracker.detect.binarize.choice import choose_backend
from tracker.detect.binarize.native import without_opencl
from tracker.detect.binarize.opencv import OpenCVBackend
from tracker.errors import InputError
from tracker.geometry.rig import Rig


@pytest.fixture(scope="session")
def opencl():
    """TWINTOUCH_TEST_DEVICE names a device. Then it must work."""
    device = os.environ.get("TWINTOUCH_TEST_DEVICE")
    try:
        return choose_backend(Rig(Config().with_backend("opencl", device)))
    except InputError as error:
        if device:
            raise
        pytest.skip(str(error))


@pytest.fixture(params=["cpu shape", "gpu shape"])
def shaped(request, opencl):
    return in_shape(opencl, request.param)


def in_shape(opencl, shape):
    return type(opencl)(opencl.device, cpu_shape=shape == "cpu shape")


@pytest.fixture
def native():
    if not compiled.kernels():
        pytest.skip("the kernels are not compiled")
    return without_opencl()


@pytest.fixture(params=["cpu shape", "gpu shape", "native"])
def kernels(request):
    """Each way to run `kernels/`."""
    if request.param == "native":
        return request.getfixturevalue("native")
    return in_shape(request.getfixturevalue("opencl"), request.param)


@pytest.fixture(params=["opencl", "native", "opencv"])
def backend(request):
    return OpenCVBackend() if request.param == "opencv" else request.getfixturevalue(request.param)
