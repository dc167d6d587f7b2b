"""Which of a ribbon sensor's modes to use. For a small picture, picamera2 would take a cropped one."""

from collections.abc import Mapping, Sequence
from typing import Any

from tracker.types import Size

SensorMode = Mapping[str, Any]  # an entry of picamera2's `sensor_modes`

RATE_SHARE = 0.9  # enough for an IMX708 to see all at 56 fps, and not two thirds of its width at 60


def widest_mode(modes: Sequence[SensorMode], size: Size, fps: float) -> SensorMode:
    """Of those that reach the rate, or else the fastest, take the one that sees most, at the least cost."""

    def merit(mode: SensorMode) -> tuple[float, ...]:
        width, height = mode["size"]
        return (
            min(mode["fps"], RATE_SHARE * fps),
            seen_px(mode, size),
            min(mode["fps"], fps),
            min(width / size[0], height / size[1], 1),
            -width * height,
            mode["bit_depth"],
        )

    return max(modes, key=merit)


def seen_px(mode: SensorMode, size: Size) -> float:
    """Return how much of the sensor's width a picture of this shape shows."""
    _, _, width, height = mode["crop_limits"]
    return float(min(width, height * size[0] / size[1]))
