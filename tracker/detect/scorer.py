"""The fingertip score: a small network over the features that `kernels/contours.cl` measures."""

import functools
import zlib
from dataclasses import dataclass
from importlib.resources import files

import numpy as np

from tracker.detect.binarize.memory import aligned_bytes
from tracker.types import Array

OUTPUTS = ("shape", "fingertip", "palm", "end", "log_pressure", "centring", "along")
SIZES, MOST_UNITS = 16, 256  # as `kernels/network.cl` has them
VECTOR = 16  # floats


@dataclass(frozen=True, eq=False)
class Scorer:
    """`training/` makes it."""

    layers: tuple[Array, ...]  # each a matrix whose last row is its bias
    brightness: Array | None  # two rows: logs of a pressure over the usual finger's, and the log odds added

    def to_bytes(self) -> bytes:
        return b"".join(each.astype("<f4").tobytes() for each in self.layers)

    def with_weights(self, data: bytes) -> "Scorer":
        """Return one of the same sizes."""
        parts = np.split(np.frombuffer(data, "<f4"), np.cumsum([each.size for each in self.layers])[:-1])
        return Scorer(tuple(map(np.reshape, parts, [each.shape for each in self.layers])), self.brightness)

    @functools.cached_property
    def checksum(self) -> str:
        return f"{zlib.crc32(self.to_bytes()):08x}"

    @functools.cached_property
    def packed(self) -> Array:
        """Return it as the kernels take it. Layers are padded to whole vectors, and inputs to pairs."""
        inputs = len(self.layers[0]) - 1
        sizes = [inputs + inputs % 2, *(each.shape[1] + -each.shape[1] % VECTOR for each in self.layers)]
        if max(sizes) > MOST_UNITS or len(sizes) >= SIZES:
            raise ValueError(f"The kernels have no room for layers of {sizes}.")
        parts = [np.pad(sizes, (0, SIZES - len(sizes)))]
        for layer, rows, columns in zip(self.layers, sizes, sizes[1:], strict=False):
            layer = np.insert(layer, [len(layer) - 1] * (rows + 1 - len(layer)), 0, axis=0)
            parts.append(np.pad(layer, ((0, 0), (0, columns - layer.shape[1]))).ravel())
        return np.concatenate(parts, out=aligned_bytes(4 * sum(map(len, parts))).view(np.float32))


@functools.cache
def trained_scorer() -> Scorer:
    with files(__package__).joinpath("scorer.npz").open("rb") as file, np.load(file) as arrays:
        layers = tuple(arrays[name] for name in sorted(arrays) if name.startswith("layer"))
        return Scorer(layers, arrays["brightness"])
