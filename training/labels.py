"""What each candidate really is, told from the simulator's truth."""

import numpy as np

from tracker.simulator.body import Body, Pad
from tracker.teaching.loss import LABEL
from tracker.types import Array
from training.random_rigs.movement import SPREAD_MM

ON_PAD, BY_PAD = 1.3, 1.6  # in a pad's radii. Between the two, a peak may be called either
WIDE_MM = SPREAD_MM - 5  # wider than any thumb
GRAZING_MM = 3  # no camera can tell a finger that is lower from one that touches
HOVERING_MM = 12  # above this, a finger's end is too blurred to place
END_MM = 10  # the radius of a finger's end
BUMP = 0.3  # of the strength of a pad's best peak: a weaker one does not stand for it
FAINTEST = 0.2  # of a usual pressure: a pad that lands at the end of an exposure may be called either


def radii_from(pad: Pad, places_mm: Array) -> Array:
    """Return how far each place is from the pad's middle, where 1 is on its rim."""
    off = places_mm - pad.centre
    if pad.smear:
        off = off - pad.smear * np.clip((off / pad.smear).real, -0.5, 0.5)
    return np.asarray(np.hypot((off / pad.axis).real / pad.length, (off / pad.axis).imag / pad.width))


def grazed(body: Body, places_mm: Array) -> Array:
    return _near(places_mm, [place for place, gap in body.tips if gap < GRAZING_MM], END_MM)


def on_palm(body: Body, places_mm: Array) -> Array:
    on = np.zeros(len(places_mm), bool)
    for pad in body.pads:
        if 2 * pad.width > WIDE_MM:
            on |= radii_from(pad, places_mm) < BY_PAD
    return on


def labelled(centres_mm: Array, strengths: Array, body: Body) -> Array:
    table, nearest = np.zeros(len(centres_mm), LABEL), np.full(len(centres_mm), ON_PAD)
    unsure, bumps = grazed(body, centres_mm), np.zeros(len(centres_mm), bool)
    table["end"][_near(centres_mm, [place for place, _ in body.tips], 1.5 * END_MM)] = np.nan
    table["end"][_near(centres_mm, [place for place, gap in body.tips if gap < HOVERING_MM], END_MM)] = 1
    for pad in body.pads:
        out, wide = radii_from(pad, centres_mm), 2 * pad.width > WIDE_MM
        if pad.touch is None:
            table["palm"][out < BY_PAD] = 1 if wide else np.nan
            table["end"][out < BY_PAD] *= not wide
            unsure &= ~(wide & (out < BY_PAD))
            continue
        unsure |= out < BY_PAD
        if not wide and pad.pressure > FAINTEST:
            shares = strengths / strengths[out < ON_PAD].max(initial=1e-3)
            bumps |= (out < BY_PAD) & (shares < BUMP)
            on = (out < nearest) & (shares > 1.5 * BUMP)
            table["tip"][on], table["wanted_mm"][on], nearest[on] = 1, pad.centre - centres_mm[on], out[on]
    table["palm"][table["tip"] == 1], table["end"][table["tip"] == 1] = 0, 1
    table["tip"][unsure & ~bumps & (table["tip"] == 0)] = np.nan
    return table


def _near(places_mm: Array, others_mm: list[complex], reach_mm: float) -> Array:
    return np.asarray((abs(places_mm[:, None] - np.array(others_mm, complex)) < reach_mm).any(axis=1))
