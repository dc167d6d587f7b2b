import numpy as np
import pytest
from scipy import ndimage
from support.tables import binarizer_for, pipeline_for, small_table

from tracker import Tracker
from tracker.detect.binarize.layout import GREY, Layout
from tracker.simulator.gestures import pinch, ten
from tracker.testing import Simulator


def test_the_mask_is_what_the_formula_says(backend):
    layout = Layout.plan((83, 59), 1, 5)
    frame = np.random.default_rng(1).integers(0, 256, (59, 83), np.uint8)
    outer, inner, middle = layout.taps
    taps = np.array([outer, inner, middle, inner, outer])
    smooth = (ndimage.convolve(np.pad(frame, 10, "edge").astype(int), np.outer(taps, taps)) + 4) // 8
    r, d = layout.reach, layout.diagonal
    steps = np.array([(0, r), (r, 0), (d, d), (d, -d)])
    flattest = np.max([np.roll(smooth, step, (0, 1)) + np.roll(smooth, -step, (0, 1)) for step in steps], 0)
    expected = (smooth - flattest // 2)[10:-10, 10:-10] > 5 * GREY

    binarizer = binarizer_for(backend, layout, threshold_grey=5)
    binarizer.submit(frame)
    binarizer.collect()

    assert expected.any()
    np.testing.assert_array_equal(binarizer.planes().mask, expected)


@pytest.mark.parametrize("size", [(641, 479), (1283, 721)])
def test_both_back_ends_give_the_same_masks_and_touches(opencl, size):
    table = Simulator(size=size, fps=15, diffuse=True)
    ten(table, 0.5)
    pipelines = pipeline_for(table, opencl), pipeline_for(table)
    trackers, most = [Tracker(each) for each in pipelines], 0
    for frames, t in table.shots():
        ours, theirs = (tracker.process(frames, t) for tracker in trackers)
        assert [each[:2] + each[4:6] for each in ours] == [each[:2] + each[4:6] for each in theirs]
        np.testing.assert_allclose([each[2:4] for each in ours], [each[2:4] for each in theirs], atol=1e-4)
        most = max(most, len(ours))
        for camera in (0, 1):
            np.testing.assert_array_equal(*(each.detector.planes()[camera].mask for each in pipelines))

    assert most >= 10


@pytest.mark.parametrize("model", ["adaptive", "median"])
def test_nothing_is_created_after_the_first_pair(shaped, monkeypatch, model):
    import pyopencl as cl

    made = []
    for name in ("Buffer", "Kernel", "Program", "CommandQueue", "Context"):
        real = getattr(cl, name)
        spy = type(
            name, (real,), {"__init__": lambda *a, _real=real, **k: made.append(_real.__init__(*a, **k))}
        )
        monkeypatch.setattr(cl, name, spy)
    table = small_table(fps=30)
    pinch(table)
    background = {"model": model, "window_s": 1, "absorb_after_s": 1}
    table.press((100, 100)).hold(1.3).lift()
    tracker, frame_sets = Tracker(pipeline_for(table, shaped, background=background)), table.shots()

    tracker.process(*next(frame_sets))
    assert made
    made.clear()
    touches = [touch for frame_set in frame_sets for touch in tracker.process(*frame_set)]

    assert touches and not made
