"""New settings change only what they change."""

import pytest
from support.tables import Result, calibration_of, config_for, small_table

from tracker.calibration.file import Calibration
from tracker.detect.binarize.native import NativeBackend
from tracker.output.outputs import Outputs
from tracker.runtime.loop import Loop
from tracker.settings import Settings
from tracker.types import FrameSet

AS_IT_WAS = {"markers": {"family": "4x4_50", "size_mm": 48}, "camera": [{}, {}]}


def through(change):
    """A finger and a tag rest in the first camera's view. Return how they end, and the fresh starts."""
    table = small_table(diffuse=True, fps=15)
    table.tag(7, (100, 70), t=0.7).hold(3).lift()
    table.press((90, 200), t=1).hold(2).lift()
    table.seconds, config = 5.5, config_for(table, **AS_IT_WAS)
    loop, updates = Loop(Settings(config, calibration_of(table)), NativeBackend(), Outputs(config)), []
    loop.subscribe(lambda _, update: updates.append(update))
    for n, (frames, t) in enumerate(table.shots()):
        loop.take([FrameSet(frames, [t, t])])
        if n == 30:
            change(loop, table)
    fingers, objects = (
        [(each.t, each.touches) for each in updates],
        [(each.t, each.things.objects or ()) for each in updates],
    )
    return Result(table, fingers).endings(), Result(table, objects).endings(), loop.snapshot.starts - 1


def reloading(**tables):
    def reload(loop, table):
        read_again = Calibration.model_validate_json(calibration_of(table).to_json())
        loop.use(Settings(config_for(table, **AS_IT_WAS | tables), read_again))

    return reload


@pytest.mark.parametrize("tables", [{}, {"daemon": {"name": "Lobby"}}, {"camera": [{"name": "left"}, {}]}])
def test_what_tracking_does_not_use_disturbs_nothing(tables):
    assert through(reloading(**tables)) == (["lift"], ["lift"], 0)


@pytest.mark.parametrize(
    "tables",
    [
        {"tracking": {"beta": 2, "realign": False}},
        {"output": {"region": [0, 0, 0.9, 1]}},
        {"background": {"absorb_after_s": 60}},
        {"camera": [{}, {"gain": 3}]},
    ],
)
def test_the_finger_and_the_object_go_on(tables):
    assert through(reloading(**tables))[:2] == (["lift"], ["lift"])


@pytest.mark.parametrize(
    "tables",
    [
        {"camera": [{"ignore": [[0, 0, 0.05, 0.05]]}, {}]},
        {"detection": {"threshold": 6}},
        {"background": {"model": "window"}},
    ],
)
def test_a_camera_with_new_buffers_keeps_its_background_and_so_its_finger(tables):
    assert through(reloading(**tables))[:2] == (["lift"], ["lift"])


def test_another_family_ends_the_objects_and_no_finger():
    fingers, objects, _ = through(reloading(markers={"family": "5x5_50", "size_mm": 48}))

    assert (fingers, objects) == (["lift"], ["cancel"])


def test_what_lay_there_at_a_relearning_leaves_no_click():
    assert set(through(lambda loop, _: loop.relearn())[0]) == {"cancel"}
