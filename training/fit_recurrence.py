"""Fitting the recurrent network to labelled tracks."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from tracker.touches.cues import NAMES
from tracker.touches.recurrence import OUTPUTS, Recurrence
from tracker.touches.scores import DOWN, UP
from tracker.types import Array
from training.descent import Weights, descend

MEMORY, HIDDEN = 16, 96
BATCH, FRAMES = 128, 160  # rows, each of which is tracks one after another
LEARNING_RATE, WEIGHT_DECAY = 6e-3, 0.02

# On real hands the score is wrong for seconds on end. So it is here, by this much at most.
DOUBTED = [NAMES.index(each) for each in ("score", "shape", "end")]
DOUBT, DOUBT_FRAMES = 0.7, 30
# Real skin, diffusers and backgrounds also shift these, each in its own way.
SHIFTED = [NAMES.index(each) for each in ("palm", "pressure", "rise", "glow", "height", "size")]
SHIFT = 0.4
MUTED = 0.5  # it is also less sure of them, by this share at most

# What faults cost, in frames that are wrong.
GHOST, BREAK, MISSED = 12.0, 30.0, 2.0
LIKELIHOOD = 0.3  # the weight of the plain log loss, which keeps the odds honest


def untrained() -> Recurrence:
    random, inputs = np.random.default_rng(0), len(NAMES) + MEMORY
    first = random.standard_normal((inputs, HIDDEN), np.float32) / inputs**0.5
    second = random.standard_normal((HIDDEN, len(OUTPUTS) + 2 * MEMORY), np.float32) / HIDDEN**0.5 / 2
    return Recurrence(first, second)


def fit(lessons: Array, start: Recurrence, steps: int) -> Recurrence:
    columns = {name: lessons[name] for name in lessons.dtype.names or ()}
    columns["starts"] = np.flatnonzero(lessons["first"][:-FRAMES])
    weights = descend(_loss, start._asdict(), columns, steps, LEARNING_RATE, WEIGHT_DECAY)
    return Recurrence(**{name: np.array(each) for name, each in weights.items()})


def _loss(weights: Weights, columns: dict[str, Any], key: Any) -> Any:
    """The expected cost of the touches that these odds would make, if each were drawn by them."""
    keys = jax.random.split(key)
    rows = jax.random.choice(keys[0], columns["starts"], (BATCH,)) + jnp.arange(FRAMES)[:, None]
    cues, first, down, palm, weight = (
        columns[name][rows].astype(jnp.float32) for name in ("cues", "first", "down", "palm", "weight")
    )
    odds, palm_odds = jnp.moveaxis(_outputs(weights, _doubted(cues, keys[1]), first), -1, 0)
    starts, ends = jax.nn.sigmoid(2 * (odds - DOWN)), jax.nn.sigmoid(2 * (UP - odds))

    def live(before: Any, step: Any) -> Any:
        first, starts, ends = step
        before *= 1 - first
        after = before * (1 - ends) + (1 - before) * starts
        return after, (before, after)

    before, after = jax.lax.scan(live, jnp.zeros(BATCH), (first, starts, ends))[1]
    faults = down * (MISSED * (1 - after) + BREAK * before * ends)
    faults += (1 - down) * (after + GHOST * (1 - before) * starts)
    surprise = optax.sigmoid_binary_cross_entropy
    return jnp.mean(weight * (faults + LIKELIHOOD * (surprise(odds, down) + 0.5 * surprise(palm_odds, palm))))


def _outputs(weights: Weights, cues: Any, first: Any) -> Any:
    """`Recurrence.step`, over time."""
    of_cues, of_memory = jnp.split(weights["first"], [len(NAMES)])

    def step(memory: Any, frame: Any) -> Any:
        cued, first = frame
        memory *= 1 - first[:, None]
        values = jax.nn.relu(cued + memory @ of_memory) @ weights["second"]
        outputs, new, share = jnp.split(values, [len(OUTPUTS), len(OUTPUTS) + MEMORY], axis=1)
        return memory + (jnp.tanh(share) + 1) / 2 * (jnp.tanh(new) - memory), outputs

    return jax.lax.scan(step, jnp.zeros((first.shape[1], MEMORY)), (cues @ of_cues, first), unroll=4)[1]


def _doubted(cues: Any, key: Any) -> Any:
    keys, seen = jax.random.split(key, 6), cues[..., [NAMES.index("seen")]]
    errors = _drifting(keys[0], 1) + 0.5 * _drifting(keys[1], len(DOUBTED))
    errors *= DOUBT * jax.random.uniform(keys[2], (BATCH, 1)) * seen
    gains = 1 - MUTED * jax.nn.relu(jax.random.uniform(keys[3], (BATCH, 1), minval=-0.5))
    shifts = SHIFT * jax.random.uniform(keys[4], (BATCH, 1)) * _drifting(keys[5], len(SHIFTED)) * seen
    return cues.at[..., DOUBTED].set(gains * cues[..., DOUBTED] + errors).at[..., SHIFTED].add(shifts)


def _drifting(key: Any, columns: int) -> Any:
    knots = jax.random.normal(key, (FRAMES // DOUBT_FRAMES + 1, BATCH, columns))
    return jax.image.resize(knots, (FRAMES, BATCH, columns), "linear")
