"""Cameras on each other's inputs."""

import pytest
from support.tables import Result, calibration_of, pipeline_for, small_table

from tracker.condition.faults import cable_news
from tracker.types import FrameSet


def plugged(table, inputs, **settings):
    """`inputs` says, for a time, which camera is on each input. Return the last faults, and the touches."""
    pipeline, touches = pipeline_for(table, **settings), []
    for frames, t in table.shots():
        given = [None if each is None else frames[each] for each in inputs(t)]
        touches.append((t, pipeline.process(FrameSet(given, [t] * len(given))).touches))
    faults = [[each.kind for each in one.faults] for one in pipeline.feedback.judgement.conditions]
    return pipeline, faults, Result(table, touches)


def tapped(cameras=2, t=1):
    table = small_table(fps=15, cameras=cameras)
    for n, x in enumerate((40, 235, 430)):
        table.tap((x, 130), t=t + 0.6 * n, seconds=0.3)
    return table


@pytest.mark.parametrize("order", [(1, 0), (1, 2, 0), (2, 1, 0)])
def test_each_camera_is_given_its_own_calibration(order):
    pipeline, faults, result = plugged(tapped(len(order)), lambda t: order)

    assert result.endings() == ["lift"] * 3 and result.worst_mm() < 1.5 and not any(faults)
    assert cable_news(pipeline.rig).count(" is on that of ") == sum(n != each for n, each in enumerate(order))


def test_cables_that_are_swapped_while_it_runs_and_swapped_back():
    def inputs(t):
        return [(0, 1), (None, None), (1, None), (1, 0), (1, 0), (1, 0), (None, None), (0, 1)][min(int(t), 7)]

    table = tapped(t=4)
    table.tap((40, 60), t=8, seconds=0.3)
    pipeline, faults, result = plugged(table, inputs)

    assert result.endings() == ["lift"] * 4 and result.worst_mm() < 1.5
    assert not any(faults) and not cable_news(pipeline.rig)


def test_one_picture_on_two_inputs_is_named_and_only_its_own_camera_sends():
    _, faults, result = plugged(tapped(), lambda t: (0, 0))

    assert faults == [[], ["doubled"]]
    assert result.endings() == ["lift"] * 2 and result.worst_mm() < 1.5


def test_one_picture_is_told_by_its_noise_where_the_views_have_no_marks():
    whole = calibration_of(table := tapped())
    bare = whole.model_copy(
        update={"cameras": [each.model_copy(update={"thumbnail": ""}) for each in whole.cameras]}
    )

    _, faults, result = plugged(table, lambda t: (0, 0), calibration=bare)

    assert faults == [["doubled"]] * 2 and not result.lives


def test_cameras_that_cannot_take_each_others_frames_are_named_and_silent():
    _, faults, result = plugged(tapped(), lambda t: (1, 0), camera=[{"bits": 8}, {}])

    assert faults == [["swapped"]] * 2 and not result.lives
