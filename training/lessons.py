"""Playing a reel to the product's own follower, and noting the cues and the truth of each of its tracks."""

import math
from collections import defaultdict
from pathlib import Path

import numpy as np

from tracker.data.pictures import Decoded, Picture
from tracker.detect.contours.scorer import Scorer
from tracker.geometry.mount import Mount
from tracker.geometry.rig import Rig
from tracker.simulator.body import Body, Pad
from tracker.touches.cues import NAMES
from tracker.touches.evidence import Evidence
from tracker.touches.finger import Finger
from tracker.touches.follower import Follower
from tracker.touches.ids import Ids
from tracker.touches.locator import Locator
from tracker.touches.recurrence import Recurrence
from tracker.touches.sighting import Sighting
from tracker.types import Array
from training.labels import BY_PAD, grazed, on_palm, radii_from
from training.random_rigs.random import Random
from training.reels import Reel, load

STRAYED_MM = 14  # beyond its pad, a touch that has slipped along its finger is still that finger
FORGETS_S = 6  # the mean time between outages, after which a resting finger must be found with no landing
GRAZING_WEIGHT = 0.2  # of a frame in which a finger all but touches
SPREADING_S = 0.1  # a touch is a palm from this long before, so that it is cancelled, and not lifted
DULL, DULL_SHARE = -4, 0.25  # of the tracks that never score this, only a share is kept, with more weight

LESSON = np.dtype(
    [
        ("cues", np.float16, len(NAMES)),
        ("first", bool),  # of its track
        ("down", np.float16),
        ("palm", np.float16),
        ("weight", np.float16),
    ]
)


class Teacher(Evidence):
    """With `tells`, the follower gets the truth in place of the answers of a network that is no good yet."""

    def __init__(self, recurrence: Recurrence, tells: bool) -> None:
        super().__init__(recurrence)
        self.body, self._tells, self._owners = Body([], [], []), tells, dict[int, Sighting]()
        self.tracks: dict[Sighting, list[tuple[Array, bool, bool, bool, float]]] = defaultdict(list)
        self.best: dict[Sighting, float] = defaultdict(lambda: -math.inf)

    def step(self, table: Array, fingers: list[Finger], sightings: list[Sighting]) -> Array:
        outputs, cues = super().step(table, fingers, sightings), table[1:, : len(NAMES)].astype(np.float16)
        places_mm = np.array([each.contact.centre_mm for each in sightings])
        self._find_owners(fingers, sightings, places_mm)
        palms, unsure = on_palm(self.body, places_mm), grazed(self.body, places_mm)
        for row in np.flatnonzero(cues[:, 0]).tolist():  # the rest are hidden or settled
            sighting = sightings[row]
            down, track = sighting in self._owners.values(), self.tracks[sighting]
            excused = unsure[row] and not down and not self._beside_owner(sighting)
            track.append((cues[row], not track, down, palms[row], GRAZING_WEIGHT if excused else 1))
            self.best[sighting] = max(self.best[sighting], sighting.contact.score, 0 if down else -math.inf)
            if self._tells:
                outputs[row + 1] = 5 if down else min(sighting.odds - 2.5, 1), -5
        return outputs

    def _find_owners(self, fingers: list[Finger], sightings: list[Sighting], places_mm: Array) -> None:
        touches = {each for finger in fingers if finger.id for each in finger.sightings.values()}
        owners: dict[int, Sighting] = {}
        for pad in sorted(self.body.pads, key=lambda pad: self._owners.get(pad.touch or 0) not in touches):
            if pad.touch is not None:
                radii = zip(sightings, radii_from(pad, places_mm).tolist(), strict=True)
                free = {each: out for each, out in radii if each not in owners.values()}
                if owner := self._owner(pad, free, touches):
                    owners[pad.touch] = owner
        self._owners = owners

    def _owner(self, pad: Pad, free: dict[Sighting, float], touches: set[Sighting]) -> Sighting | None:
        """Choose the track that stands for this pad. `free` has how many of its radii each is away."""
        on = [each for each, out in free.items() if out < BY_PAD and not each.misses]
        if (last := self._owners.get(pad.touch or 0)) in free and last:
            near = abs(last.contact.centre_mm - pad.centre) < pad.length + STRAYED_MM
            if (last in touches and (near or (last.misses and not on))) or (not on and near and last.misses):
                return last
            if last in on and touches.isdisjoint(on):
                return last
        return min(on, key=lambda each: (each not in touches, free[each]), default=None)

    def _beside_owner(self, sighting: Sighting) -> bool:
        return any(
            abs(each.contact.centre_mm - sighting.contact.centre_mm) < 25 for each in self._owners.values()
        )


def lessons_of(path: Path, scorer: Scorer, recurrence: Recurrence, round_: int) -> Array:
    """Return its tracks, one after another. In round 0 the truth decides which are touches."""
    reel, random = load(path), Random(int(path.stem), 3, round_)
    rig = Rig(reel.config, [_misjudged(reel.mount, random)])
    view, teacher = rig.view(0, 1, reel.mount.mapping.size, False), Teacher(recurrence, tells=not round_)
    locator, follower = Locator(rig.config, scorer.brightness), Follower(rig.config, Ids(), teacher)
    candidates, last_t = _candidates(reel, scorer), 0.0
    for t, rows, detection, condition, teacher.body in reel.takes:
        if random.happens((t - last_t) / FORGETS_S):
            follower.forget()
        decoded, last_t = Decoded(t, 1, {0: Picture(t, candidates, view)}, (), ()), t
        observations = locator.locate(
            decoded, {0: detection._replace(candidates=candidates[rows])}, [condition]
        )
        follower.follow(decoded, observations, [condition])
    tracks = [np.zeros(0, LESSON)]
    for sighting, track in teacher.tracks.items():
        share = DULL_SHARE if teacher.best[sighting] < DULL else 1
        if random.happens(share):
            tracks.append(np.array(track, LESSON))
            tracks[-1]["weight"] /= share
            for _ in range(round(SPREADING_S * len(reel.takes) / reel.takes[-1].t)):
                tracks[-1]["palm"][:-1] = np.maximum(tracks[-1]["palm"][:-1], tracks[-1]["palm"][1:])
    return np.concatenate(tracks)


def _candidates(reel: Reel, scorer: Scorer) -> Array:
    return scorer.candidates(reel.measured._replace(features=reel.measured.features.astype(np.float32)))


def _misjudged(mount: Mount, random: Random) -> Mount:
    """Half the rigs know nothing of their fingers. The rest were calibrated in slightly other light."""
    if random.happens(0.5):
        return Mount(mapping=mount.mapping)
    factor = random.scale(0.7, 1.4) if random.happens(0.85) else random.scale(1.4, 2.2)
    samples = [each.model_copy(update={"strength": each.strength * factor}) for each in mount.samples]
    return Mount(mapping=mount.mapping, samples=tuple(samples))
