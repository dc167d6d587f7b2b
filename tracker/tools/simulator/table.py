"""The simulated table: a script, and the cameras that film it."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

import numpy as np

from tracker.calibration.file import Calibration, CameraCalibration
from tracker.calibration.fit import fit_camera
from tracker.calibration.targets import Grid
from tracker.config import Surface
from tracker.errors import InputError
from tracker.geometry.mount import Sample, encode_thumbnail, thumbnail_of
from tracker.support.files import make_parent, write_atomically
from tracker.tools.pictures.video import VideoFile
from tracker.tools.simulator.camera import Mark, SimulatedCamera
from tracker.tools.simulator.script import Script
from tracker.types import Array, Size

OVERLAP_MM = 70  # each camera sees this far beyond its share
EXPOSURE_S = 0.004
HAND_MM = 15 + 65j  # from a fingertip to the middle of its hand
TIP_SHARE, CORE_MM = 0.55, 9  # what a filmed calibration measures of a finger's light and width
APPROACH_S = 0.2  # in diffuse light a hand glows for this long before it lands


class Simulator(Script):
    """Script strokes with `press`, then film them with `shots` or `save`."""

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
        whole = complex(width_mm, height_mm)
        step = (width_mm if split == "across" else 1j * height_mm) / cameras
        extent = whole - (cameras - 1) * step + step / abs(step) * 2 * OVERLAP_MM * (cameras > 1)
        self._cameras = [
            SimulatedCamera(n, size, whole / 2 + (n - (cameras - 1) / 2) * step, extent, noise_grey, seed)
            for n in range(cameras)
        ]

    def frames(self, t: float) -> list[Array]:
        """Return what each camera sees at this time."""
        marks, dark = list(self._marks(t)), self.polarity == "dark"
        return [camera.expose(marks, self.ambient(t), self.gain(t), dark) for camera in self._cameras]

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
        write_atomically(config, config_text(self).encode())
        write_atomically(calibration, exact_calibration(self).to_json())
        return config, calibration

    def _marks(self, t: float) -> Iterator[Mark]:
        hands: list[tuple[complex, float]] = []
        for stroke in self.strokes:
            nearness = 1 - max(stroke.start - t, t - stroke.end, 0) / APPROACH_S
            if nearness <= 0:
                continue
            early, late = (complex(*stroke.position(t + side * EXPOSURE_S / 2)) for side in (-1, 1))
            if stroke.kind == "hover":
                yield Mark(early, early + 2 * HAND_MM, stroke.radius_mm, stroke.strength * nearness, 2)
            elif stroke.start <= t < stroke.end:
                dimming = (1 + abs(late - early) / stroke.radius_mm / 4) * (2 if self._diffuse else 1)
                yield Mark(early, late, stroke.radius_mm, stroke.strength / dimming, 4)
            if self._diffuse and stroke.kind == "finger":
                yield Mark(late + 0.1 * HAND_MM, late + HAND_MM, 8, 0.15 * nearness, 2)
                hands.append((late + HAND_MM, nearness))
        for centre, nearness in hands:  # neighbouring fingers share one glow
            crowd = sum(near * 2 ** -(abs(other - centre) ** 2 / 4000) for other, near in hands)
            yield Mark(centre, centre, 45, 0.45 * nearness / max(crowd, 1), 2)


def config_text(table: Simulator) -> str:
    surface = f"[surface]\nwidth_mm = {table.width_mm}\nheight_mm = {table.height_mm}\n"
    return f'{surface}\n[detection]\npolarity = "{table.polarity}"\n'


def exact_calibration(table: Simulator) -> Calibration:
    """Fit each camera to points that are known, and not filmed."""
    surface = Surface(width_mm=table.width_mm, height_mm=table.height_mm)
    targets_mm, fitted = np.array(Grid(10, 6, 0.01).targets_mm(surface)), []
    for camera in table._cameras:
        pixels = camera.to_px(targets_mm @ [1, 1j]).view(float).reshape(-1, 2)
        seen = ((pixels >= 0) & (pixels < camera.size)).all(axis=1)
        fit = fit_camera(camera.size, pixels[seen], targets_mm[seen])
        samples = [
            Sample(
                target=n + 1,
                target_mm=targets_mm[n].tolist(),
                centre_px=pixels[n].tolist(),
                strength=camera.finger_grey(*pixels[n]) * TIP_SHARE / (1 + table._diffuse),
                core_mm=CORE_MM,
                error_mm=error_mm,
            )
            for n, error_mm in zip(np.flatnonzero(seen).tolist(), fit.errors_mm, strict=True)
        ]
        thumbnail = encode_thumbnail(thumbnail_of(camera.empty_view(table.polarity == "dark")))
        fitted.append(CameraCalibration(mapping=fit.mapping, samples=tuple(samples), thumbnail=thumbnail))
    return Calibration(surface=surface, cameras=tuple(fitted))
