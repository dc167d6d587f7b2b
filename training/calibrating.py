"""A calibration for a simulated rig: its geometry is exact, and its finger is filmed."""

from tracker.config import Config
from tracker.detect.binarize.background import SETTLE_FRAMES
from tracker.detect.binarize.opencv import OpenCVBackend
from tracker.detect.contours.scorer import Scorer
from tracker.detect.detector import Detector
from tracker.geometry.mount import Mount, Sample
from tracker.geometry.rig import Rig
from tracker.types import KeepOut
from training.random_rigs.scene import SIZE_MM, RandomScene

TARGETS_MM = [
    complex(x * SIZE_MM.real, y * SIZE_MM.imag) for y in (0.05, 0.5, 0.95) for x in (0.04, 0.4, 0.6, 0.96)
]
FOUND_MM = 6


def calibrated_mounts(stage: RandomScene, config: Config, scorer: Scorer) -> list[Mount]:
    rig = Rig(config, [Mount(mapping=each.mapping) for each in stage.sensors])
    detector, samples = Detector(rig, OpenCVBackend(scorer=scorer)), [list[Sample]() for _ in stage.sensors]
    for camera, sensor in enumerate(stage.sensors):
        rig.admit(camera, sensor.mapping.size)
    for n, target in enumerate([None] * SETTLE_FRAMES + TARGETS_MM):
        frames = stage.frames_with_finger(target, 1j**n)
        for camera, _, candidates, _ in detector.detect(frames, [n / 100] * len(frames)):
            view = rig.views[camera]
            if target is None:
                detector.learn({camera: KeepOut([], [])})
            elif len(near := candidates[abs(view.point_mm(candidates["centre_px"]) - target) < FOUND_MM]):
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
        Mount(mapping=sensor.mapping, samples=tuple(found) if len(found) >= 5 else ())
        for sensor, found in zip(stage.sensors, samples, strict=True)
    ]
