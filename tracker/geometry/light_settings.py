"""The light that a camera was calibrated in."""

import math
from typing import Literal

from tracker.config import Config, Exposure, Gain, Polarity
from tracker.support.files import Record

ALIKE = 0.2  # exposures this near: the score is trained for a calibrating finger that is misjudged by as much


class LightSettings(Record):
    """The settings that decide how a finger looks. None is unknown, and "auto" the camera's own choice."""

    polarity: Polarity
    exposure_ms: Exposure | Literal["auto"] | None = None
    gain: Gain | Literal["auto"] | None = None

    def fits(self, config: Config, camera: int) -> bool:
        if config.detection.polarity != self.polarity:
            return False
        if not config.camera:  # videos, whose light nobody set
            return True
        now, before_ms = light_of(config, camera, live=True), self.exposure_ms
        if isinstance(before_ms, float) and isinstance(now.exposure_ms, float):
            before_ms = (
                now.exposure_ms if math.isclose(before_ms, now.exposure_ms, rel_tol=ALIKE) else before_ms
            )
        return before_ms in (None, now.exposure_ms) and self.gain in (None, now.gain)


def light_of(config: Config, camera: int, live: bool) -> LightSettings:
    """The config of a recording need not say how it was exposed."""
    unset = dict.fromkeys(("exposure_ms", "gain"), "auto" if live else None)
    given = {key: value for key, value in config.controls_of(camera).items() if key in unset}
    return LightSettings.model_validate({"polarity": config.detection.polarity} | unset | given)
