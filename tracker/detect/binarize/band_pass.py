"""The band-pass of a whole plane, in numpy: `response_at` in `kernels/camera.cl`."""

import numpy as np

from tracker.detect.binarize.layout import Layout
from tracker.types import Array


class BandPass:
    """It works on shifted views of the flat plane. They are contiguous, so numpy adds them with SIMD."""

    def __init__(self, layout: Layout, difference: Array, response: Array) -> None:
        reach, diagonal, stride, flat = layout.reach, layout.diagonal, layout.stride, difference.ravel()
        start, stop = (layout.margin - reach) * stride, (layout.margin + layout.height + reach) * stride
        self._centre, self._out = flat[start:stop], response.ravel()[start:stop]
        self._sum = np.empty_like(self._centre)
        self._opposites = [
            (flat[start - offset : stop - offset], flat[start + offset : stop + offset])
            for offset in (reach, reach * stride, diagonal * (stride + 1), diagonal * (stride - 1))
        ]

    def run(self) -> None:
        out = np.add(*self._opposites[0], out=self._out)
        for pair in self._opposites[1:]:
            np.maximum(out, np.add(*pair, out=self._sum), out=out)
        np.subtract(self._centre, np.right_shift(out, 1, out=out), out=out)
