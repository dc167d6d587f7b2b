"""A calibration for a simulated rig: its geometry is exact, and its finger is filmed."""

from tracker.config import Config
from tracker.detect.binarize.background import SETTLE_FRAMES
from tracker.detect.binarize.native import NativeBackend
from tracker.geometry.mount import Mount, Sample
from tracker.geometry.rig import Rig
from tracker.pipeline import Pipeline, Weights
from tracker.types import FrameSet
from training.random_rigs.scene import SIZE_MM, RandomScene

TARGETS_MM = [
    complex(x * SIZE_MM.real, y * SIZE_MM.imag) for y in (0.05, 0.5, 0.95) for x in (0.04, 0.4, 0.6, 0.96)
]
FOUND_MM = 6
STEP_S = 0.01  # so short that the background learns next to nothing of the hand


def calibrated_mounts(scene: RandomScene, config: Config, weights: Weights | None = None) -> list[Mount]:
    rig = Rig(config, [Mount(mapping=each.mapping) for each in scene.sensors])
    pipeline, samples = Pipeline(rig, NativeBackend(), weights=weights), [list[Sample]() for _ in rig.mounts]
    for n, target in enumerate([None] * SETTLE_FRAMES + TARGETS_MM):
        frames = scene.frames_with_finger(target, 1j**n)
        trace = pipeline.process(FrameSet(frames, [n * STEP_S] * len(frames)))
        for camera, (_, _, view) in trace.decoded.pictures.items():
            found = trace.detections[camera].candidates
            if target and len(near := found[abs(view.point_mm(found["centre_px"]) - target) < FOUND_MM]):
                centre, strength = near[["centre_px", "strength"]][near["strength"].argmax()].item()
                sample = Sample(
                    target=n,
                    target_mm=(target.real, target.imag),
                    centre_px=(view.to_frame(centre.real), view.to_frame(centre.imag)),
                    strength=strength,
                    core_mm=config.detection.finger_mm,
                    error_mm=0,
                )
                samples[camera].append(sample)
    return [
        Mount(mapping=sensor.mapping, samples=tuple(own) if len(own) >= 5 else ())
        for sensor, own in zip(scene.sensors, samples, strict=True)
    ]
