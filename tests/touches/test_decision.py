"""Each rule of `decide`, with the track that it alone decides."""

import math
from pathlib import Path

import pytest
from support.contacts import contact, finger

from tracker.touches import decision as d

NOW, ABSORB_AFTER_S = 100, 50
TOUCH, NEW = {"id": 7, "odds": 5}, {"odds": 5}
DOUBTED = TOUCH | {"odds": -3, "height": 1, "strength": 1}  # it has dimmed
MISSED = {"seen": False, "misses": 1, "unseen_s": 0.02}

RULES = [
    (NEW, d.EVIDENCE),
    (NEW | {"odds": 1.9}, d.NOT_LANDED),
    (NEW | {"odds": 0, "born_at": NOW - 0.4}, d.EVIDENCE),
    (NEW | {"odds": 0, "born_at": NOW - 0.4, "score": 3}, d.NOT_LANDED),
    (NEW | {"odds": -1, "is_awaited": True}, d.EVIDENCE),
    (NEW | {"odds": -5, "score": -1, "fingertip": 1}, d.TOO_FAINT),
    (NEW | {"odds": -5, "score": -1, "fingertip": -1}, d.UNLIKE),
    (NEW | {"is_faint": True}, d.TOO_FAINT),
    (NEW | {"is_leftover": True}, d.MAYBE_LEFTOVER),
    (NEW | {"leftover_s": 0.2}, d.LEFTOVER),
    (NEW | {"trust": 1e-4}, d.AT_THE_RIM),
    (NEW | {"is_beside_another": True}, d.SECOND_PEAK),
    (NEW | {"palm": 0.5}, d.PALM),
    (NEW | MISSED, d.NOT_LANDED),
    (NEW | MISSED | {"misses": 2}, d.GONE),
    (NEW | MISSED | {"odds": -3}, d.GONE),
    (TOUCH | {"odds": -1.9}, d.EVIDENCE),
    (TOUCH | {"palm": 1.9}, d.EVIDENCE),
    (TOUCH | {"odds": -3}, d.UNCHANGED),
    (TOUCH | {"leftover_s": 0.2}, d.EVIDENCE),
    (TOUCH | {"leftover_s": 0.4}, d.LEFTOVER),
    (TOUCH | {"rest_since": NOW - 51}, d.DIRT),
    (TOUCH | {"sightings": {}}, d.NO_CAMERA),
    (DOUBTED, d.LIFTED),
    (DOUBTED | {"odds": 5, "palm": 3}, d.PALM),
    (DOUBTED | {"dragged_at": NOW - 0.1}, d.SKIPPING),
    (DOUBTED | {"dragged_at": NOW - 0.2}, d.LIFTED),
    (DOUBTED | {"dragged_at": NOW - 0.1, "palm": 3}, d.PALM),
    (DOUBTED | MISSED, d.HIDDEN),
    (DOUBTED | MISSED | {"unseen_s": 0.05}, d.GONE),
    (DOUBTED | MISSED | {"misses": 2, "palm": 1}, d.GONE_AS_A_PALM),
    (TOUCH | MISSED | {"misses": 5, "unseen_s": 0.2}, d.HIDDEN),
    (TOUCH | MISSED | {"misses": 5, "unseen_s": 0.2, "odds": 0}, d.GONE),
    (TOUCH | MISSED | {"misses": 5, "unseen_s": 0.2, "odds": 0, "hidden": True}, d.HIDDEN),
    (TOUCH | MISSED | {"leftover_s": 0.4, "rest_since": NOW - 51}, d.HIDDEN),
    (DOUBTED | MISSED | {"misses": 2, "dragged_at": NOW - 0.1}, d.GONE),
    (DOUBTED | MISSED | {"unseen_s": 0.1, "hidden": True}, d.HIDDEN),
    (DOUBTED | MISSED | {"unseen_s": 0.1, "hidden": True, "palm": 3}, d.GONE_AS_A_PALM),
    (DOUBTED | {"misses": 1}, d.LIFTED),
    (TOUCH | MISSED | {"unseen_s": 0.4}, d.UNSEEN),
]


@pytest.mark.parametrize(("track", "right"), RULES)
def test_a_rule(track, right):
    assert d.decide(finger(**{"rest_since": NOW, "born_at": NOW} | track), NOW, ABSORB_AFTER_S) == right


@pytest.mark.parametrize(
    ("looks", "trusted", "right"),
    [
        ({"score": -math.inf}, True, d.OFF_THE_SURFACE),
        ({}, False, d.NO_CAMERA),
        ({"score": -9, "palm": 1}, True, d.PALM),
        ({"score": -9, "fingertip": -9}, True, d.UNLIKE),
    ],
)
def test_what_is_not_followed_has_a_reason_too(looks, trusted, right):
    assert d.why_not_followed(contact(**looks), trusted) == right


def test_the_manual_explains_every_reason():
    page = (Path(__file__).parents[2] / "docs/finger-states.md").read_text()

    assert all(f"| {each.reason} |" in page for each in vars(d).values() if isinstance(each, d.Decision))
