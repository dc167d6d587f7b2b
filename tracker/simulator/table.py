"""The simulated table: a script, and the cameras that film it."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from tracker.calibration.file import Calibration, CameraCalibration
from tracker.calibration.fit import fit_camera
from tracker.calibration.targets import Grid
from tracker.capture.video import VideoFile
from tracker.config import Surface
from tracker.errors import InputError
from tracker.geometry.mount import Sample, encode_thumbnail, thumbnail_of
from tracker.simulator.body import Body, Bone, Pad
from tracker.simulator.fisheye import Fisheye
from tracker.simulator.optics import LAYERS_MM
from tracker.simulator.plain import DIFFUSE, FINGER_GREY, FTIR, plain_world
from tracker.simulator.script import Script, TagStroke
from tracker.simulator.sensor import Exposure
from tracker.support.contents import Contents
from tracker.support.saving import save
from tracker.support.writing import make_parent
from tracker.types import Array, Size

EXPOSURE_S = 0.004
TIP_SHARE, CORE_MM = 0.55, 9  # what a filmed calibration measures of a finger's light and width
HAND_MM = 15 + 65j  # from a fingertip to the middle of its hand
HAND_HEIGHT_MM, HAND_RADIUS_MM = 30, 40
FINGER_HEIGHT_MM, FINGER_RADIUS_MM = 10, 7  # of the finger behind its tip
TAG_LIGHT = {"bright": (0.8, -0.1), "dark": (0.3, 1.1)}  # of paper and ink: lit from below, or from behind
APPROACH_S = 0.2  # a hand is in sight for this long before it lands, and after it lifts


class Simulator(Script):
    """Script strokes with `press`, then film them with `shots` or `save`."""

    _lenses: Sequence[Fisheye] = ()  # for a table whose cameras are planned

    def __init__(
        self,
        width_mm: float = 940,
        height_mm: float = 530,
        *,
        cameras: int = 2,
        size: Size = (640, 480),
        fps: float = 60,
        split: Literal["across", "down"] = "across",
        polarity: Literal["bright", "dark"] = "bright",
        diffuse: bool = False,
        noise_grey: float = 2,
        seed: int = 0,
    ) -> None:
        if split not in ("across", "down") or polarity not in ("bright", "dark"):
            raise InputError('split must be "across" or "down", and polarity "bright" or "dark".')
        super().__init__(width_mm, height_mm)
        self.size, self.fps, self.polarity, self._diffuse = size, fps, polarity, diffuse
        self.ambient: Callable[[float], float] = lambda t: 0  # grey levels added at a time
        self.gain: Callable[[float], float] = lambda t: 1
        size_mm, diffuser = complex(width_mm, height_mm), DIFFUSE if diffuse else FTIR
        self.world = plain_world(
            size_mm,
            cameras,
            split == "across",
            size,
            diffuser,
            polarity == "dark",
            noise_grey,
            seed,
            self._lenses,
        )
        self._cameras = [sensor.mapping for sensor in self.world.sensors]

    def frames(self, t: float) -> list[Array]:
        """Return what each camera sees at this time."""
        exposure = Exposure(self.gain(t), glare_grey=self.ambient(t))
        return self.world.frames(self._body(t), t, exposures=[exposure] * len(self._cameras))

    def shots(self) -> Iterator[tuple[list[Array], float]]:
        """Yield the arguments of `Tracker.process`, from the start of the script to its end."""
        for number in range(round(self.seconds * self.fps)):
            yield self.frames(number / self.fps), number / self.fps

    def save(self, folder: str | os.PathLike[str], name: str = "camera") -> list[Path]:
        """Film the script into one video for each camera, and return their paths."""
        paths = [Path(folder, f"{name}-{n + 1}.avi") for n in range(len(self._cameras))]
        make_parent(paths[0])
        writers = [VideoFile(path, self.fps) for path in paths]
        for frames, _ in self.shots():
            for writer, frame in zip(writers, frames, strict=True):
                writer.write(frame)
        for writer in writers:
            writer.close()
        return paths

    def save_settings(self, folder: str | os.PathLike[str]) -> tuple[Path, Path]:
        """Write a config and an exact calibration for this table, and return their paths."""
        config, calibration = Path(folder, "config.toml"), Path(folder, "calibration.json")
        make_parent(config)
        save(config, config_text(self).encode(), Contents.CONFIG)
        save(calibration, exact_calibration(self).to_json(), Contents.CALIBRATION)
        return config, calibration

    def _body(self, t: float) -> Body:
        """A finger has a hand only in diffuse light."""
        body = Body([], [], [])
        for number, stroke in enumerate(self.strokes):
            if isinstance(stroke, TagStroke):
                if stroke.start <= t < stroke.end:
                    body = body._replace(
                        tags=(*body.tags, stroke.exposed(t, EXPOSURE_S, *TAG_LIGHT[self.polarity]))
                    )
                continue
            away = max(stroke.start - t, t - stroke.end, 0) / APPROACH_S
            if away >= 1:
                continue
            early, late = (complex(*stroke.position(t + side * EXPOSURE_S / 2)) for side in (-1, 1))
            tip, radius, lift = (early + late) / 2, stroke.radius_mm, away * float(LAYERS_MM[-1])
            high = HAND_HEIGHT_MM + lift
            if stroke.kind == "hover":
                body.bones.append(Bone(tip, tip + 2 * HAND_MM, high, high, radius, stroke.strength))
            elif stroke.start <= t < stroke.end:
                touch = number if stroke.kind == "finger" else None
                body.pads.append(Pad(tip, 1, radius, radius, stroke.strength, late - early, touch))
            if self._diffuse and stroke.kind == "finger":
                hand = tip + HAND_MM
                body.bones.append(Bone(tip, hand, FINGER_HEIGHT_MM + lift, high, FINGER_RADIUS_MM))
                body.bones.append(Bone(hand, hand, high, high, HAND_RADIUS_MM))
        return body


def config_text(table: Simulator) -> str:
    """The first tag of its script stands for all."""
    surface = f"[surface]\nwidth_mm = {table.width_mm}\nheight_mm = {table.height_mm}\n"
    tags = (each for each in table.strokes if isinstance(each, TagStroke))
    markers = next(
        (f'\n[markers]\nfamily = "{each.family}"\nsize_mm = {each.size_mm}\n' for each in tags), ""
    )
    return f'{surface}\n[detection]\npolarity = "{table.polarity}"\n{markers}'


def exact_calibration(table: Simulator) -> Calibration:
    """Fit each camera to points that are known, and not filmed."""
    surface = Surface(width_mm=table.width_mm, height_mm=table.height_mm)
    targets_mm, fitted = np.array(Grid(10, 6, 0.01).targets_mm(surface)), []
    tip_grey = FINGER_GREY * TIP_SHARE * (DIFFUSE if table._diffuse else FTIR).contact
    empty = table.world.room.light(0)
    for sensor in table.world.sensors:
        camera = sensor.mapping
        pixels = camera.to_px(targets_mm @ [1, 1j]).view(float).reshape(-1, 2)
        seen = ((pixels >= 0) & (pixels < camera.size)).all(axis=1)
        fit = fit_camera(camera.size, pixels[seen], targets_mm[seen])
        samples = [
            Sample(
                target=n + 1,
                target_mm=targets_mm[n].tolist(),
                centre_px=pixels[n].tolist(),
                strength=tip_grey * float(sensor.vignette[int(pixels[n, 1]), int(pixels[n, 0])]),
                core_mm=CORE_MM,
                error_mm=error_mm,
            )
            for n, error_mm in zip(np.flatnonzero(seen).tolist(), fit.errors_mm, strict=True)
        ]
        thumbnail = encode_thumbnail(thumbnail_of(sensor.see(empty, 0)))
        fitted.append(CameraCalibration(mapping=fit.mapping, samples=tuple(samples), thumbnail=thumbnail))
    return Calibration(surface=surface, cameras=tuple(fitted))
