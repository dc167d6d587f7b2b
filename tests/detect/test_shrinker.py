from dataclasses import replace

import numpy as np
import pytest

from tracker.detect.binarize.layout import Layout
from tracker.detect.binarize.shrinker import OpenCVShrinker, on_the_host


@pytest.mark.parametrize("shrink", [1, 2, 4, 8])
def test_a_large_frame_is_shrunk_by_several_threads_as_opencv_does_it(native, shrink):
    whole = Layout.plan((1283, 721), shrink, 5 * shrink, dark=shrink == 2)
    layout = replace(whole, left=3, top=2, width=whole.width - 3, height=whole.height - 2)
    ours, theirs = np.zeros((2, *layout.plane_shape), np.uint8)
    shrinkers = on_the_host(layout, ours), OpenCVShrinker(layout, theirs).shrink

    for frame in np.random.default_rng(0).integers(0, 256, (3, 721, 1283), np.uint8):
        for each in shrinkers:
            each(frame)
        np.testing.assert_array_equal(ours, theirs)
    with pytest.raises(ValueError, match="shape"):
        shrinkers[0](frame[1:])
