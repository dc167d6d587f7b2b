"""The commands behind `docs/accuracy.md`."""

import json

import pytest
from support.tables import small_table

from tracker import InputError
from tracker.simulator.gestures import true_touches
from tracker.simulator.script import Script
from training.accuracy import footage, strokes, tables
from training.accuracy.errors import errors_of
from training.accuracy.scenes import SCENES


def errors_with(change):
    script = Script(1000, 500)
    script.press((100, 100)).hold(0.3).slide((400, 100)).hold(0.1).lift()
    script.tap((800, 300))
    frames = true_touches(script, 60)
    return errors_of(
        script, [(t, [new for each in touches for new in change(each, t)]) for touches, t in frames]
    )


def test_an_offset_is_measured_in_millimetres():
    errors = errors_with(lambda touch, t: [touch._replace(y=touch.y + 0.002)])

    assert errors == pytest.approx((1, 1, 1, 2, 0, 0, 0), abs=0.01)


@pytest.mark.parametrize(
    ("change", "faults"),
    [
        (lambda touch, t: [touch] * (touch.id == 1), (1, 0, 0)),
        (lambda touch, t: [touch, touch._replace(id=9, y=0.9)], (0, 1, 0)),
        (lambda touch, t: [touch._replace(id=touch.id + 5 * (t > 1))], (0, 0, 1)),
        (lambda touch, t: [touch._replace(cancelled=touch.state == "up")], (0, 0, 2)),
    ],
    ids=["a miss", "a ghost", "a new id", "cancels"],
)
def test_faults_are_counted(change, faults):
    assert errors_with(change)[-3:] == faults


@pytest.mark.slow
def test_a_table_is_calibrated_by_a_filmed_pass_and_taps_land_within_a_millimetre():
    (run,) = tables.runs_of(0, SCENES[:1], ["opencv"])

    assert run.errors.worst_mm < 1 and run.errors[-4:] == (8, 0, 0, 0)


def test_footage_is_set_against_its_labels(tmp_path):
    table = small_table(cameras=1, fps=20)
    table.tap((235, 132), seconds=0.4)
    (clip,) = table.save(tmp_path)
    frames = {"3": [], "13": [[0.5, 0.5], [0.51, 0.5]], "14": [[0.5, 0.5]], "15": [[0.1, 0.1]]}
    labels = tmp_path / "labels.json"
    labels.write_text(json.dumps({clip.name: {"width_mm": 470, "height_mm": 350, "frames": frames}}))

    assert list(footage.report(tmp_path, labels))[-1] == f"| {clip.name} | 2 of 4 | 1 | 1 |"


@pytest.mark.parametrize(("text", "cause"), [("{", "Invalid JSON"), ('{"a.avi": {}}', "a.avi.width_mm")])
def test_wrong_labels_are_named(tmp_path, text, cause):
    (labels := tmp_path / "labels.json").write_text(text)

    with pytest.raises(InputError, match=cause):
        list(footage.report(tmp_path, labels))


def test_stray_events_are_counted_within_spans(tmp_path):
    table = small_table(cameras=1, fps=20)
    table.press((235, 132), t=0.49).hold(3).lift()
    table.tap((100, 100), t=1.49, seconds=0.5)
    (clip,) = table.save(tmp_path)
    labels = tmp_path / "labels.json"
    labels.write_text(json.dumps({clip.name: {"size_mm": [470, 350], "spans": [[10, 50, 1]]}}))

    assert list(strokes.report(tmp_path, labels))[-1] == "| All | 2 | 2 | 60.0 | 76% |"
