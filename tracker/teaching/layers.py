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


class Scale:
    """Features are fitted in their own deviations, with a little noise."""

    def __init__(self, features: Array, blur: Array | float, batch: int) -> None:
        sample = features[:: len(features) // 100_000 + 1].astype(np.float32)
        self._mean, self._deviation = sample.mean(axis=0), sample.std(axis=0) + 1e-3
        self._random = np.random.default_rng(0)
        self._blurs = blur * self._random.standard_normal((8 * batch, len(self._mean)), np.float32)

    def inputs(self, features: Array) -> Array:
        blurs = self._blurs[self._random.integers(len(self._blurs) - len(features)) :][: len(features)]
        return np.asarray((features - self._mean) / self._deviation + blurs)

    def for_inputs(self, layers: Sequence[Array]) -> list[Array]:
        weights, bias = layers[0][:-1], layers[0][-1]
        return [np.vstack([weights * self._deviation[:, None], bias + self._mean @ weights]), *layers[1:]]

    def for_features(self, layers: Sequence[Array]) -> tuple[Array, ...]:
        weights, bias = layers[0][:-1] / self._deviation[:, None], layers[0][-1]
        return np.vstack([weights, bias - self._mean @ weights]), *layers[1:]
