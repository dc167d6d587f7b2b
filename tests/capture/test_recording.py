from pathlib import Path

import numpy as np
import pytest
from support.commands import eventually, json_lines, twintouch
from support.kiosk import LEFT, RIGHT

from tracker.capture.recording import Recorder, Recording
from tracker.config import Config, Daemon
from tracker.errors import RunError
from tracker.runtime.daemon.last_seconds import LastSeconds
from tracker.runtime.settings import Settings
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


def test_after_a_full_disk_what_was_written_still_plays(tmp_path, caplog):
    recorder, frame = Recorder(tmp_path, 1, "", b""), np.zeros((8, 8), np.uint8)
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


@pytest.mark.parametrize(
    ("limits", "kept"), [({"keep_last_s": 2}, 3), ({"keep_last_s": 60, "keep_at_most_mb": 1}, 4)]
)
def test_the_last_seconds_are_bounded(tmp_path, limits, kept):
    last = LastSeconds(Daemon(**limits))
    for n in range(20):
        last.add(FrameSet([np.full((500, 500), n, np.uint8)], [n]))
    last.save(tmp_path, Settings(Config(), "", None))

    assert [frame_set.frames[0].max() for frame_set in Recording(tmp_path)] == list(range(20 - kept, 20))
