"""How much of the display the ignored regions leave dead."""

import numpy as np

from tracker.geometry.mapping import seen_by, tiled
from tracker.geometry.rig import Rig

MOST_MASKED = 0.25  # of a camera's part. Lamps' reflections take a few hundredths


def masked_cameras(rig: Rig) -> dict[int, float]:
    """Return the share of its part that is dead, for each camera that has lost too much, or sees nothing."""
    config, cameras = rig.config, range(len(rig.mounts or rig.config.camera))
    if not any(camera.ignore for camera in config.camera):
        return {}
    mappings = [
        rig.mapping(n) if rig.mounts else tiled(config.surface, config.camera[n], (640, 480), n, len(cameras))
        for n in cameras
    ]
    whole = np.array([seen_by(each, config.surface) for each in mappings])
    left = np.array([seen_by(mappings[n], config.surface, config.camera_at(n).ignore) for n in cameras])
    (x0, y0, x1, y1), (y, x) = config.output.region, np.indices(whole.shape[1:]) + 0.5
    x, y = x / whole.shape[2], y / whole.shape[1]
    shown = whole & (x0 <= x) & (x <= x1) & (y0 <= y) & (y <= y1)
    dead = (shown & ~left.any(axis=0)).sum(axis=(1, 2)) / np.maximum(shown.sum(axis=(1, 2)), 1)
    shares = {n: float(dead[n]) if left[n].any() else 1.0 for n in cameras if config.camera_at(n).ignore}
    return {n: share for n, share in shares.items() if share > MOST_MASKED}
