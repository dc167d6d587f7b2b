"""What `decide` is told of a track: each input, by itself."""

import pytest
from support.contacts import contact, finger, grid, observation

from tracker.data.conditions import CameraState, Condition
from tracker.touches.duplicates import without_duplicates
from tracker.touches.hiding import is_hidden
from tracker.touches.matching import match
from tracker.touches.motion import Forecast
from tracker.touches.neighbours import keep_apart, share_merged

WELL, STEP_S = Condition(CameraState.TRACKING), 1 / 30


@pytest.mark.parametrize(
    ("looks", "right"),
    [
        ({"score": -5, "strength": 5}, True),
        ({"score": -7}, False),
        ({"score": -1, "height": 5}, True),
        ({"score": -3, "height": 5}, False),
        ({"height": 30, "strength": 25}, False),
        ({"misses": 1}, False),
    ],
)
def test_a_finger_is_unchanged_by_its_height_or_its_strength(looks, right):
    assert finger(**looks).is_unchanged() == right


@pytest.mark.parametrize(("looks", "right"), [({}, True), ({"strength": 30}, False), ({"score": 3}, False)])
def test_a_clear_touch_is_settled_until_it_dims(looks, right):
    sighting = finger(**looks).sightings[0]
    sighting.odds = 5

    assert sighting.is_settled() == right


def test_a_palm_that_begins_to_lift_stays_one():
    palm = finger(id=1, palm=1.5)
    palm.sightings[0].odds = palm.sightings[0].palm = -4
    palm.weigh()

    assert palm.palm == 1.5


@pytest.mark.parametrize(("speed_mm_s", "is_dragged"), [(50, False), (200, True)])
def test_only_a_moving_finger_is_dragged(speed_mm_s, is_dragged):
    touch = finger(velocity_mm_s=speed_mm_s)
    touch.note_drag(3)

    assert (touch.dragged_at == 3) == is_dragged


def test_a_camera_that_places_it_far_off_sees_something_else():
    touch = finger()
    touch.hand_over(contact(140 + 100j), observation(camera=1))
    touch.merge(0)

    assert list(touch.sightings) == [0] and touch.position_mm == 100 + 100j


def test_a_touch_is_hidden_by_a_sleeve_a_palm_or_a_blind_camera_and_not_by_a_lift():
    last, palm = finger().sightings[0], grid()
    palm.levels[1:5, 1:5] = 55

    assert is_hidden(last, True, grid(-35), WELL) and is_hidden(last, True, palm, WELL)
    assert is_hidden(last, True, grid(), Condition(CameraState.BLIND))
    assert not is_hidden(last, True, grid(), WELL) and not is_hidden(last, True, grid(55), WELL)


def forecasts(*fingers, camera=0):
    return [Forecast(each, camera, STEP_S, 0, 121) for each in fingers]


def test_a_touch_comes_before_what_hovers_nearer():
    assert match(forecasts(finger(at=103 + 100j), finger(id=1)), [contact(103 + 100j)]) == {1: 0}


def test_a_likely_finger_is_taken_before_a_nearer_bump():
    assert match(forecasts(finger(id=1)), [contact(score=-7), contact(103 + 100j)]) == {0: 1}


@pytest.mark.parametrize(("score", "pairs"), [(1, {0: 0}), (-3, {})])
def test_a_lost_touch_and_a_new_camera_take_only_a_likely_finger(score, pairs):
    lost = finger(id=1, seen=False, misses=1)

    assert match(forecasts(lost), [contact(115 + 100j, score)]) == pairs
    assert match(forecasts(finger(id=1), camera=1), [contact(score=score)]) == pairs


def test_two_peaks_of_one_pad_are_one_contact():
    contacts = [contact(), contact(103 + 100j), contact(120 + 100j)]

    assert [round(each.centre_mm.real, 1) for each in without_duplicates(contacts, 11)] == [101.5, 120]


def test_neighbours_are_not_drawn_together():
    found = {0: contact(104 + 100j, peak=100 + 100j), 1: contact(108 + 100j, peak=112 + 100j)}
    keep_apart(forecasts(finger(id=1), finger(id=2, at=112 + 100j)), found)

    assert abs(found[1].centre_mm - found[0].centre_mm) > 9


def test_two_touches_that_merge_share_the_long_contact():
    found = {1: contact(105 + 100j, spread=0.4, stretch=0.25 + 0j)}
    share_merged(0, forecasts(finger(id=1), finger(id=2, at=110 + 100j)), found, 121)

    assert found[0].centre_mm.real < 101 and found[1].centre_mm.real > 109
