"""Cameras, good and bad."""

import cmath
import math

import numpy as np

from tracker.geometry.lens import Lens
from tracker.geometry.mapping import Mapping
from tracker.simulator.canvas import Canvas, blurred
from tracker.simulator.faults import AutoExposure, Bands, HotPixels, Knock
from tracker.simulator.room import Ramp
from tracker.simulator.sensor import Sensor, white_noise
from training.random_rigs.random import Random

FAULTS = ("bands", "hot pixels", "shake", "nudge", "exposure")


def random_mapping(random: Random, middle: complex, extent: complex, pitch_mm: float) -> Mapping:
    """Aim a wide, tilted, perhaps mirrored camera so that it sees all of this rectangle."""
    size = 8 * math.ceil(extent.real / pitch_mm / 8), 8 * math.ceil(extent.imag / pitch_mm / 8)
    centre = (size[0] - 1) / 2, (size[1] - 1) / 2
    lens = Lens(centre_px=centre, unit_px=math.hypot(*size) / 2, radial=(-random.between(0, 0.3), 0, 0))
    turn, tilt = (
        cmath.rect(random.one_of((-1, 1)), random.between(-0.05, 0.05)),
        random.scale(0.02, 0.22) * random.direction(),
    )
    mirror, zoom = random.one_of((-1, 1)), abs(extent) / 2.6
    rim = np.array([(x, y) for x in (0, 0.5, 1) for y in (0, 0.5, 1) if (x, y) != (0.5, 0.5)]) * size
    while True:
        aim = np.array(
            [
                [zoom * mirror * turn.real, -zoom * turn.imag, 0],
                [zoom * mirror * turn.imag, zoom * turn.real, 0],
                [tilt.real, tilt.imag, 1],
            ]
        )
        homography = np.array([[1, 0, middle.real], [0, 1, middle.imag], [0, 0, 1]]) @ aim
        mapping = Mapping(size=size, lens=lens, homography=homography.tolist())
        x_mm, y_mm = mapping.to_mm(*rim.T)
        if (
            np.maximum(abs(x_mm - middle.real) / extent.real, abs(y_mm - middle.imag) / extent.imag) > 0.5
        ).all():
            return mapping
        zoom *= 1.03


def random_sensor(
    random: Random,
    canvas: Canvas,
    mapping: Mapping,
    noise_grey: float,
    tip_grey: float,
    faults: set[str],
    seconds: float,
) -> Sensor[Mapping]:
    """Each fault is drawn even if it is not wanted, so that it leaves the rest of the camera as it is."""
    between, scale, (width, height) = random.between, random.scale, mapping.size
    x, y = np.meshgrid(np.arange(width, dtype=float), np.arange(height, dtype=float))
    defocus_mm = math.hypot(0.25 * float(np.median(mapping.pitch_mm(x, y))), scale(0.3, 2))
    off_centre = np.hypot(x / width - between(0.3, 0.7), y / height - between(0.3, 0.7))
    vignette = np.exp(-between(0, 1.5) * off_centre**2).astype(np.float32)
    grain = blurred(white_noise(random.numpy, mapping.size), between(0.4, 1) * random.happens(0.4), 1)
    grain = grain / grain.std() + between(0, 0.4) * grain[:, :1] * random.happens(0.3)
    sensor = Sensor(
        canvas,
        mapping,
        vignette,
        grain * np.float32(noise_grey),
        random.numpy,
        defocus_mm,
        shot_noise=between(0, 0.008),
        gamma=between(0.6, 1.3) if random.happens(0.4) else 1,
        sharpening=between(0.3, 1.2) * random.happens(0.3),
        jpeg_quality=max(random.count(35, 95), round(95 - 2 * tip_grey))
        * random.happens(0.7),  # the tips must show
        skip_grey=min(scale(0.8, 3), tip_grey / 5) * random.happens(0.25),
    )
    bands = Bands(scale(4, 28), between(0.6, 5), between(100, 2000), scale(1, 4))
    hot_pixels = [
        HotPixels(random.count(0, height - 2), random.count(0, width - 2), random.count(1, 2), scale(0.2, 2))
        for _ in range(10)
    ]
    knock_s, shift_px = between(0.5, max(0.6 * seconds, 0.6)), scale(0.5, 3.5) * random.direction()
    change_s, factor = between(0.5, seconds), scale(0.75, 1.35) if random.happens(0.6) else scale(0.45, 3)
    auto_exposure = AutoExposure(Ramp(change_s, scale(0.02, 1), factor - 1), scale(0.003, 0.05))
    sensor.bands = bands if "bands" in faults else None
    sensor.hot_pixels = hot_pixels if "hot pixels" in faults else ()
    sensor.knock = Knock(knock_s, shift_px, stays="nudge" in faults, shakes="shake" in faults)
    sensor.auto_exposure = auto_exposure if "exposure" in faults else None
    return sensor
