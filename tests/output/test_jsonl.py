import os
import threading

import pytest
from support.commands import json_lines
from support.sending import config_with, finger, sending_to, update

from tracker.output import jsonl
from tracker.output.outputs import Outputs
from tracker.support.system import disk


@pytest.fixture
def pipe(tmp_path, monkeypatch):
    monkeypatch.setattr(jsonl, "MOST_WAITING", 10)
    os.mkfifo(path := tmp_path / "pipe")
    return path


def stroke(outputs, id_):
    for state in ("down", *["move"] * 8, "up"):
        outputs.send(update(finger(state, id_=id_)))


def states_in(text):
    return [(touch["id"], touch["state"]) for line in json_lines(text) for touch in line["touches"]]


@pytest.mark.linux("named pipes")
def test_a_slow_reader_loses_only_moves_even_at_the_end(pipe):
    texts = []
    reader = threading.Timer(1, lambda: texts.append(pipe.read_text()))  # later than closing waits
    with sending_to(f"jsonl:{pipe}") as outputs:
        for id_ in range(20):
            stroke(outputs, id_)
        assert "moves are dropped" in outputs.all[0].problem
        reader.start()
    reader.join()

    ends = [each for each in states_in(texts[0]) if each[1] != "move"]
    assert ends == [(id_, state) for id_ in range(20) for state in ("down", "up")]
    assert len(states_in(texts[0])) < 60


@pytest.mark.linux("named pipes")
def test_a_reader_that_never_reads_is_given_up_with_no_finger_down(pipe, tmp_path, monkeypatch):
    monkeypatch.setattr(jsonl, "MOST_KEPT", 20)
    with Outputs(config_with([f"jsonl:{pipe}", f"jsonl:{tmp_path}/other"]), live=True) as outputs:
        for id_ in range(20):
            stroke(outputs, id_)
        assert "Nothing reads" in outputs.all[0].problem

        last = dict(states_in(pipe.read_text()))

    assert set(last.values()) == {"up"} and len(last) < 20


def test_a_restart_of_the_daemon_keeps_each_runs_lines_as_private_as_they_were(tmp_path):
    disk.write_new(path := tmp_path / "out.jsonl", b"", 0o600)
    for id_ in (1, 2, 3):
        with Outputs(config_with([f"jsonl:{path}"]), live=True) as outputs:
            stroke(outputs, id_)

    assert sorted(set(dict(states_in(each.read_text()))).pop() for each in tmp_path.iterdir()) == [1, 2, 3]
    assert set(dict(states_in(path.read_text()))) == {3} and disk.mode_of(path) == 0o600


def test_the_region_is_what_every_output_spans(tmp_path):
    with sending_to(f"jsonl:{tmp_path}/lines", region=[0.4, 0.25, 0.8, 1]) as outputs:
        outputs.send(update(finger("down", 0.1), finger("down", 0.5, id_=2)))
        outputs.send(update(finger("move", 0.6), finger("move", 0.9, id_=2)))
        outputs.send(update(finger("up", 0.6), finger("up", 0.7, id_=2)))

    touches = [touch for line in json_lines((tmp_path / "lines").read_text()) for touch in line["touches"]]
    assert [(each["id"], each["x"], each["y"], each["major_mm"]) for each in touches] == [
        (2, x, 0.33333, 14) for x in (0.25, 1, 0.75)
    ]
