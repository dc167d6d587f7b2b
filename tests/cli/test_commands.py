"""The commands that need no camera."""

import json
import os
import re

import cv2
import pytest
from support.commands import eventually, in_background, json_lines, twintouch

from tracker.calibration.shown import grid_in
from tracker.calibration.targets import Grid
from tracker.support.system import IS_LINUX


def test_the_demo_and_the_recordings_that_it_leaves(tmp_path):
    log = twintouch("demo", "--save", tmp_path, "--output", "jsonl:-").stderr
    assert "17 of 17 simulated" in log
    assert float(re.search(r"p99 ([\d.]+) mm", log)[1]) < 1

    calibrate, replay = (line.split()[1:] for line in log.splitlines() if line.startswith("  twintouch"))
    assert re.match(r'Camera "1": 0\.\d\d mm held-out', twintouch(*calibrate, cwd=tmp_path).stdout)
    assert twintouch(*replay, cwd=tmp_path).stdout.count('"down"') == 17


@pytest.mark.linux("PoCL, which pyopencl brings only there")
def test_without_a_driver_auto_says_why_and_opencl_refuses(film, tmp_path):
    (tmp_path / "pyopencl.py").write_text("raise ImportError('no such library')")
    env = os.environ | {"PYTHONPATH": str(tmp_path)}

    assert "Using the CPU, since OpenCL does not work" in twintouch("replay", *film.words, env=env).stderr
    assert (
        "no such library" in twintouch("replay", *film.words, "--backend", "opencl", env=env, status=2).stderr
    )


def test_an_unknown_device_or_back_end(film, opencl):
    assert (
        "part of a name from 0: " in twintouch("replay", *film.words, "--device", "abacus", status=2).stderr
    )
    assert "'opencl' or 'opencv'" in twintouch("replay", *film.words, "--backend", "cuda", status=2).stderr


def test_send_test_reaches_mock_board():
    with in_background("mock-board", "--json") as board:
        port = json.loads(eventually(lambda: board.out))["port"]
        twintouch("send-test", "corners", "--output", f"serial:{port}")
        eventually(lambda: board.out.count('"up"') == 4)
        events = json_lines(board.out)[1:]
        if IS_LINUX:  # on Windows, this would kill it
            assert board.end() == 0 and "0 CRC errors, 0 gaps" in board.log

    downs = [(round(each["x"], 2), round(each["y"], 2)) for each in events if each["kind"] == "down"]
    assert downs == [(0.05, 0.05), (0.95, 0.05), (0.95, 0.95), (0.05, 0.95)]


@pytest.mark.linux("pseudo-terminals")
def test_mock_board_reads_a_real_port():
    near, far = os.openpty()
    with in_background("mock-board", "--port", os.ttyname(far)) as board:
        board.logs("Listening")
        os.write(near, b"\0noise\0")
        board.logs("1 CRC errors")
        os.close(near)
        assert board.process.wait(30) == 1 and "went away" in board.log
    os.close(far)


def test_the_targets_are_drawn_where_calibration_expects_them(tmp_path):
    twintouch("targets", "--size", "1280x800", "--grid", "5x3", cwd=tmp_path)
    picture = cv2.imread(str(tmp_path / "targets.png"))

    assert picture.shape == (800, 1280, 3)
    assert all(picture[int(y * 800), int(x * 1280), 1] > 200 for x, y in Grid(5, 3).shares())
    assert picture[[0, -1]].any(axis=2).all() and picture[:, [0, -1]].any(axis=2).all()


@pytest.mark.slow
def test_bench_reports_each_back_end_and_names_one(opencl):
    done = twintouch("bench", "--size", "480p", "--frames", 20, "--endurance", 20, "--json")
    report = json.loads(done.stdout)
    speeds = {each["backend"]: each for each in report["results"] if each["trial"] == "speed"}

    assert report["use"] in speeds and speeds["CPU"]["touches"] == speeds[opencl.name]["touches"] == 10
    assert "all_stages" in speeds[opencl.name]["device_ms"]
    assert set(speeds["CPU"]["delay_ms"]) == {
        "serial",
        "penmount",
        "jsonl",
        "tuio",
        "tuio-tcp",
        "tuio-ws",
        "ws",
    }
    assert {"floor_ms", "per_frame_buffers_ms", "cpu_ms", "peak_mb", "decode_ms", "against_chain_jpeg"} < set(
        speeds[opencl.name]
    )


@pytest.mark.slow
def test_bench_takes_recordings(film):
    assert "Use CPU" in twintouch("bench", *film.words, "--frames", 20, "--backend", "opencv").stdout


@pytest.mark.parametrize("words", [[], ["bench"]])
def test_flags_show_no_value_in_the_help(words):
    text = twintouch(*words, "--help", env=os.environ | {"COLUMNS": "200"}).stdout

    assert re.search(r"--help +Show this", text) and "bool" not in text.lower()


@pytest.mark.parametrize("words", [["report", "bug.zip"], ["record", "--last"]])
def test_asking_for_the_last_seconds_waits_for_no_large_library(words, tmp_path):
    env = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    log = twintouch(*words, cwd=tmp_path, env=env, status=1).stderr

    assert "No daemon is running" in log and "typer" in log and not re.search("scipy|cv2|aiohttp", log)


def test_the_targets_are_those_of_the_config(tmp_path):
    (tmp_path / "config.toml").write_text("[calibration]\ngrid = [12, 7]\n")

    twintouch("targets", "--config", "config.toml", cwd=tmp_path)

    assert (grid := grid_in(tmp_path / "targets.png")).columns == 12 and grid.rows == 7
