import subprocess
import sys
from unittest.mock import ANY

import cv2
import numpy as np
import pytest
from support.commands import eventually, in_background, json_lines, twintouch
from support.tables import small_table

from tracker.testing import MockBoard

CV = ("--backend", "opencv")


def touches(lines, state):
    return [touch for line in lines for touch in line["touches"] if touch["state"] == state]


@pytest.fixture
def tap():
    table = small_table(fps=30)
    table.tap((100, 100), seconds=0.3)
    return table


def test_the_bytes_on_a_pty_say_what_the_json_lines_say(film):
    with MockBoard() as board:
        done = twintouch("replay", *film.words, "--output", f"serial:{board.port}", "--output", "jsonl:-")
    lines, lives = json_lines(done.stdout), {}
    for touch in (touch for line in lines for touch in line["touches"]):
        lives.setdefault(touch["id"], []).append(complex(touch["x"], touch["y"]))

    assert [line["frame"] for line in lines] == list(range(round(film.table.seconds * 30)))
    assert len(touches(lines, "down")) == len(touches(lines, "up")) == len(film.table.strokes)
    assert board.crc_errors == 0 and {event.id for event in board.events} == set(range(len(lives)))
    for slot, life in enumerate(lives.values()):
        events = [event for event in board.events if event.id == slot]
        assert [event.kind for event in events if event.kind != "move"] == ["down", "up"]
        assert all(abs(np.array(life) - complex(event.x, event.y)).min() < 4e-5 for event in events)
        assert abs(complex(events[-1].x, events[-1].y) - life[-1]) < 4e-5


@pytest.mark.parametrize("suffix", ["pgm", "png", "JPG"])
def test_folders_of_images_play_in_natural_order(tap, tmp_path, suffix):
    for number, (frames, _) in enumerate(tap.shots()):
        for camera, frame in enumerate(frames):
            (tmp_path / str(camera)).mkdir(exist_ok=True)
            cv2.imwrite(str(tmp_path / f"{camera}/{number}.{suffix}"), frame)
    _, calibration = tap.save_settings(tmp_path)

    done = twintouch("replay", "0", "1", "--fps", 30, "--calibration", calibration, *CV, cwd=tmp_path)

    assert json_lines(done.stdout)[15] == {
        "frame": 15,
        "t": 0.5,
        "touches": [
            {"id": 1, "state": "down", "cameras": [0], "angle": ANY}
            | dict.fromkeys(["major_mm", "minor_mm"], pytest.approx(11, abs=1.5))
            | {"x": pytest.approx(100 / 470, abs=0.002), "y": pytest.approx(100 / 265, abs=0.003)}
        ],
    }


def test_a_recording_that_is_cut_short_plays_as_far_as_it_goes(tap, tmp_path):
    left, right = tap.save(tmp_path)
    right.write_bytes(right.read_bytes()[: right.stat().st_size // 2])

    done = twintouch("replay", left, right, *CV)

    assert "is cut short" in done.stderr and "before the others" in done.stderr
    assert len(done.stdout.splitlines()) == round(tap.seconds * 30)


def test_touches_that_are_down_at_the_end_get_a_line_that_cancels_them(tmp_path):
    table = small_table(fps=30)
    table.press((20, 100))

    lines = json_lines(twintouch("replay", *table.save(tmp_path), *CV).stdout)

    assert len(lines) == 31
    assert [(each["state"], each["cancelled"]) for each in lines[-1]["touches"]] == [("up", True)]


def test_a_closed_pipe_ends_it_quietly(film):
    command = [sys.executable, "-m", "tracker", "replay", *film.words, "--realtime", *CV]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (0, b"")


@pytest.mark.linux("signals")
def test_a_signal_is_named(film):
    for number, name in (2, "SIGINT"), (15, "SIGTERM"):
        with in_background("replay", *film.words, "--realtime", *CV) as replay:
            eventually(lambda: replay.out)
            assert replay.end(number) == 128 + number and f"Stopped by {name} before" in replay.log


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.avi", None, "There is no recording a.avi"),
        ("a.avi", b"", "is empty"),
        ("a.txt", b"some words\n" * 500, "is not a video"),
        ("huge/1.pgm", b"P5\n90000 90000\n255\n", "a side may be 1 to 8192"),
        ("none/notes.txt", b"", "has no PGM, PNG or JPEG"),
    ],
)
def test_bad_recordings_harm_no_output(tmp_path, name, content, cause):
    (tmp_path / "out").write_text("kept")
    if content is not None:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)

    done = twintouch("replay", name.split("/")[0], "--output", "jsonl:out", *CV, cwd=tmp_path, status=2)

    assert cause in done.stderr and len(done.stderr.splitlines()) == 1
    assert (tmp_path / "out").read_text() == "kept"


def test_an_input_is_never_overwritten(film, kiosk):
    (images := kiosk.folder / "images").mkdir()
    cv2.imwrite(str(images / "1.png"), np.zeros((48, 64), np.uint8))

    for words, victim in [
        (["replay", *film.words], film.videos[0]),
        (["replay", images], images / "1.png"),
        (["run", "--config", kiosk.config], kiosk.config),
    ]:
        before = victim.read_bytes()
        done = twintouch(*words, "--output", f"jsonl:{victim}", status=2)
        assert "is an input of this command" in done.stderr and victim.read_bytes() == before


def test_a_full_disk_is_a_failure(film):
    assert (
        "No space left"
        in twintouch("replay", *film.words, "--output", "jsonl:/dev/full", *CV, status=1).stderr
    )


def test_annotating_and_snapshots_show_the_touch(tap, tmp_path):
    words = [*tap.save(tmp_path), "--calibration", tap.save_settings(tmp_path)[1], *CV]
    twintouch("replay", *words, "--annotate", "out.mp4", cwd=tmp_path)
    twintouch("snapshot", *words, "--at", 0.6, "--scale", 2, cwd=tmp_path)

    def colourful(picture):
        return np.count_nonzero(np.ptp(picture, axis=2) > 100) > 20

    video = cv2.VideoCapture(str(tmp_path / "out.mp4"))
    shown = [colourful(video.read()[1]) for _ in range(round(tap.seconds * 30))]
    snapshot = cv2.imread(str(tmp_path / "snapshot.png"))
    assert (shown[5], shown[18], shown[-1]) == (False, True, False)
    assert snapshot.shape[1] == 1920 and colourful(snapshot)


def test_any_frame_rate_can_be_annotated(tap, tmp_path):
    done = twintouch(
        "replay", *tap.save(tmp_path), "--fps", 106.661, "--annotate", "out.mp4", *CV, cwd=tmp_path
    )

    assert cv2.VideoCapture(str(tmp_path / "out.mp4")).grab()
    assert "There is no --calibration" in done.stderr


@pytest.mark.linux("/dev/stderr")
def test_json_lines_can_go_to_standard_error(film):
    assert '"state": "down"' in twintouch("replay", *film.words, "--output", "jsonl:/dev/stderr", *CV).stderr
