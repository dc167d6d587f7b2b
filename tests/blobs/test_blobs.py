import cmath
import math

import cv2
import numpy as np
import pytest
from support.tables import Result, pipeline_for, small_table

from tracker import Tracker
from tracker.simulator.things import Thing
from tracker.types import FrameSet


def card(table, at, degrees, start, end, velocity=0j, sides_mm=(86, 54), tone=0.7):
    along, across = table.world.room.canvas.turned(complex(*at), cmath.rect(1, math.radians(degrees)))
    outline = np.float32((abs(along) < sides_mm[0] / 2) & (abs(across) < sides_mm[1] / 2))
    return Thing(outline, outline * tone, start, end, 0.15, velocity, 1)


def cup(table, at, start, end):
    """Only the ring of its foot touches."""
    radius_mm = np.hypot(*table.world.room.canvas.turned(complex(*at), 1))
    return Thing(np.float32(radius_mm < 35), np.float32(abs(radius_mm - 32) < 3), start, end, 0.15, 0j, 1)


def follow(table, things=(), seconds=2.5, spoil=lambda frames, t: frames, **settings):
    tracker, blobs = Tracker(pipeline_for(table, blobs={}, **settings)), []
    for t in np.arange(0, seconds, 1 / table.fps).tolist():
        frames = table.world.frames(table._body(t), t, [each for each in things if each.shows(t)])
        tracker.process(spoil(frames, t), t)
        blobs.append((t, tracker.blobs))
    return Result(table, blobs)


@pytest.mark.parametrize("polarity", ["bright", "dark"])
@pytest.mark.parametrize("degrees", [0, 30, 125])
def test_a_card_across_the_seam_has_its_place_size_and_angle(polarity, degrees):
    table = small_table(diffuse=True, fps=20, polarity=polarity)

    blobs = follow(table, [card(table, (235, 130), degrees, 0.8, 1.8)])

    assert blobs.endings() == ["lift"] and blobs.span(1) == pytest.approx((0.95, 2.05), abs=0.15)
    _, one = blobs.lives[1][10]
    assert blobs.place_mm(one) == pytest.approx((235, 130), abs=2)
    assert (one.major_mm, one.minor_mm) == pytest.approx((86, 54), abs=4)
    assert abs((one.angle - degrees + 90) % 180 - 90) < 2


def test_a_cup_never_sinks_in_and_keeps_quite_still():
    table = small_table(fps=10)

    blobs = follow(table, [cup(table, (120, 130), 0.8, 12)], seconds=13)

    assert blobs.endings() == ["lift"] and blobs.span(1)[1] > 12
    ((*_, major_mm, minor_mm, _, _),) = {one[2:] for t, one in blobs.lives[1] if 1.6 < t < 12}
    assert (major_mm, minor_mm) == pytest.approx((70, 70), abs=5)


def test_a_card_that_is_slid_keeps_its_id():
    table = small_table(diffuse=True, fps=30)

    blobs = follow(table, [card(table, (70, 130), 20, 0.8, 1.9, velocity=300)])

    assert blobs.endings() == ["lift"] and blobs.place_mm(blobs.lives[1][-1][1])[0] > 380


def test_a_palm_is_a_blob_and_fingers_and_a_hovering_hand_are_none():
    table = small_table(diffuse=True, fps=20)
    table.palm((380, 150), t=0.8).hold(1).lift()
    table.hover((200, 60), t=0.8).hold(1).lift()
    for x in (60, 74, 110):
        table.press((x, 100), t=0.8).hold(1).lift()

    blobs = follow(table)

    assert [blobs.place_mm(life[5][1]) for life in blobs.lives.values()] == [pytest.approx((380, 150), abs=3)]


def test_what_lay_there_at_the_start_leaves_nothing_behind():
    table = small_table(diffuse=True, fps=20)
    things = [card(table, (120, 130), 20, -1, 1), card(table, (130, 130), 70, 2, 9)]

    blobs = follow(table, things, seconds=3)

    assert blobs.endings() == ["down"] and blobs.span(1)[0] > 2
    assert blobs.lives[1][-1][1].angle == pytest.approx(70, abs=3)


def test_other_light_makes_no_blob_and_ends_none():
    table = small_table(diffuse=True, fps=20)

    def brighten(frames, t):
        return [cv2.convertScaleAbs(each, alpha=1.3, beta=6) for each in frames] if t > 1.5 else frames

    assert follow(table, [card(table, (120, 130), 0, 0.8, 9)], spoil=brighten).endings() == ["down"]


def test_a_blob_is_cancelled_when_its_camera_goes():
    table = small_table(diffuse=True, fps=20)
    things = [card(table, (70, 130), 0, 0.6, 9), card(table, (390, 130), 0, 0.9, 9)]

    blobs = follow(table, things, spoil=lambda frames, t: [None if t > 1.5 else frames[0], frames[1]])

    assert blobs.endings() == ["cancel", "down"]


def test_a_tagged_puck_is_an_object_and_no_blob():
    table = small_table(diffuse=True, fps=30)
    table.tag(7, (120, 130), t=0.8).hold(1).lift()

    assert follow(table).endings() == ["lift"]
    assert follow(table, markers={"family": "4x4_50", "size_mm": 48}).endings() == []


def test_a_cup_stays_when_a_mask_is_edited():
    table = small_table(diffuse=True, fps=20)
    pipeline, thing = pipeline_for(table, blobs={}), cup(table, (120, 130), 0.8, 9)
    masked = pipeline_for(table, blobs={}, camera=[{"ignore": [[0, 0, 0.1, 0.1]]}, {}]).rig
    for n, t in enumerate(np.arange(0, 3, 0.05).tolist()):
        if n == 30:
            pipeline.retune(masked, pipeline.detector.backend)
        trace = pipeline.process(
            FrameSet(table.world.frames(table._body(t), t, [thing] * thing.shows(t)), [t, t])
        )

    assert [(each.id, each.state) for each in trace.things.blobs] == [(1, "move")]
