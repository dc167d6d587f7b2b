"""One judgement, wherever it is asked for, and a daemon that nothing around it stops."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import urllib.request

import numpy as np
import pytest
from prometheus_client.parser import text_string_to_metric_families
from support.commands import eventually, twintouch
from support.kiosk import LEFT, RIGHT, Kiosk
from support.sending import free_port

from tracker.calibration.corrections import corrections_path, load_corrections, save_corrections
from tracker.calibration.file import load_calibration
from tracker.capture.liveliness import Repeats, Slowness
from tracker.daemon.control import ask
from tracker.errors import InputError
from tracker.support.meters import Pulse

pytestmark = pytest.mark.slow


def get(link):
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(link) as reply:
            return reply.status, reply.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()


def problems():
    return " ".join((ask("status") or {}).get("problems", ()))


def test_status_health_metrics_and_doctor_agree(kiosk):
    with kiosk.start("run", "--web", "0") as daemon:
        daemon.logs("The page is at")
        link = re.search(r"http://\S+", daemon.log)[0]

        def metrics():
            families = text_string_to_metric_families(get(f"{link}metrics")[1])
            return {
                (each.name, *each.labels.values()): each.value for kind in families for each in kind.samples
            }

        kiosk.settle()
        assert get(f"{link}health")[0] == 200 and metrics()["twintouch_healthy",] == 1
        assert metrics()["twintouch_camera_frames_total", "right"] > 0
        assert re.search(r"version \d.*calibration's age is 0:0", twintouch("status").stdout, re.DOTALL)

        kiosk.spoil("left", "dazzled")
        kiosk.spoil("right", "slow")
        eventually(
            lambda: 'Camera "left" is dazzled' in problems() and 'Camera "right" is slow' in problems()
        )
        status, body = get(f"{link}health")
        assert status == 503 and 'Camera "left" is dazzled' in " ".join(json.loads(body)["problems"])
        assert metrics()["twintouch_camera_up", "left"] == 0
        assert 'Camera "left" is dazzled' in twintouch("doctor", "--config", kiosk.config, status=1).stdout
    with kiosk.start("doctor") as doctor:
        assert doctor.process.wait(60) == 1
        assert 'Camera "left" is dazzled' in doctor.out and 'Camera "right" is slow' in doctor.out


def test_no_output_no_client_and_a_silent_tracker_are_problems(kiosk):
    config = kiosk.config.read_text()
    kiosk.config.write_text(config.partition("[output]")[0])
    with kiosk.start() as daemon:
        eventually(lambda: "go nowhere. Give --output" in problems())
        kiosk.config.write_text(config.replace(f"serial:{kiosk.port}", f"ws:{free_port()}"))
        daemon.process.send_signal(signal.SIGHUP)
        eventually(lambda: "no client is connected to ws:" in problems())
        kiosk.request(loop="stuck")
        eventually(lambda: "has been silent" in problems())


def test_a_correction_is_stored_beside_the_calibration_and_can_be_undone(kiosk):
    before = kiosk.calibration.read_bytes()
    kiosk.spoil("left", "knocked")
    with kiosk.start() as daemon:
        daemon.logs("since calibration, and is realigned")
        kiosk.touch(LEFT, RIGHT)
        kiosk.board_has(LEFT, RIGHT)
        eventually(corrections_path(kiosk.calibration).exists)
        eventually(lambda: not problems())

    kiosk.touch()
    kiosk.config.write_text(kiosk.config.read_text() + "[tracking]\nrealign = false")
    with kiosk.start() as daemon:  # so only the stored correction can put this right
        kiosk.settle()
        kiosk.touch(LEFT)
        kiosk.board_has(LEFT)
        assert "Camera 1 is corrected by" in twintouch("corrections").stdout

        kiosk.config.write_text(kiosk.config.read_text().replace("false", "true"))
        twintouch("corrections", "--undo")
        eventually(lambda: 'Camera "left" has moved, so touches are about' in problems())
        twintouch("corrections", "--resume")
        eventually(lambda: ask("status")["cameras"][0]["realigned_mm"] > 5)
    assert kiosk.calibration.read_bytes() == before


def test_corrections_of_another_calibration_do_not_count_and_damaged_ones_are_named(kiosk):
    calibration = load_calibration(kiosk.calibration)
    none = load_corrections(calibration, kiosk.calibration)
    save_corrections(none.model_copy(update={"paused": True, "calibration": "another"}), kiosk.calibration)
    assert load_corrections(calibration, kiosk.calibration) == none

    corrections_path(kiosk.calibration).write_text("{")
    with pytest.raises(InputError, match=r"damaged.*Delete it"):
        load_corrections(calibration, kiosk.calibration)


def test_a_second_daemon_is_refused_and_a_second_table_is_not(kiosk, tmp_path):
    (tmp_path / "other").mkdir()
    other, lines = Kiosk(tmp_path / "other"), ["--output", f"jsonl:{tmp_path / 'lines'}"]
    other.config.write_text(other.config.read_text().replace('device = "', 'device = "absent-'))
    with contextlib.closing(other.board), kiosk.start("run", *lines) as first:
        eventually(lambda: ask("status"))
        for table, words, cause in ((kiosk, [], "c.toml"), (other, lines, "lines")):
            with table.start("run", *words) as second:
                assert second.process.wait(30) == 2 and f"{cause}: see `twintouch status`" in second.log
        with other.start() as second:
            assert eventually(lambda: ask("status", other.config))["pid"] == second.process.pid
            assert ask("status")["pid"] == first.process.pid


def test_a_log_that_nobody_reads_stops_nothing(kiosk):
    reader, writer = os.pipe2(os.O_NONBLOCK)
    with contextlib.suppress(BlockingIOError):
        while True:
            os.write(writer, b".")
    os.set_blocking(writer, True)
    with kiosk.start(stderr=writer) as daemon, os.fdopen(reader), os.fdopen(writer):
        kiosk.settle()
        kiosk.touch(LEFT)
        kiosk.board_has(LEFT)
        assert daemon.end() == 0


@pytest.mark.parametrize("words", ["--output jsonl:out.jsonl", "--annotate out.avi --scale 0.25"])
def test_a_full_disk_is_a_failure_and_tears_no_line(film, tmp_path, words):
    command = [
        "prlimit",
        "--fsize=9001",
        sys.executable,
        "-m",
        "tracker",
        "replay",
        *film.words,
        *words.split(),
    ]
    done = subprocess.run([*command, "--backend", "opencv"], cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode == 1 and "out." in done.stderr.splitlines()[-1]
    assert all(path.read_text().endswith("}\n") for path in tmp_path.glob("*.jsonl"))


def test_a_refused_reload_is_a_problem_until_one_is_taken(kiosk):
    config = kiosk.config.read_text()
    with kiosk.start() as daemon:
        kiosk.settle()
        for text, refused in ((config + "bauds = 1", True), (config, False)):
            kiosk.config.write_text(text)
            daemon.process.send_signal(signal.SIGHUP)
            eventually(
                lambda refused=refused: (
                    "bauds is not a known key" in problems() if refused else not problems()
                )
            )


def test_a_starved_loop_and_too_many_fingers_are_problems(kiosk):
    with kiosk.start():
        kiosk.settle()
        kiosk.request(loop="starved")
        eventually(lambda: re.search(r"makes only [23]\.\d updates a second", problems()))
        kiosk.request(loop=None, left="crowded")
        eventually(lambda: 'Camera "left" sees more spots than can be followed' in problems())


def test_one_gap_does_not_starve_a_loop_and_bursts_do():
    def slow_hz(gaps_s):
        pulse, rates = Pulse(), []
        for now in np.cumsum(gaps_s):
            pulse.tick(now)
            rates.append(pulse.slow_hz)
        return min(rates)

    assert slow_hz([0.02] * 300 + [5] + [0.02] * 300) == pytest.approx(50)
    assert slow_hz(([0.01] * 50 + [0.5]) * 8) < 5


def test_corrections_of_a_later_release_are_never_written_over(kiosk):
    corrections_path(kiosk.calibration).write_text(newer := '{"version": 99}')
    kiosk.spoil("left", "knocked")
    with kiosk.start() as daemon:
        daemon.logs("The correction is in use, but is not stored")
        assert "Upgrade twintouch" in twintouch("corrections", "--undo", status=2).stderr

    assert corrections_path(kiosk.calibration).read_text() == newer


def test_an_all_black_picture_is_not_frozen_and_one_hiccup_is_not_slow():
    black, scene, repeats, slowness = (
        np.zeros((8, 8), np.uint8),
        np.eye(8, dtype=np.uint8) * 99,
        Repeats(),
        Slowness(),
    )
    assert [repeats.frozen_s(frame, t) for t, frame in enumerate([black, black, scene, scene.copy()])] == [
        0,
        0,
        0,
        1,
    ]
    for t in [*np.arange(1, 6, 1 / 60), *np.arange(31, 36, 1 / 60)]:
        slowness.tick(t, 60)
        assert not slowness.slow_fps
