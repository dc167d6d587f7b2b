from pathlib import Path

import numpy as np
import pytest
from support.commands import eventually, json_lines, twintouch
from support.kiosk import LEFT, RIGHT
from support.tables import calibration_of, config_for, small_table

from tracker.capture.recording import Recorder, Recording
from tracker.config import Config
from tracker.daemon.last_seconds import LastSeconds
from tracker.detect.binarize.native import NativeBackend
from tracker.errors import RunError
from tracker.output.outputs import Outputs
from tracker.pipeline import Pipeline
from tracker.runtime.loop import Loop
from tracker.settings import Settings, load_settings
from tracker.types import FrameSet


def frame_sets_in(folder):
    return (folder / "shots.jsonl").read_text().count("\n") if (folder / "shots.jsonl").exists() else 0


def test_a_recording_replays_to_the_very_same_touches(kiosk):
    folder = kiosk.folder / "report"
    with kiosk.start("record", folder, "--output", f"serial:{kiosk.port}") as record:
        eventually(lambda: frame_sets_in(folder) > 50)
        for fingers in ([LEFT, (235, 130)], [RIGHT]):
            kiosk.touch(*fingers)
            kiosk.board_has(*fingers)
        assert record.end() == 0
    live = json_lines((folder / "touches.jsonl").read_text())

    assert json_lines(twintouch("replay", folder, "--backend", "opencv").stdout) == live
    assert live[-1]["touches"][0]["cancelled"]


def test_after_a_kill_what_was_written_still_plays(kiosk):
    folder = kiosk.folder / "report"
    with kiosk.start("record", folder):
        eventually(lambda: frame_sets_in(folder) > 20)
    with (folder / "shots.jsonl").open("a") as index:
        index.write('{"times":[0.9')

    done = twintouch("replay", folder, "--backend", "opencv")

    assert len(done.stdout.splitlines()) == frame_sets_in(folder) and "cut short" in done.stderr


@pytest.mark.linux("/dev/full")
def test_after_a_full_disk_what_was_written_still_plays(tmp_path, caplog):
    recorder, frame = Recorder(tmp_path, 1), np.zeros((8, 8), np.uint8)
    (tmp_path / "camera-1").mkdir()
    (tmp_path / "camera-1/00000002.png").symlink_to("/dev/full")
    with pytest.raises(RunError, match=r"No space left on device. What was written still plays"):
        for n in range(3):
            recorder.add(FrameSet([frame + n], [n / 60], dropped=[n]))
        recorder.close()

    assert [frame_set.frames[0].max() for frame_set in Recording(tmp_path)] == [0, 1]
    assert "1 frames were dropped" in caplog.text


def test_the_daemon_saves_its_last_seconds_on_request(kiosk):
    kiosk.config.write_text(kiosk.config.read_text() + "[daemon]\nkeep_last_s = 20")
    with kiosk.start():
        kiosk.settle()
        kiosk.touch(LEFT)
        kiosk.board_has(LEFT)
        folder = Path(twintouch("record", "--last").stdout.strip())

    assert twintouch("replay", folder, "--backend", "opencv").stdout.count('"down"') == 1


def kept(table, folder, backend=None, calibrated=True, **settings):
    """Track the table, and save its last seconds."""
    settings["surface"] = {"width_mm": table.width_mm, "height_mm": table.height_mm}
    config, calibration = config_for(table, **settings), calibration_of(table) if calibrated else None
    loop = Loop(Settings(config, calibration), backend or NativeBackend(), Outputs(Config()))
    last = LastSeconds(loop)
    loop.take(FrameSet(frames, [t, t]) for frames, t in table.shots())
    last.save(folder)
    return Recording(folder)


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        ({"diffuse": True}, {}),
        ({"polarity": "dark"}, {"background": {"model": "median"}}),
        ({}, {"calibrated": False}),
    ],
    ids=str,
)
def test_the_last_seconds_replay_to_what_was_sent(tmp_path, backend, options, settings):
    table = small_table(fps=30, **options)
    table.ambient = lambda t: 3 * t
    table.tap((300, 200))
    table.press((60, 60), 1).hold(2.5).lift()  # these two are down when the kept seconds begin
    table.press((100, 200), 1.2).slide((400, 150), 170).lift()
    table.tap((60, 60), 3.9)
    recording = kept(table, tmp_path, backend, daemon={"keep_last_s": 2}, **settings)
    rig = load_settings(tmp_path / "config.toml", tmp_path / "calibration.json", "optional").rig()
    pipeline = Pipeline(rig, backend, recording.checkpoint)

    lines = json_lines((tmp_path / "touches.jsonl").read_text())
    for line, frame_set in zip(lines, recording, strict=True):
        touches = sorted(pipeline.process(frame_set).touches)
        sent = sorted(line["touches"], key=lambda each: each["id"])
        assert [each[:2] for each in touches] == [(each["id"], each["state"]) for each in sent]
        for again, first in zip(touches, sent, strict=True):
            assert (again.x, again.y) == pytest.approx((first["x"], first["y"]), abs=0.002)
    assert sum(each["id"] > 1 for each in lines[0]["touches"]) >= 2
    assert sum(each["state"] == "up" for line in lines for each in line["touches"]) >= 3


@pytest.mark.parametrize(("limits", "most"), [({"keep_last_s": 1}, 31), ({"keep_at_most_mb": 4}, 26)])
def test_the_last_seconds_are_bounded(tmp_path, limits, most):
    table = small_table(fps=30)
    table.seconds = 3

    assert most / 2 < kept(table, tmp_path, daemon={"keep_last_s": 60} | limits).length <= most
