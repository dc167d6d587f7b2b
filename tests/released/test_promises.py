"""What programs and stored files of a release rely on. Each folder here was written by that release."""

import inspect
import json
import pkgutil
import re
import urllib.request
import zipfile
from pathlib import Path

import pytest
import typer
from support.commands import json_lines, twintouch

import tracker.testing
from tracker.calibration.file import load_calibration
from tracker.calibration.lens_file import load_lens
from tracker.cli.app import app_for
from tracker.config import Config, load_config
from tracker.settings import load_settings

STATUS_KEYS = """degraded problems device calibrated fps touches pid uptime_s last_fault
    latency_ms.capture.median latency_ms.capture.p99 latency_ms.capture.worst latency_ms.tracking.median
    cameras.name cameras.device cameras.ok cameras.fps cameras.dropped
    outputs.name outputs.ok outputs.bytes outputs.latency_ms"""


FIRST, SECOND, THIRD = (Path(__file__).with_name(name) for name in ("d4dcf45", "2ec40c7", "cc4cfb0"))


@pytest.fixture(params=[FIRST, SECOND], ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture
def interface():
    return json.loads((FIRST / "interface.json").read_text())


def keys_in(value, path=()):
    if isinstance(value, list):
        return {".".join(path)}.union(*(keys_in(each, path) for each in value))
    inner = [keys_in(each, (*path, key)) for key, each in value.items()] if isinstance(value, dict) else []
    return {".".join(path)}.union(*inner)


def test_the_public_names():
    assert tracker.__all__ == ["Blob", "InputError", "TaggedObject", "Touch", "Tracker"]
    assert tracker.testing.__all__ == ["BoardEvent", "MockBoard", "Simulator", "Stroke"]
    assert tracker.Touch._fields[:6] == ("id", "state", "x", "y", "cameras", "cancelled")


def test_every_member_and_argument_is_still_there(interface):
    for name, arguments in interface["python"].items():
        member = pkgutil.resolve_name(name)
        assert not arguments or list(inspect.signature(member).parameters)[: len(arguments)] == arguments


def test_every_flag_is_still_there(interface):
    commands = typer.main.get_command(app_for([])).commands
    for name, flags in interface["flags"].items():
        assert set(flags) <= {flag for param in commands[name].params for flag in param.opts}


def test_every_config_key_is_still_there(interface):
    keys = keys_in(Config(camera=[{}]).model_dump())

    assert {f"{table}.{key}" for table, names in interface["config"].items() for key in names} <= keys


def test_the_routes_and_the_keys_of_status(kiosk):
    with kiosk.start("run", "--web", "0") as daemon:
        kiosk.settle()
        daemon.logs("The page is at")
        link, direct = re.search(r"http://\S+", daemon.log)[0], urllib.request.ProxyHandler({})
        browser = urllib.request.build_opener(direct)

        assert set(STATUS_KEYS.split()) <= keys_in(json.loads(twintouch("status", "--json").stdout))
        assert b"<html" in browser.open(link).read()
        with pytest.raises(urllib.error.HTTPError, match="400"):  # it is there, for WebSockets only
            browser.open(f"{link}socket")


def test_the_stored_config_opens(release):
    config = load_config(release / "config.toml")

    assert (config.surface.width_mm, config.surface.height_mm, config.output.baud) == (235, 132, 115_200)


def is_whole(loaded, path):
    return loaded.model_dump(mode="json", exclude_unset=True) == json.loads(path.read_text())


def test_the_stored_calibration_and_lens_open_whole(release):
    calibration = release / "recording/calibration.json"

    assert is_whole(load_calibration(calibration), calibration)
    assert is_whole(load_lens(FIRST / "lens.json"), FIRST / "lens.json")


def test_the_stored_adjustments_and_corrections_open_whole_and_apply():
    settings = load_settings(SECOND / "config.toml", SECOND / "calibration.json")

    assert is_whole(settings.adjustments, SECOND / "calibration-adjustments.json")
    assert is_whole(settings.corrections, SECOND / "calibration-corrections.json")
    assert settings.config.camera[0].exposure_ms == 5 and settings.rig().corrections[0][0, 2] == 0.01


def test_the_stored_backup_is_restored_whole(tmp_path):
    config, calibration = tmp_path / "config.toml", tmp_path / "calibration.json"

    twintouch("restore", THIRD / "backup.zip", "--config", config, "--calibration", calibration)

    assert calibration.read_bytes() == zipfile.Path(THIRD / "backup.zip", calibration.name).read_bytes()
    assert load_config(config).surface.width_mm == 940 and is_whole(
        load_calibration(calibration), calibration
    )


def test_the_stored_recording_replays_to_its_touches(release):
    then = json_lines((release / "recording/touches.jsonl").read_text())
    now = json_lines(twintouch("replay", release / "recording", "--backend", "opencv").stdout)
    pairs = [
        (old, new)
        for earlier, later in zip(then, now, strict=True)
        for old, new in zip(earlier["touches"], later["touches"], strict=False)
    ]

    assert {touch["id"] for line in now for touch in line["touches"]} == {1} and len(pairs) > 10
    for old, new in pairs:
        assert old.keys() <= new.keys()
        assert (new["x"], new["y"]) == pytest.approx((old["x"], old["y"]), abs=0.01)
