"""Fitting the scorer's weights to labelled candidates."""

import itertools
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from tracker.detect.contours.scorer import OUTPUTS, Scorer
from tracker.types import Array
from training.descent import Weights, descend

HIDDEN = (128, 48)  # multiples of 16, for the kernel
BATCH = 2048
LEARNING_RATE, WEIGHT_DECAY = 4e-3, 0.04
BLUR = 0.07  # noise on the features, in their deviations: real pictures differ from these in small ways
MISJUDGED = 0.2  # the deviation of the log of a calibrating finger's strength, from that of the users'
# Shape alone must not learn to doubt every crisp spot because smudges are crisp: brightness soon tells those.
DIM, DIM_WEIGHT = -1.3, 0.2
RATIOS = np.linspace(-3.5, 1.5, 11, dtype=np.float32)  # where the brightness curve has its corners


def fit(examples: Array, steps: int) -> Scorer:
    sample = examples["features"][:: len(examples) // 100_000 + 1].astype(np.float32)
    mean, deviation, random = sample.mean(axis=0), sample.std(axis=0) + 1e-3, np.random.default_rng(0)

    def loss(weights: Weights, columns: dict[str, Any], key: Any) -> Any:
        keys = jax.random.split(key, 3)
        rows = jax.random.randint(keys[0], (BATCH,), 0, len(examples))
        batch = {name: column[rows] for name, column in columns.items()}
        blur = BLUR * 12**0.5 * (jax.random.uniform(keys[1], (BATCH, len(mean))) - 0.5)
        batch["features"] = (batch["features"] - mean) / deviation + blur
        batch["log_ratio"] += MISJUDGED * jax.random.normal(keys[2], (BATCH,))
        return _loss(weights, batch)

    sizes = itertools.pairwise((len(mean), *HIDDEN, len(OUTPUTS)))
    weights: Weights = {
        "layers": [random.standard_normal((a + 1, b), np.float32) / a**0.5 for a, b in sizes],
        "slopes": np.where(RATIOS[1:] < 0, 0.4, -0.3).astype(np.float32),
    }
    columns = {name: examples[name] for name in examples.dtype.names or ()}
    weights = descend(loss, weights, columns, steps, LEARNING_RATE, WEIGHT_DECAY)

    first, second, third = (np.array(layer) for layer in weights["layers"])
    first[:-1] /= deviation[:, None]
    first[-1] -= mean @ first[:-1]
    return Scorer(first, second, third, np.array([RATIOS, _curve(weights)]))


def _curve(weights: Weights) -> Any:
    """It never falls: a hard press is no less a touch."""
    drops = jnp.cumsum(jax.nn.softplus(5 * weights["slopes"])[::-1])[::-1]
    return -jnp.append(drops, 0)


def _loss(weights: Weights, batch: dict[str, Any]) -> Any:
    values = batch["features"]
    for n, layer in enumerate(weights["layers"]):
        values = (jax.nn.relu(values) if n else values) @ layer[:-1] + layer[-1]
    shape, fingertip, palm, end, log_pressure, centring, along = values.T
    tip, log_ratio = batch["tip"], batch["log_ratio"]
    score = fingertip + jnp.interp(log_ratio + log_pressure, RATIOS, _curve(weights))
    miss = jax.nn.sigmoid(centring) * batch["lopsided_mm"] + along * batch["behind_mm"] - batch["wanted_mm"]
    return jnp.mean(
        _surprise(score, tip)
        + _surprise(shape, tip) * jnp.where((tip == 0) & (log_ratio < DIM), DIM_WEIGHT, 1)
        + 0.3 * (_surprise(palm, batch["palm"]) + _surprise(end, batch["end"]))
        + 0.3 * (tip == 1) * jnp.sqrt(miss.real**2 + miss.imag**2 + 0.01)
        + 0.1 * (log_pressure**2 + along**2)
    )


def _surprise(log_odds: Any, label: Any) -> Any:
    return optax.sigmoid_binary_cross_entropy(log_odds, jnp.nan_to_num(label)) * ~jnp.isnan(label)
