"""What each network's inputs come to on one fixed film. Weights keep theirs, so stale ones show."""

import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tracker import detect, teaching, touches
from tracker.config import Config, Surface
from tracker.detect.scorer import Scorer
from tracker.geometry.mapping import tiled
from tracker.geometry.mount import Mount
from tracker.geometry.rig import Rig
from tracker.pipeline import Weights
from tracker.simulator.body import Body
from tracker.touches import scores
from tracker.touches.cues import NAMES
from tracker.touches.recurrence import OUTPUTS, Recurrence
from tracker.types import Array, FrameSet
from training.films import Film, Shot, tracked

SCORER = Path(detect.__file__).with_name("scorer.npz")
RECURRENCE = Path(touches.__file__).with_name("recurrence.npz")
PEAKS = Path(teaching.__file__).with_name("remembered.npz")
WIDTH, HEIGHT, PITCH_MM, FPS = 96, 64, 2, 30


def by_score_alone() -> Recurrence:
    """Return evidence that was not fitted: the odds are this frame's score, and so are a plain palm's."""
    first, second = np.zeros((len(NAMES), 4), np.float32), np.zeros((4, len(OUTPUTS)), np.float32)
    first[NAMES.index("score"), :2], first[NAMES.index("missing"), 2] = (1, -1), 1
    first[NAMES.index("palm"), 3] = 1
    second[:3, OUTPUTS.index("odds")], second[3, OUTPUTS.index("palm")] = (3, -3, -9), 3
    return Recurrence(first, second)


def fingerprints(scorer: Scorer) -> tuple[Array, Array]:
    """Return the score's and the evidence's. The second also holds the levels, and the cues' names."""
    features, cues = inputs(scorer)
    levels = [level for name, level in vars(scores).items() if name.isupper()]
    names = list(zlib.crc32(" ".join(NAMES).encode()).to_bytes(4))
    return moments(features).ravel(), np.append(moments(cues), levels + names)


def inputs(scorer: Scorer) -> tuple[Array, Array]:
    """Return every row of features, and every row of cues."""
    config = Config(surface=Surface(width_mm=WIDTH * PITCH_MM, height_mm=HEIGHT * PITCH_MM))
    mount = Mount(mapping=tiled(config.surface, config.camera_at(0), (WIDTH, HEIGHT), 0, 1))
    film = Film(Rig(config, [mount]), _shots())
    traces = [each for each, _ in tracked(film, Weights(scorer, by_score_alone()))]
    features = [shown["features"] for each in traces if (shown := each.detections[0].features) is not None]
    cues = [one.cues for each in traces for one in each.verdicts[0] if one.cues is not None]
    return np.concatenate(features), np.array(cues)


def moments(rows: Array) -> Array:
    """A change that adds up to nothing in the mean shows in the extremes, or in the trend."""
    trend = np.linspace(-1, 1, len(rows)) @ rows / len(rows)
    return np.array([rows.mean(axis=0), rows.min(axis=0), rows.max(axis=0), trend])


def _shots() -> Iterator[Shot]:
    """Two fingers land, close up and lift, and a palm lands. Not by the simulator, which may change."""
    y, x = np.indices((HEIGHT, WIDTH))
    for n in range(-10, 20):
        frame = 40 + 12 * np.sin(x / 2.3 + 1) * np.cos(y / 7) + (x * 7 + y * 13 + n * 5) % 3 + 9 * (n > 13)
        for start, lift, tip, grey in ((0, 15, 30 + 1.2 * n + 24j, 90), (3, 12, 64 - n + 28j, 50)):
            along, beside, firmness = y - tip.imag, x - tip.real, 1 + 0.4 * np.sin(1.7 * n + start)
            ridge = np.exp(-np.where(along < 0, (along / 4) ** 2, along / 25) - (beside / 4) ** 2)
            pad = firmness * np.exp(-(((along**2 + beside**2) / 9 / firmness) ** 2))
            frame += grey * (start <= n < lift) * (0.4 * ridge + pad)
        frame += 70 * (n > 5) * np.exp(-((abs(x + 1j * y - 46 - 46j) / np.clip(n, 1, 11)) ** 6))
        yield Shot(FrameSet([frame.round().astype(np.uint8)], [n / FPS]), Body([], [], []))
