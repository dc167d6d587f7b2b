"""Errors in millimetres on two scripted tables, each calibrated by a filmed pass."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from tracker import Touch, Tracker
from tracker.calibration.targets import Grid
from tracker.simulator.table import Simulator, config_text
from training.accuracy.command import twintouch
from training.accuracy.errors import Errors, errors_of
from training.accuracy.scenes import SCENES, Scene

LIGHTINGS = ("FTIR", "Diffuse")
BACKENDS = ("opencl", "opencv")
AIM_MM = 0.3  # the deviation, along each axis, with which a careful finger misses a target
WEBCAM = (cv2.IMWRITE_JPEG_QUALITY, 85)


class Run(NamedTuple):
    """One scene, on one table and back end."""

    lighting: str
    scene: str
    errors: Errors


def table_of(lighting: str, seed: int, fps: float) -> Simulator:
    if lighting == "FTIR":
        return Simulator(fps=fps, seed=seed)
    return Simulator(880, 495, size=(800, 600), diffuse=True, fps=fps, seed=seed)


def runs_of(number: int, scenes: Sequence[Scene] = SCENES, backends: Sequence[str] = BACKENDS) -> list[Run]:
    """The tables are numbered with the lightings in turn, and then the next seed."""
    seed, lighting = number // len(LIGHTINGS), LIGHTINGS[number % len(LIGHTINGS)]
    with tempfile.TemporaryDirectory() as folder:
        settings = _calibrated(table_of(lighting, seed, fps=20), seed, Path(folder))
        return [
            Run(lighting, scene.name, errors)
            for scene in scenes
            for errors in _tracked(table_of(lighting, seed, scene.fps), scene, settings, backends)
        ]


def report(runs: Sequence[Run]) -> Iterator[str]:
    """Yield the lines of a table, with the worst run in each cell."""
    yield "| Scene | " + "".join(f"{each}: rest | moving | worst | " for each in LIGHTINGS) + "Faults |"
    yield "|---|" + "--:|" * 3 * len(LIGHTINGS) + "---|"
    for scene in dict.fromkeys(run.scene for run in runs):
        cells = []
        for lighting in LIGHTINGS:
            errors_mm = [run.errors[:3] for run in runs if run[:2] == (lighting, scene)]
            cells += ["" if np.isnan(each) else f"{each:.2f}" for each in np.fmax.reduce(errors_mm)]
        yield f"| {scene} | {' | '.join(cells)} | {_faults([run for run in runs if run.scene == scene])} |"
    yield f"In all: {_faults(runs) or 'no faults'}, of {sum(run.errors.touches for run in runs)} touches."


def _faults(runs: Sequence[Run]) -> str:
    counts = np.sum([run.errors[-3:] for run in runs], axis=0)
    return ", ".join(
        f"{n} {kind}" for n, kind in zip(counts, ("missed", "false", "broken"), strict=True) if n
    )


def _calibrated(table: Simulator, seed: int, folder: Path) -> tuple[Path, Path]:
    config, calibration, grid = folder / "config.toml", folder / "calibration.json", Grid()
    config.write_text(config_text(table))
    targets_mm = np.array(grid.shares()) * (table.width_mm, table.height_mm)
    for x, y in np.random.default_rng(seed).normal(targets_mm, AIM_MM).tolist():
        table.tap((x, y), seconds=0.35)
    twintouch(
        "calibrate", *table.save(folder), "--config", config, "--margin", grid.margin, "--out", calibration
    )
    return config, calibration


def _tracked(
    table: Simulator, scene: Scene, settings: tuple[Path, Path], backends: Sequence[str]
) -> list[Errors]:
    scene.script(table)
    with contextlib.ExitStack() as stack:
        tracked: dict[Tracker, list[tuple[float, list[Touch]]]] = {
            stack.enter_context(Tracker.open(*settings, backend)): [] for backend in backends
        }
        for frames, t in table.shots():
            if scene.late_s:
                frames[1] = table.frames(t + scene.late_s)[1]
            jpegs = [cv2.imencode(".jpg", frame, WEBCAM)[1].tobytes() for frame in frames]
            for tracker, touches in tracked.items():
                touches.append((t + scene.late_s, tracker.process(jpegs, [t, t + scene.late_s])))
    errors = [errors_of(table, touches) for touches in tracked.values()]
    # With two times to a frame, a moving finger has no one place to be set against.
    return [each._replace(moving_mm=np.nan) for each in errors] if scene.late_s else errors
