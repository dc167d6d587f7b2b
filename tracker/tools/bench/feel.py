"""What a finger feels: how late its landing and its lift are told, and how far a drag trails."""

import numpy as np

from tracker.calibration.file import rig_of
from tracker.config import Config
from tracker.pipeline import Pipeline
from tracker.simulator.script import Stroke
from tracker.simulator.table import Simulator, exact_calibration
from tracker.tools.bench.subject import Choice
from tracker.tools.bench.timing import Figures
from tracker.tools.bench.workload import FPS
from tracker.types import FrameSet, Touch

TAPS, SPEEDS_MM_S = 40, (100, 1000)
NEAR_MM = 15

Life = list[tuple[float, Touch]]


def feel(config: Config, choice: Choice) -> Figures:
    """Only the config's smoothing and prediction count. The times of computing and sending come on top."""
    table, random = Simulator(fps=FPS, diffuse=True), np.random.default_rng(0)
    for n in range(TAPS):
        table.tap((80 + 195 * (n % 5), random.uniform(60, 300)), 0.5 + n / 9, random.uniform(0.1, 0.25))
    taps, start = list(table.strokes), table.now
    drags = [table.press((60, 150 + 200 * n), start).hold(0.2) for n, _ in enumerate(SPEEDS_MM_S)]
    for drag, speed in zip(drags, SPEEDS_MM_S, strict=True):
        drag.flick((60 + 0.8 * speed, drag.position(0)[1]), speed).hold(0.2).lift()
    pipeline = Pipeline(rig_of(Config(tracking=config.tracking), exact_calibration(table)), choice.open())
    lives: dict[int, Life] = {}
    for frames, t in table.shots():
        for touch in pipeline.process(FrameSet(frames, [t, t])).touches:
            lives.setdefault(touch.id, []).append((t, touch))
    own = {stroke: life for life in lives.values() for stroke in table.strokes if _is_of(life, stroke, table)}
    told = [each for each in taps if each in own]
    return {
        "taps": {"made": len(taps), "told": len(told)},
        "down_ms": _split_ms([each.start for each in told], [own[each][0][0] for each in told]),
        "up_ms": _split_ms([each.end for each in told], [own[each][-1][0] for each in told]),
        **{
            f"lag at {speed} mm/s, mm": {
                "camera": round(speed / FPS / 2, 1),
                "tracker": _lag_mm(own[drag], drag, table),
            }
            for drag, speed in zip(drags, SPEEDS_MM_S, strict=True)
            if drag in own
        },
    }


def _is_of(life: Life, stroke: Stroke, table: Simulator) -> bool:
    t, touch = life[0]
    off_mm = complex(touch.x * table.width_mm, touch.y * table.height_mm) - complex(*stroke.position(t))
    return stroke.start <= t < stroke.end and abs(off_mm) < NEAR_MM


def _split_ms(true_s: list[float], told_s: list[float]) -> Figures:
    """The camera's share is the wait for its next frame."""
    shown_s = np.ceil(np.multiply(true_s, FPS) - 1e-6) / FPS
    median_ms, high_ms = 1000 * np.percentile(np.maximum(told_s - shown_s, 0), (50, 95))
    return {
        "camera": round(1000 * float(np.mean(shown_s - true_s)), 1),
        "tracker": round(median_ms, 1),
        "tracker, p95": round(high_ms, 1),
    }


def _lag_mm(life: Life, drag: Stroke, table: Simulator) -> float:
    steady = [(t, touch) for t, touch in life if drag.start + 0.4 < t < drag.end - 0.3]
    return round(float(np.median([drag.position(t)[0] - touch.x * table.width_mm for t, touch in steady])), 1)
