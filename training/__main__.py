"""`python -m training fit`, and a command for each table of `docs/accuracy.md`."""

import functools
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Annotated, TypeVar, get_args

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each core has a process of its own

import cv2
import numpy as np
import typer
from rich.progress import track

from tracker.detect import contours
from tracker.errors import InputError
from training.accuracy import flow, footage, tables
from training.examples import examples_of
from training.judging import judge as judge_rig
from training.knocks import Outcome, knock

T = TypeVar("T")

# Rigs are named by their seeds. Those from 500,000 served to choose settings by hand.
TRAINING_RIGS, EPOCHS = 12_000, 40
WEIGHTS = Path(contours.__file__).with_name("scorer.npz")
FIRST_UNSEEN = 1_000_000

app = typer.Typer(add_completion=False)


def _each(work: Callable[[int], T], seeds: Sequence[int], at_once: int = 4) -> list[T]:
    with ProcessPoolExecutor(initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        return list(track(pool.map(work, seeds, chunksize=at_once), "Filming", len(seeds), transient=True))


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


@app.command("tables")
def scripted_tables(seeds: Annotated[int, typer.Option(min=1)] = 3) -> None:
    """Calibrate scripted tables by a filmed pass, track scenes on them, and print errors in millimetres."""
    runs = _each(tables.runs_of, range(seeds * len(tables.LIGHTINGS)), at_once=1)
    print(*tables.report([run for each in runs for run in each]), sep="\n")


@app.command("flow")
def optical_flow() -> None:
    """Print how many ids four abrupt flicks get, with and without optical flow."""
    print(*flow.report(), sep="\n")


@app.command("footage")
def real_footage(folder: Path, labels: Path) -> None:
    """Replay the clips of this folder that the labels name, and print how many fingertips are found."""
    print(*footage.report(folder, labels), sep="\n")


if __name__ == "__main__":
    try:
        app()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
