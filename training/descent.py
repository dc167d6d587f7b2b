"""Gradient descent, with all the data on the accelerator if there is one."""

from collections.abc import Callable
from typing import Any

import jax
import optax

Weights = dict[str, Any]


def descend(
    loss: Callable[[Weights, Any, Any], Any],
    weights: Weights,
    data: Any,
    steps: int,
    rate: float,
    decay: float,
) -> Weights:
    """`loss` draws its own batch from the data, with a random key."""
    schedule = optax.cosine_onecycle_schedule(steps, rate, 0.05)
    matrices = jax.tree.map(lambda each: each.ndim > 1, weights)
    optimiser = optax.chain(
        optax.clip_by_global_norm(1), optax.adamw(schedule, weight_decay=decay, mask=matrices)
    )

    def improve(weights: Weights, state: Any, data: Any, step: int) -> Any:
        slopes = jax.grad(loss)(weights, data, jax.random.key(step))
        updates, state = optimiser.update(slopes, state, weights)
        return optax.apply_updates(weights, updates), state

    improve, state, data = jax.jit(improve), optimiser.init(weights), jax.device_put(data)
    for step in range(steps):
        weights, state = improve(weights, state, data, step)
    return weights
