import itertools
import math

import cv2
import numpy as np
import pytest
from support.tables import Result, pipeline_for, small_table, track

from tracker import Tracker
from tracker.simulator.tags import Carrier
from tracker.testing import Simulator

TAGS = {"family": "4x4_50", "size_mm": 48}


def table_with_hands(**options):
    return small_table(diffuse=True, fps=30, **options)


def follow(table, spoil=lambda frames, t: frames, markers=TAGS, **settings):
    """Return what became of the objects, and of the fingers."""
    tracker, objects, touches = Tracker(pipeline_for(table, markers=markers, **settings)), [], []
    for frames, t in table.shots():
        touches.append((t, tracker.process(spoil(frames, t), t)))
        objects.append((t, tracker.objects))
    return Result(table, objects), Result(table, touches)


def worst(objects, id_, tag):
    """In millimetres and in degrees."""
    errors = [
        (math.dist(objects.place_mm(one), tag.position(t)), abs((one.angle - tag.angle(t) + 180) % 360 - 180))
        for t, one in objects.lives[id_]
        if t < tag.end
    ]
    return np.max(errors, axis=0)


@pytest.mark.parametrize(
    ("polarity", "family", "size_mm"),
    [("bright", "4x4_50", 48), ("dark", "5x5_100", 44), ("bright", "apriltag_36h11", 60)],
)
def test_a_tag_is_one_object_across_the_seam_and_through_north(polarity, family, size_mm):
    table = table_with_hands(polarity=polarity)
    tag = table.tag(7, (90, 110), angle=300, family=family, size_mm=size_mm).hold(0.4)
    tag.slide((380, 150), 600).turn((380, 150), 150, 0.6).hold(0.1).lift()

    objects, fingers = follow(table, markers={"family": family, "size_mm": size_mm})

    assert objects.endings() == ["lift"] and "lift" not in fingers.endings()
    assert {one.marker for _, one in objects.lives[1]} == {7}
    assert objects.span(1) == pytest.approx((tag.start + 0.1, tag.end + 0.2), abs=0.15)
    assert all(worst(objects, 1, tag) < (1.5, 3))


def test_two_copies_of_one_tag_are_two_objects_even_side_by_side():
    table = table_with_hands()
    tags = [table.tag(3, (100, 70)).hold(0.4), table.tag(3, (330, 140)).hold(0.4)]
    tags[0].slide((330, 70), 500).lift()
    tags[1].slide((100, 140), 500).lift()

    objects, _ = follow(table)

    assert objects.endings() == ["lift", "lift"]
    assert all(min(worst(objects, id_, tag)[0] for tag in tags) < 1.5 for id_ in objects.lives)


def test_a_tag_that_is_flung_keeps_its_id_through_the_blur():
    table = table_with_hands()
    table.tag(7, (70, 130)).hold(0.4).slide((400, 130), 2000).hold(0.4).lift()

    objects, fingers = follow(table)

    assert objects.endings() == ["lift"] and "lift" not in fingers.endings()
    assert objects.place_mm(objects.lives[1][-1][1]) == pytest.approx((400, 130), abs=0.5)


def test_a_tag_that_is_partly_hidden_stays():
    table = table_with_hands()
    tag = table.tag(7, (120, 130)).hold(1.4)
    tag.lift()
    corner = table._cameras[0].to_px(np.array(142 + 152j))

    def hide(frames, t):
        if 1 < t < 1.7:
            cv2.circle(frames[0], (int(corner.real), int(corner.imag)), 22, 110, cv2.FILLED)
        return frames

    objects, _ = follow(table, hide)

    assert objects.span(1)[1] > tag.end and worst(objects, 1, tag)[0] < 1.5


@pytest.mark.parametrize("start", [0, 0.5], ids=["there from the start", "put down"])
def test_a_tag_never_sinks_in_and_leaves_no_ghost(start):
    table = small_table(diffuse=True, fps=15)
    tag = table.tag(7, (120, 130), t=start).hold(6)
    tag.lift()
    table.tap((125, 135), tag.end + 1.5, seconds=0.3)

    objects, fingers = follow(table, background={"absorb_after_s": 1, "window_s": 0.5})

    assert objects.endings() == ["lift"] and objects.span(1)[1] > tag.end
    assert [fingers.span(id_)[0] > tag.end + 1.4 for id_ in fingers.lives] == [True]
    assert fingers.endings() == ["lift"]


def test_an_object_is_cancelled_when_its_camera_goes():
    table = table_with_hands()
    table.tag(7, (80, 130)).hold(1.5)
    table.tag(8, (390, 130), t=0.8).hold(1.2)

    objects, _ = follow(table, lambda frames, t: [None if t > 1.2 else frames[0], frames[1]])

    assert objects.endings() == ["cancel", "down"]


def test_finish_cancels_the_objects():
    table = table_with_hands()
    table.tag(7, (80, 130))
    tracker = Tracker(pipeline_for(table, markers=TAGS))
    for shot in table.shots():
        tracker.process(*shot)

    assert tracker.finish() == []
    assert [(one.marker, one.state, one.cancelled) for one in tracker.objects] == [(7, "up", True)]


@pytest.mark.parametrize("polarity", ["bright", "dark"])
@pytest.mark.parametrize("markers", [None, TAGS, {"family": "6x6_1000", "size_mm": 48}], ids=str)
def test_a_tag_is_never_a_finger_and_a_finger_beside_it_still_is(markers, polarity):
    table = table_with_hands(polarity=polarity)
    table.tag(7, (90, 130), angle=20).hold(0.3).slide((300, 130), 500).hold(0.8).lift()
    table.tap((352, 150), t=1.7, seconds=0.3)

    objects, fingers = follow(table, markers=markers)

    clicks = [life[0][1] for life in fingers.lives.values() if not life[-1][1].cancelled]
    assert [fingers.place_mm(each) for each in clicks] == [pytest.approx((352, 150), abs=1.5)]
    assert len(objects.lives) == (markers == TAGS)


def test_a_faint_tag_is_found():
    table = table_with_hands()
    table.tag(7, (120, 130), angle=33).hold(0.5).lift()
    noise = np.random.default_rng(0)

    def fade(frames, t):
        return [(each / 8 + noise.normal(60, 2, each.shape)).astype(np.uint8) for each in frames]

    assert follow(table, fade)[0].endings() == ["lift"]


def test_a_tag_of_another_size_is_followed_and_named(caplog):
    table = table_with_hands()
    table.tag(7, (120, 130), size_mm=36).hold(0.5).lift()

    objects, _ = follow(table)

    assert objects.endings() == ["lift"]
    assert "mm, and markers.size_mm is 48" in caplog.text


def test_jpegs_keep_the_pixels_that_a_small_tag_needs():
    table = Simulator(470, 265, size=(960, 720), fps=15)
    table.tag(7, (120, 130), size_mm=20).hold(0.6).lift()

    def compress(frames, t):
        return [cv2.imencode(".jpg", each)[1].tobytes() for each in frames]

    assert follow(table, compress, {"family": "4x4_50", "size_mm": 20})[0].endings() == ["lift"]


def test_fingers_are_the_same_with_markers_as_without():
    tables = [table_with_hands(), table_with_hands()]
    for table, x in itertools.product(tables, (100, 125, 150)):
        table.press((x, 100)).slide((x + 200, 160), 500)

    objects, fingers = follow(tables[0])

    assert fingers.lives == track(tables[1]).lives and len(fingers.lives) == 3 and not objects.lives


def test_a_table_full_of_tags_leaves_room_for_a_finger():
    table = Simulator(cameras=1, size=(800, 480), fps=15)
    for n in range(48):
        table.tag(n, (130 + 95 * (n % 8), 70 + 78 * (n // 8)), t=0.5 + n / 16)
    table.tap((40, 265), t=5, seconds=0.4)

    objects, fingers = follow(table)

    assert objects.endings() == ["down"] * 48 and fingers.endings()[-1] == "lift"


def test_a_resting_tag_is_quite_still_and_a_nudge_still_shows():
    table = table_with_hands(noise_grey=6)
    table.tag(7, (120, 130), angle=33).hold(2).slide((122, 130), 20).hold(2).lift()

    objects, _ = follow(table)

    before, after = (
        {one[3:6] for t, one in objects.lives[1] if a < t < b} for a, b in ((1.2, 2.5), (3.3, 4.6))
    )
    assert len(before) == len(after) == 1
    assert (after.pop()[0] - before.pop()[0]) * table.width_mm == pytest.approx(2, abs=0.5)


def test_twenty_tags_that_are_laid_down_at_once_are_all_there_within_half_a_second():
    table = Simulator(fps=30, diffuse=True)
    for n in range(20):
        table.tag(n, (110 + 180 * (n % 5), 80 + 120 * (n // 5)), t=0.5, angle=37 * n).hold(0.2)

    objects, _ = follow(table)

    assert sorted(life[0][1].marker for life in objects.lives.values() if life[0][0] <= 1) == list(range(20))


@pytest.mark.parametrize("gap_s", [0, 0.2])
@pytest.mark.parametrize(("old", "new"), [(3, 31), (12, 41), (45, 9)])
def test_a_cube_that_is_turned_over_gets_its_new_number(old, new, gap_s):
    table = table_with_hands()
    table.tag(old, (120, 130), t=0.5).hold(0.5).lift()
    table.tag(new, (120, 130), t=1 + gap_s).hold(0.3)

    objects, _ = follow(table)

    assert objects.endings() == ["lift", "down"]
    assert [{one.marker for _, one in life} for life in objects.lives.values()] == [{old}, {new}]


@pytest.mark.parametrize("carrier", [Carrier(0, 0.9, 0.8), Carrier(0.25), Carrier(0.5, 0.8, 0.5)], ids=str)
def test_a_tag_with_little_or_no_rim_is_followed_and_never_clicks(carrier):
    table = table_with_hands()
    table.tag(23, (90, 130), angle=20, carrier=carrier).hold(0.4).slide((200, 130), 400).lift()

    objects, fingers = follow(table)

    assert objects.endings() == ["lift"]
    assert "lift" not in fingers.endings() + follow(table, markers=None)[1].endings()


@pytest.mark.parametrize("family", ["5x5_100", "6x6_250", "apriltag_36h11"])
def test_no_tag_of_another_family_is_taken_for_ours(family):
    table = Simulator(fps=15)
    for n in range(24):
        table.tag(n, (110 + 140 * (n % 6), 80 + 120 * (n // 6)), t=0.5, angle=37 * n, family=family).hold(1)

    assert not follow(table, markers={"family": "4x4_250", "size_mm": 48})[0].lives


def test_a_fingertip_is_not_the_tag_whose_code_is_one_spot():
    table = table_with_hands()
    for n in range(6):
        table.press((60 + 70 * n, 100), radius_mm=4 + n / 2).hold(1).lift()

    assert not follow(table, markers={"family": "4x4_50", "size_mm": 33})[0].lives


def test_a_tag_is_found_when_its_cameras_take_turns():
    table = small_table(diffuse=True, fps=60)
    table.tag(7, (80, 130)).hold(0.5).lift()
    table.tag(8, (390, 130), t=0.5).hold(0.5).lift()

    def in_turns(frames, t):
        return [each if round(60 * t) % 2 == n else None for n, each in enumerate(frames)]

    objects, _ = follow(table, in_turns)

    assert [objects.span(each)[0] < 0.8 for each in objects.lives] == [True, True]
