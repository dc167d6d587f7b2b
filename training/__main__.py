"""`python -m training fit`, `judge` and `knocks`."""

import functools
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import TypeVar, get_args

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each core has a process of its own

import cv2
import numpy as np
import typer
from rich.progress import track

from tracker.detect import contours
from training.examples import examples_of
from training.judging import judge as judge_rig
from training.knocks import Outcome, knock

T = TypeVar("T")

# Rigs are named by their seeds. Those from 500,000 served to choose settings by hand.
TRAINING_RIGS, EPOCHS = 12_000, 40
WEIGHTS = Path(contours.__file__).with_name("scorer.npz")
FIRST_UNSEEN = 1_000_000

app = typer.Typer(add_completion=False)


def _each(work: Callable[[int], T], seeds: Sequence[int]) -> list[T]:
    with ProcessPoolExecutor(initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        return list(track(pool.map(work, seeds, chunksize=4), "Filming", len(seeds), transient=True))


@app.command()
def fit(
    rigs: int = TRAINING_RIGS,
    epochs: int = EPOCHS,
    out: Path = WEIGHTS,
) -> None:
    """Film random rigs, and fit the scorer to what the detector finds on them."""
    from training import fitting  # only this needs the extra "train"

    examples = np.concatenate(_each(examples_of, range(rigs)))
    np.savez(out, **fitting.fit(examples, epochs, seed=0)._asdict())
    print(f"Fitted {out} to {len(examples)} candidates.")


@app.command()
def judge(rigs: int = 240, seconds: float = 8, first: int = FIRST_UNSEEN) -> None:
    """Track hands on rigs that nothing was fitted to, and print the faults for each thousand touches."""
    verdicts = _each(functools.partial(judge_rig, seconds=seconds), range(first, first + rigs))
    groups = {
        lighting: [each for each in verdicts if each.lighting == lighting]
        for lighting in sorted({each.lighting for each in verdicts})
    }
    groups["calibrated, in steady light"] = [
        each for each in verdicts if each.calibrated and not each.disturbed
    ]
    groups["calibrated, disturbed"] = [each for each in verdicts if each.calibrated and each.disturbed]
    groups["not calibrated"] = [each for each in verdicts if not each.calibrated]
    print("| Rigs | How many | Touches | Misses | Ghosts | Broken ids |\n|---|--:|--:|--:|--:|--:|")
    for name, group in (groups | {"all": verdicts}).items():
        touches, *faults = np.sum([(0, 0, 0, 0), *(each[-4:] for each in group)], axis=0)
        rates = " | ".join(f"{1000 * count / max(touches, 1):.1f}" for count in faults)
        print(f"| {name.capitalize()} | {len(group)} | {touches} | {rates} |")


@app.command()
def knocks(rigs: int = 150, first: int = FIRST_UNSEEN) -> None:
    """Knock a camera on rigs that nothing was fitted to, and print what became of it five seconds later."""
    results = _each(knock, range(first, first + rigs))
    print("| Outcome | Knocks | Worst error before, mm | After |\n|---|--:|--:|--:|")
    for outcome in get_args(Outcome):
        errors = [(each.before_mm, each.after_mm) for each in results if each.outcome == outcome]
        before_mm, after_mm = np.max([(0, 0), *errors], axis=0)
        print(f"| {outcome.capitalize()} | {len(errors)} | {before_mm:.1f} | {after_mm:.1f} |")
    corrections, alarms = np.sum([each[-2:] for each in results], axis=0)
    print(f"Cameras that had not moved were corrected on {corrections} rigs, and reported on {alarms}.")


if __name__ == "__main__":
    app()
