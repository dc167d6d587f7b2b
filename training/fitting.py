"""Fitting the scorer's weights to labelled candidates."""

import itertools
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from tracker.detect.contours.scorer import OUTPUTS, Scorer
from tracker.types import Array

HIDDEN = (128, 48)  # multiples of 16, for the kernel
BATCH = 1024
LEARNING_RATE, WEIGHT_DECAY = 4e-3, 0.04
BLUR = 0.07  # noise on the features, in their deviations: real pictures differ from these in small ways
MISJUDGED = 0.2  # the deviation of the log of a calibrating finger's strength, from that of the users'
# Shape alone must not learn to doubt every crisp spot because smudges are crisp: brightness soon tells those.
DIM, DIM_WEIGHT = -1.3, 0.2
LIGHT, LIGHT_WEIGHT = -0.4, 2  # people press more lightly in use than when they calibrate
RATIOS = np.linspace(-3.5, 1.5, 11, dtype=np.float32)  # where the brightness curve has its corners

Weights = dict[str, Any]


def fit(examples: Array, epochs: int, seed: int) -> Scorer:
    features = examples["features"]
    sample = features[:: len(features) // 100_000 + 1].astype(np.float32)
    mean, deviation = sample.mean(axis=0), sample.std(axis=0) + 1e-3
    steps, random = epochs * (len(examples) // BATCH), np.random.default_rng(seed)
    optimiser = optax.adamw(
        optax.cosine_onecycle_schedule(steps, LEARNING_RATE, 0.05),
        weight_decay=WEIGHT_DECAY,
        mask={"layers": True, "slopes": False},
    )

    def improve(weights: Weights, state: Any, batch: dict[str, Array]) -> Any:
        updates, state = optimiser.update(jax.grad(_loss)(weights, batch), state, weights)
        return optax.apply_updates(weights, updates), state

    improve = jax.jit(improve)
    sizes = (len(mean), *HIDDEN, len(OUTPUTS))
    weights: Weights = {
        "layers": [
            random.standard_normal((a + 1, b), np.float32) / a**0.5 for a, b in itertools.pairwise(sizes)
        ],
        "slopes": np.where(RATIOS[1:] < 0, 0.4, -0.3).astype(np.float32),
    }
    state, noise = optimiser.init(weights), random.standard_normal((64 * BATCH, len(mean) + 1), np.float32)
    for _ in range(steps):
        rows = examples.take(random.integers(len(examples), size=BATCH))
        jitter = noise[random.integers(63 * BATCH) :][:BATCH]
        batch = {name: rows[name].copy() for name in ("tip", "palm", "lopsided_mm", "wanted_mm")}
        batch["features"] = (rows["features"].astype(np.float32) - mean) / deviation + BLUR * jitter[:, 1:]
        batch["ratio"] = rows["ratio"] + MISJUDGED * jitter[:, 0]
        weights, state = improve(weights, state, batch)

    first, second, third = (np.array(layer) for layer in weights["layers"])
    first[:-1] /= deviation[:, None]
    first[-1] -= mean @ first[:-1]
    return Scorer(first, second, third, np.array([RATIOS, _curve(weights)]))


def _curve(weights: Weights) -> Any:
    """It never falls: a hard press is no less a touch."""
    drops = jnp.cumsum(jax.nn.softplus(5 * weights["slopes"])[::-1])[::-1]
    return -jnp.append(drops, 0)


def _loss(weights: Weights, batch: dict[str, Array]) -> Any:
    values: Any = batch["features"]
    for n, layer in enumerate(weights["layers"]):
        values = (jax.nn.relu(values) if n else values) @ layer[:-1] + layer[-1]
    shape, fingertip, palm, log_pressure, centring = values.T
    tip, surprise = batch["tip"], optax.sigmoid_binary_cross_entropy
    score = fingertip + jnp.interp(batch["ratio"] + log_pressure, RATIOS, _curve(weights))
    miss = jax.nn.sigmoid(centring) * batch["lopsided_mm"] - batch["wanted_mm"]
    miss_mm = jnp.sqrt(miss.real**2 + miss.imag**2 + 0.01)
    known = ~jnp.isnan(batch["palm"])
    return jnp.mean(
        surprise(score, tip) * jnp.where((tip == 1) & (batch["ratio"] < LIGHT), LIGHT_WEIGHT, 1)
        + surprise(shape, tip) * jnp.where((tip == 0) & (batch["ratio"] < DIM), DIM_WEIGHT, 1)
        + 0.3 * known * surprise(palm, jnp.nan_to_num(batch["palm"]))
        + 0.3 * tip * miss_mm
        + 0.1 * log_pressure**2
    )
