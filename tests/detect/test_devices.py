import pytest

from tracker.detect.binarize import devices
from tracker.detect.binarize.devices import Device, TrialFailed, proven

WHEEL, OTHER = Device(0, "pip's PoCL", False, from_pip=True), Device(1, "Debian's PoCL", False)
PATCHED = WHEEL._replace(patched=True)


@pytest.mark.parametrize(
    ("working", "tried"),
    [({WHEEL}, [WHEEL, OTHER]), ({OTHER, PATCHED}, [WHEEL, OTHER]), ({PATCHED}, [WHEEL, OTHER, PATCHED])],
)
def test_a_driver_is_patched_only_when_no_device_works(monkeypatch, working, tried):
    def prove(device):
        if device not in working:
            raise TrialFailed

    monkeypatch.setattr(devices, "prove", prove)

    assert [device for device, _ in proven([WHEEL, OTHER])] == tried
