from dataclasses import replace

import numpy as np
import pytest

from tracker.detect.binarize.layout import Layout
from tracker.detect.binarize.shrinker import on_the_host


@pytest.mark.parametrize("shrink", [1, 2, 4, 8])
def test_a_large_frame_is_shrunk_by_several_threads_to_the_means_of_its_squares(shrink):
    whole = Layout.plan((1283, 721), shrink, 5 * shrink, dark=shrink == 2)
    layout = replace(whole, left=3, top=2, width=whole.width - 3, height=whole.height - 2)
    small = np.zeros(layout.plane_shape, np.uint8)
    shrinker = on_the_host(layout, small)

    for frame in np.random.default_rng(0).integers(0, 256, (3, 721, 1283), np.uint8):
        shrinker(frame)
        squares = frame[: whole.height * shrink, : whole.width * shrink].reshape(
            whole.height, shrink, -1, shrink
        )
        means = squares.mean(axis=(1, 3))[layout.window]
        np.testing.assert_allclose(small[layout.picture], 255 - means if layout.dark else means, atol=1.5)
    with pytest.raises(ValueError, match="shape"):
        shrinker(frame[1:])
