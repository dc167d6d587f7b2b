"""Fitting the recurrent network to labelled tracks."""

import itertools
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from tracker.teaching.descent import descend
from tracker.touches.cues import NAMES
from tracker.touches.recurrence import OUTPUTS, Recurrence
from tracker.touches.scores import DOWN, UP
from tracker.types import Array

MEMORY, HIDDEN = 16, 96
BATCH, FRAMES = 128, 160  # rows, each of which is tracks one after another
LEARNING_RATE, WEIGHT_DECAY = 6e-3, 0.02

# On real hands the score is wrong for seconds on end. So it is here, by this much at most.
DOUBTED = [NAMES.index(each) for each in ("score", "shape", "end")]
DOUBT, DOUBT_FRAMES = 0.7, 30
# Real skin, diffusers and backgrounds also shift these, each in its own way.
SHIFTED = [NAMES.index(each) for each in ("palm", "pressure", "rise", "glow", "height", "size")]
SHIFT = 0.4
# A real landing may show in none of these. Then a clear fingertip must still go down.
LANDING = [n for n, name in enumerate(NAMES) if name.endswith(("rise", " step", "trend"))]
MUTED = 0.5  # it is also less sure of them, by this share at most

# What faults cost, in frames that are wrong.
GHOST, BREAK, MISSED = 30.0, 30.0, 2.0
LIKELIHOOD = 0.3  # the weight of the plain log loss, which keeps the odds honest


def untrained() -> Recurrence:
    random, inputs = np.random.default_rng(0), len(NAMES) + MEMORY
    first = random.standard_normal((inputs, HIDDEN), np.float32) / inputs**0.5
    second = random.standard_normal((HIDDEN, len(OUTPUTS) + 2 * MEMORY), np.float32) / HIDDEN**0.5 / 2
    return Recurrence(first, second)


def fit(tracks: Array, start: Recurrence, steps: int) -> Recurrence:
    """All the data stays on the accelerator, if there is one."""
    columns = {name: tracks[name] for name in tracks.dtype.names or ()}
    columns = jax.device_put(columns | {"starts": np.flatnonzero(tracks["first"][:-FRAMES])})
    slopes, keys = jax.jit(jax.grad(_loss)), map(jax.random.key, itertools.count())
    weights = [start.first, start.second]
    return Recurrence(
        *descend(lambda at: slopes(at, columns, next(keys)), weights, steps, LEARNING_RATE, WEIGHT_DECAY)
    )


def _loss(weights: list[Any], columns: dict[str, Any], key: Any) -> Any:
    """The expected cost of the touches that these odds would make, if each were drawn by them."""
    keys = jax.random.split(key)
    rows = jax.random.choice(keys[0], columns["starts"], (BATCH,)) + jnp.arange(FRAMES)[:, None]
    cues, first, down, palm, weight = (
        columns[name][rows].astype(jnp.float32) for name in ("cues", "first", "down", "palm", "weight")
    )
    odds, palm_odds = jnp.moveaxis(outputs_over_time(weights, _doubted(cues, keys[1]), first), -1, 0)
    starts, ends = jax.nn.sigmoid(2 * (odds - DOWN)), jax.nn.sigmoid(2 * (UP - odds))

    def live(before: Any, step: Any) -> Any:
        first, starts, ends = step
        before *= 1 - first
        after = before * (1 - ends) + (1 - before) * starts
        return after, (before, after)

    before, after = jax.lax.scan(live, jnp.zeros(BATCH), (first, starts, ends))[1]
    faults = down * (MISSED * (1 - after) + BREAK * before * ends)
    faults += (1 - down) * (after + GHOST * (1 - before) * starts)
    return jnp.mean(weight * (faults + LIKELIHOOD * (_surprise(odds, down) + _surprise(palm_odds, palm) / 2)))


def _surprise(log_odds: Any, label: Any) -> Any:
    return jax.nn.softplus(log_odds) - label * log_odds


def outputs_over_time(weights: list[Any], cues: Any, first: Any) -> Any:
    """`Recurrence.step` in a form that JAX can differentiate. A test holds the two together."""
    of_cues, of_memory = jnp.split(weights[0], [len(NAMES)])

    def step(memory: Any, frame: Any) -> Any:
        cued, first = frame
        memory *= 1 - first[:, None]
        values = jax.nn.relu(cued + memory @ of_memory) @ weights[1]
        outputs, new, share = jnp.split(values, [len(OUTPUTS), len(OUTPUTS) + len(of_memory)], axis=1)
        return memory + (jnp.tanh(share) + 1) / 2 * (jnp.tanh(new) - memory), outputs

    return jax.lax.scan(step, jnp.zeros((first.shape[1], len(of_memory))), (cues @ of_cues, first))[1]


def _doubted(cues: Any, key: Any) -> Any:
    keys, seen = jax.random.split(key, 7), cues[..., [NAMES.index("seen")]]
    errors = _drifting(keys[0], 1) + 0.5 * _drifting(keys[1], len(DOUBTED))
    errors *= DOUBT * jax.random.uniform(keys[2], (BATCH, 1)) * seen
    gains = 1 - MUTED * jax.nn.relu(jax.random.uniform(keys[3], (BATCH, 1), minval=-0.5))
    shifts = SHIFT * jax.random.uniform(keys[4], (BATCH, 1)) * _drifting(keys[5], len(SHIFTED)) * seen
    cues = cues.at[..., DOUBTED].set(gains * cues[..., DOUBTED] + errors).at[..., SHIFTED].add(shifts)
    return cues.at[..., LANDING].multiply(
        jnp.clip(jax.random.uniform(keys[6], (BATCH, 1), minval=-0.3, maxval=2), 0, 1)
    )


def _drifting(key: Any, columns: int) -> Any:
    knots = jax.random.normal(key, (FRAMES // DOUBT_FRAMES + 1, BATCH, columns))
    return jax.image.resize(knots, (FRAMES, BATCH, columns), "linear")
