"""The score's layers for a whole batch, forwards and backwards. A test holds them to `kernels/network.cl`."""

from collections.abc import Sequence

import numpy as np

from tracker.types import Array


def forwards(layers: Sequence[Array], inputs: Array) -> list[Array]:
    """Return what goes into each layer, and last the outputs."""
    values = [inputs]
    for layer in layers:
        sums = values[-1] @ layer[:-1] + layer[-1]
        values.append(sums if layer is layers[-1] else np.maximum(sums, 0))
    return values


def backwards(layers: Sequence[Array], values: list[Array], slopes: Array) -> list[Array]:
    """Return the slopes of a loss for each layer's weights, from those for the outputs."""
    found: list[Array] = []
    for layer, inputs in reversed(list(zip(layers, values, strict=False))):
        found.insert(0, np.vstack([inputs.T @ slopes, slopes.sum(axis=0)]))
        if layer is not layers[0]:
            slopes = slopes @ layer[:-1].T * (inputs > 0)
    return found
