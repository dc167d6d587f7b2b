import pytest

from tracker.backends import devices
from tracker.backends.devices import Device, TrialFailed, proven

WHEEL, OTHER = Device(0, "pip's PoCL", False, from_pip=True), Device(1, "Debian's PoCL", False)
PATCHED = WHEEL._replace(patched=True)


@pytest.mark.parametrize(
    ("working", "verdicts"),
    [
        ({WHEEL}, [(WHEEL, True), (OTHER, False)]),
        ({OTHER, PATCHED}, [(OTHER, True), (WHEEL, False)]),
        ({PATCHED}, [(OTHER, False), (PATCHED, True)]),
        (set(), [(OTHER, False), (PATCHED, False)]),
    ],
)
def test_a_driver_is_patched_only_when_no_device_works_and_has_one_verdict(monkeypatch, working, verdicts):
    def prove(device):
        if device not in working:
            raise TrialFailed

    monkeypatch.setattr(devices, "prove", prove)

    assert [(device, not failure) for device, failure in proven([WHEEL, OTHER])] == verdicts
