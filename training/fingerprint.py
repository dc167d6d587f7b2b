"""What each network's inputs come to on one fixed film. Weights keep theirs, so stale ones show."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tracker import touches
from tracker.config import Config
from tracker.data.pictures import Decoded, Picture
from tracker.detect import contours
from tracker.detect.contours.scorer import Scorer
from tracker.geometry.mapping import tiled
from tracker.geometry.mount import Mount
from tracker.geometry.rig import Rig
from tracker.touches.cues import NAMES
from tracker.touches.evidence import Evidence
from tracker.touches.finger import Finger
from tracker.touches.follower import Follower
from tracker.touches.ids import Ids
from tracker.touches.locator import Locator
from tracker.touches.recurrence import Recurrence
from tracker.touches.sighting import Sighting
from tracker.types import Array
from training.detecting import Candidates, Witness

SCORER = Path(contours.__file__).with_name("scorer.npz")
RECURRENCE = Path(touches.__file__).with_name("recurrence.npz")
WIDTH, HEIGHT, PITCH_MM, FPS = 96, 64, 2, 30


class Listener(Evidence):
    """Answers with each contact's score, so that no weights of the recurrent network have a say."""

    def __init__(self) -> None:
        super().__init__(Recurrence(np.zeros((len(NAMES) + 1, 1), np.float32), np.zeros((1, 4), np.float32)))
        self.cues: list[Array] = []

    def step(self, table: Array, fingers: list[Finger], sightings: list[Sighting]) -> Array:
        outputs = super().step(table, fingers, sightings)
        self.cues.append(table[1:, : len(NAMES)].copy())
        outputs[1:, 0] = [each.contact.score - 9 * each.misses for each in sightings]
        return outputs


def fingerprints(scorer: Scorer) -> tuple[Array, Array]:
    """Return the mean of each feature, and of each cue. The cues depend on the scorer."""
    config = Config.model_validate(
        {"surface": {"width_mm": WIDTH * PITCH_MM, "height_mm": HEIGHT * PITCH_MM}}
    )
    mount = Mount(mapping=tiled(config.surface, config.camera_at(0), (WIDTH, HEIGHT), 0, 1))
    rig, witness, listener = Rig(config, [mount]), Witness(scorer), Listener()
    candidates, locator = Candidates(rig, witness), Locator(config, scorer.brightness)
    follower = Follower(config, Ids(), listener)
    for n, frame in enumerate(_film()):
        detections = dict(enumerate(candidates.find([frame], n / FPS)))
        decoded = Decoded(n / FPS, 1, {0: Picture(n / FPS, frame, candidates.views[0])}, (), ())
        follower.follow(
            decoded, locator.locate(decoded, detections, candidates.conditions), candidates.conditions
        )
        candidates.learn()
    features = np.concatenate([each.features for each in witness.seen], axis=1)
    return features.mean(axis=1), np.concatenate(listener.cues).mean(axis=0)


def _film() -> Iterator[Array]:
    """Two fingers land, close up and lift. They are drawn here, since the simulator may change."""
    y, x = np.indices((HEIGHT, WIDTH))
    for n in range(-10, 16):
        frame = 40 + 6 * np.sin(x / 5) * np.cos(y / 7) + (x * 7 + y * 13 + n * 5) % 3
        for start, lift, tip, grey in ((0, 12, 30 + 1.5 * n + 24j, 90), (3, 9, 62 - n + 28j, 50)):
            along, beside = y - tip.imag, x - tip.real
            ridge = np.exp(-np.where(along < 0, (along / 4) ** 2, along / 25) - (beside / 4) ** 2)
            frame += grey * (start <= n < lift) * (0.4 * ridge + np.exp(-(((along**2 + beside**2) / 9) ** 2)))
        yield frame.round().astype(np.uint8)
