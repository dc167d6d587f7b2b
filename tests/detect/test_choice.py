import pytest

from tracker.backends import choice, devices
from tracker.backends.choice import choose_backend, layouts_of, timings_file, timings_for
from tracker.backends.devices import Device
from tracker.config import Config
from tracker.geometry.rig import Rig

CPU, GPU = Device(0, "PoCL", False), Device(1, "Mali", True)


def rig_with(size=(640, 480), **detection):
    return Rig(Config.model_validate({"camera": [{"size": size}], "detection": detection}))


@pytest.fixture
def machine(monkeypatch, tmp_path):
    """Each device's time, as a share of that without OpenCL, and the races that were run."""
    shares, races = {CPU: 1.3, GPU: 0.5}, []

    def race(device, layouts):
        races.append((device, layouts[0].frame_size))
        return 2 * shares[device], 2

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(Device, "open", lambda device: device)
    monkeypatch.setattr(choice, "race", race)
    for module in (choice, devices):
        monkeypatch.setattr(module, "list_devices", lambda: list(shares))
        monkeypatch.setattr(module, "prove", lambda device: None)
    return shares, races


@pytest.mark.parametrize(("cpu", "gpu", "name"), [(1.3, 0.5, "Mali"), (0.6, 2, "PoCL"), (0.95, 1.1, "CPU")])
def test_auto_takes_a_device_only_if_it_is_clearly_quicker(machine, cpu, gpu, name):
    machine[0].update({CPU: cpu, GPU: gpu})

    assert choose_backend(rig_with()).name == name


def test_the_answer_is_kept_until_the_sizes_or_the_devices_change(machine):
    shares, races = machine
    for size in (640, 480), (640, 480), (1280, 720):
        choose_backend(rig_with(size))
    del shares[GPU]

    assert choose_backend(rig_with()).name == "CPU"
    assert [size for device, size in races if device == CPU] == [(640, 480), (1280, 720), (640, 480)]


@pytest.mark.parametrize("text", ["", "[1", '{"each": []}'])
def test_a_damaged_answer_is_found_again(machine, text):
    choose_backend(rig_with())
    timings_file(layouts_of(rig_with())).write_text(text)

    assert choose_backend(rig_with()) == GPU


def test_a_named_device_is_not_timed(machine):
    assert choose_backend(rig_with(device="pocl")) == CPU and not machine[1]


@pytest.mark.slow
def test_a_real_device_is_timed(opencl):
    timings = timings_for(layouts_of(rig_with((320, 240))))

    assert opencl.name in [f"OpenCL: {each.device.name}" for each in timings.each]
