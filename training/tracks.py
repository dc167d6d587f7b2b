"""The examples that the evidence learns from: each track of a film, with its cues and its labels."""

from collections import defaultdict

import numpy as np

from tracker.data.fingers import Verdict
from tracker.pipeline import Weights
from tracker.simulator.body import Body, Pad
from tracker.touches.cues import NAMES
from tracker.types import Array
from training.films import Film, tracked
from training.labels import BY_PAD, grazed, on_palm, radii_from

STRAYED_MM = 14  # beyond its pad, a touch that has slipped along its finger is still that finger
BESIDE_MM = 25  # a second track that is this near to a pad's own is not excused
GRAZING_WEIGHT = 0.2  # of a frame in which a finger all but touches
SPREADING_S = 0.1  # a touch is a palm from this long before, so that it is cancelled, and not lifted
DULL, DULL_EVERY = -4, 4  # of the tracks that never score this, only some are kept, with more weight

STEP = np.dtype(
    [
        ("cues", np.float16, len(NAMES)),
        ("first", bool),  # of its track
        ("down", np.float16),
        ("palm", np.float16),
        ("weight", np.float16),
        ("t", np.float32),
    ]
)


def tracks_of(film: Film, weights: Weights) -> Array:
    """Return the steps of its tracks, one track after another."""
    steps, lively = defaultdict[int, list[tuple[object, ...]]](list), set[int]()
    owners = defaultdict[int, dict[int, int]](dict)  # by camera, and then by pad
    for trace, truth in tracked(film, weights):
        for camera, verdicts in trace.verdicts.items():
            followed = {each.sighting: each for each in verdicts if each.sighting}
            places_mm = np.array([each.contact.centre_mm for each in followed.values()], complex)
            owners[camera] = _owners(truth, followed, places_mm, owners[camera])
            owned_mm = np.array([followed[each].contact.centre_mm for each in owners[camera].values()])
            excused = grazed(truth, places_mm) & (abs(places_mm[:, None] - owned_mm) > BESIDE_MM).all(axis=1)
            for each, palm, unsure in zip(followed.values(), on_palm(truth, places_mm), excused, strict=True):
                if each.cues is not None:  # the rest are hidden or settled
                    down, track = each.sighting in owners[camera].values(), steps[each.sighting]
                    weight = GRAZING_WEIGHT if unsure else 1
                    track.append((each.cues, not track, down, palm, weight, trace.decoded.now))
                    lively |= {each.sighting} if down or each.contact.score > DULL else set()
    kept = [_finished(each, n in lively) for n, each in steps.items() if n in lively or n % DULL_EVERY == 0]
    return np.concatenate([np.zeros(0, STEP), *kept])


def _finished(steps: list[tuple[object, ...]], is_lively: bool) -> Array:
    track = np.array(steps, STEP)
    track["weight"] *= 1 if is_lively else DULL_EVERY
    for t in track["t"][track["palm"] > 0]:
        track["palm"][(t - SPREADING_S <= track["t"]) & (track["t"] < t)] = 1
    for n in range(1, len(track)):  # what is left of a palm is still the palm
        track["palm"][n] = max(track["palm"][n], track["palm"][n - 1] * (1 - track["down"][n]))
    return track


def _owners(
    truth: Body, followed: dict[int, Verdict], places_mm: Array, last: dict[int, int]
) -> dict[int, int]:
    """Return, for each fingertip's pad, the sighting that stands for it."""
    owners, touches = dict[int, int](), {number for number, each in followed.items() if each.id}
    for pad in sorted(truth.pads, key=lambda pad: last.get(pad.touch or 0) not in touches):
        if pad.touch is not None:
            radii = zip(followed, radii_from(pad, places_mm).tolist(), strict=True)
            free = {number: out for number, out in radii if number not in owners.values()}
            on = sorted((n for n in free if free[n] < BY_PAD and followed[n].seen), key=free.__getitem__)
            if (before := last.get(pad.touch, 0)) in free and _goes_on(followed[before], pad, on, touches):
                owners[pad.touch] = before
            elif on:
                owners[pad.touch] = min(on, key=lambda number: number not in touches)
    return owners


def _goes_on(owner: Verdict, pad: Pad, on_pad: list[int], touches: set[int]) -> bool:
    is_near = abs(owner.contact.centre_mm - pad.centre) < pad.length + STRAYED_MM
    has_no_heir = not owner.seen and not on_pad
    if owner.id:
        return is_near or has_no_heir
    return (is_near and has_no_heir) or (owner.sighting in on_pad and touches.isdisjoint(on_pad))
