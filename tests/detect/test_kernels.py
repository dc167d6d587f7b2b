"""The kernels on OpenCL against the same on the processor. The system tests run these under Oclgrind."""

from dataclasses import replace

import numpy as np
import pytest
from support.tables import binarizer_for

from tracker.detect.binarize.layout import GREY, MAX_PEAKS, NEVER, Layout
from tracker.detect.binarize.memory import FULL_RATE, HOLD
from tracker.detect.binarize.native import NativeBackend

AWKWARD = [
    Layout.plan((1, 1), 1, 3),
    Layout.plan((3, 41), 2, 7),
    Layout.plan((37, 2), 1, 4, dark=True),
    Layout.plan((53, 31), 1, 5),
    Layout.plan((67, 45), 2, 12, dark=True),
    Layout.plan((131, 70), 4, 17),
    Layout.plan((149, 93), 8, 60),
    replace(Layout.plan((95, 61), 2, 9), left=17, top=3, width=30, height=22),
    replace(Layout.plan((77, 50), 4, 17), left=12, top=9, width=3, height=3),
]


def pair_of(backend, layout, ring=0, threshold_grey=4):
    return [binarizer_for(each, layout, ring, threshold_grey) for each in (backend, NativeBackend())]


def noise(layout, seed):
    width, height = layout.frame_size
    coarse = np.random.default_rng(seed).integers(0, 250, (height // layout.shrink + 1, width), np.uint8)
    fine = np.random.default_rng(seed).integers(0, 6, (height, width), np.uint8)
    return coarse.repeat(layout.shrink, 0).repeat(layout.shrink, 1)[:height, :width] + fine


def corners(layout, light=0, absorb=False):
    far = layout.margin + layout.width - 1, layout.margin + layout.height - 1
    return np.array([(layout.margin, layout.margin, -40, light, False), (*far, 75, -light, absorb)], HOLD)


def show(both, frame):
    for each in both:
        each.submit(frame)
    ours, theirs = (each.collect() for each in both)
    results = ([one.probes, *one[2:], *each.planes()] for one, each in zip((ours, theirs), both, strict=True))
    for mine, other in zip(*results, strict=True):
        np.testing.assert_array_equal(mine, other)
    for field in ours.candidates.dtype.names:
        close = np.isclose(ours.candidates[field], theirs.candidates[field], 0.01, 0.05)
        assert np.count_nonzero(~close) <= 1, field  # where a place lies midway, the two may round it apart
    return ours


@pytest.mark.parametrize("layout", AWKWARD, ids=lambda layout: str(layout.frame_size))
def test_masks_candidates_and_backgrounds_agree(shaped, layout):
    both, lit = pair_of(shaped, layout), 0
    lessons = [
        (corners(layout)[:0], FULL_RATE, 1 << 30, NEVER),
        (corners(layout), FULL_RATE // 3, 40 * FULL_RATE, 3 * GREY),
        (corners(layout, light=90)[:1], FULL_RATE // 3, 40 * FULL_RATE, NEVER),
        (corners(layout, light=-50), FULL_RATE, 1 << 30, NEVER),
        (corners(layout, absorb=True), 0, 0, NEVER),
    ]
    for seed, lesson in enumerate(lessons):
        lit += len(show(both, noise(layout, seed)).candidates)
        for each in both:
            each.blend(*lesson)
    show(both, noise(layout, 9))

    assert lit or layout.frame_size == (1, 1)


@pytest.mark.parametrize("steps", [0, 8])
@pytest.mark.parametrize("layout", AWKWARD[1:4:2], ids=lambda layout: str(layout.frame_size))
def test_rings_agree_to_a_grey_level(shaped, layout, steps):
    both = pair_of(shaped, layout, ring=3)
    for each in both:
        each.fill_ring()
        for slot in (0, 2):
            each.submit(noise(layout, slot))
            each.collect()
            each.store(corners(layout, light=100 * slot), slot)
        each.estimate(range(layout.margin + 1), steps)
        each.estimate(range(layout.margin + 1, layout.plane_shape[0]), steps)
    ours, theirs = (each.planes().background for each in both)

    assert theirs.any()
    np.testing.assert_allclose(ours, theirs, atol=GREY)


def test_a_flood_of_peaks_lists_none(shaped):
    layout = Layout.plan((101, 93), 1, 3)
    frame = np.zeros((93, 101), np.uint8)
    frame[::4, ::4] = 255

    lit = show(pair_of(shaped, layout), frame)

    assert np.count_nonzero(frame) > MAX_PEAKS
    assert lit.flooded and not len(lit.candidates)


@pytest.mark.parametrize("view", [np.s_[::-1, :53], np.s_[:, 1::2], np.s_[:, 50:103]])
def test_a_frame_may_be_any_view_of_an_array(shaped, view):
    frame = np.random.default_rng(0).integers(0, 256, (31, 106), np.uint8)[view]

    assert len(show(pair_of(shaped, AWKWARD[3]), frame).candidates)
