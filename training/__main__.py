"""`python -m training fit`, and a command for each table of `docs/accuracy.md`."""

import functools
import itertools
import os
import sys
from pathlib import Path
from typing import Annotated, get_args

from training.seeds import FITTING, REPORTED

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each core has a process of its own

import numpy as np
import typer

from tracker.errors import InputError
from training import exams, judging, leftovers, lessons, tags
from training.accuracy import faults, flow, footage, strokes, tables
from training.knocks import Outcome, knock
from training.workers import each

TRAINING_RIGS = 6660

app = typer.Typer(add_completion=False)


@app.command()
def fit(rigs: int = TRAINING_RIGS, out: Path | None = None) -> None:
    """Film random rigs, and fit both networks to them. They replace the product's, or go into this folder."""
    from training import fitting  # only this needs the extra "train"

    fitting.save(*fitting.fit(range(FITTING, FITTING + rigs)), out)


@app.command()
def judge(rigs: int = 240, seconds: float = 8, first: int = REPORTED) -> None:
    """Track hands on rigs that nothing was fitted to, and print the faults for each thousand touches."""
    verdicts = each(functools.partial(judging.judge, seconds=seconds), range(first, first + rigs))
    print(*faults.report(verdicts), sep="\n")


@app.command("lessons")
def simulated_lessons(rigs: int = 240, seconds: float = 8, first: int = REPORTED) -> None:
    """Judge rigs before and after a simulated lesson with other hands."""
    pairs = each(functools.partial(lessons.teach_and_judge, seconds=seconds), range(first, first + rigs))
    print(*lessons.report(pairs), sep="\n")


@app.command("exams")
def simulated_exams(rigs: int = 100, first: int = REPORTED) -> None:
    """Have rigs sit the exam, before and after a lesson, and print how those that pass do afterwards."""
    print(*exams.report(each(exams.sit, range(first, first + rigs))), sep="\n")


@app.command()
def knocks(rigs: int = 150, first: int = REPORTED) -> None:
    """Knock a camera on rigs that nothing was fitted to, and print what became of it five seconds later."""
    results = each(knock, range(first, first + rigs))
    print("| Outcome | Knocks | Worst error before, mm | After |\n|---|--:|--:|--:|")
    for outcome in get_args(Outcome):
        errors = [(one.before_mm, one.after_mm) for one in results if one.outcome == outcome]
        before_mm, after_mm = np.max([(0, 0), *errors], axis=0)
        print(f"| {outcome.capitalize()} | {len(errors)} | {before_mm:.1f} | {after_mm:.1f} |")
    counts = np.sum([one[-3:] for one in results], axis=0)
    print(
        "Cameras that had not moved were corrected on {} rigs, reported on {}, silenced on {}.".format(
            *counts
        )
    )


@app.command("tags")
def tagged_objects(rigs: int = 100, first: int = REPORTED) -> None:
    """Follow tags on diffuse rigs that nothing was chosen on, and print how well."""
    seeds = list(itertools.islice(tags.diffuse_seeds(first), rigs))
    print(*tags.report(each(tags.judge, seeds)), sep="\n")


@app.command("leftovers")
def left_over(rigs: int = 100, first: int = REPORTED) -> None:
    """Clear tables that started with things and a hand on them, and print what touches stay behind."""
    seeds = list(itertools.islice(tags.diffuse_seeds(first), rigs))
    print(*leftovers.report(each(leftovers.judge, seeds)), sep="\n")


@app.command("tables")
def scripted_tables(seeds: Annotated[int, typer.Option(min=1)] = 3) -> None:
    """Calibrate scripted tables by a filmed pass, track scenes on them, and print errors in millimetres."""
    runs = each(tables.runs_of, range(seeds * len(tables.LIGHTINGS)))
    print(*tables.report([run for some in runs for run in some]), sep="\n")


@app.command("flow")
def optical_flow() -> None:
    """Print how many ids four abrupt flicks get, with and without optical flow."""
    print(*flow.report(), sep="\n")


@app.command("footage")
def real_footage(folder: Path, labels: Path) -> None:
    """Replay the clips of this folder that the labels name, and print how many fingertips are found."""
    print(*footage.report(folder, labels), sep="\n")


@app.command("strokes")
def real_strokes(folder: Path, labels: Path) -> None:
    """Replay the clips of this folder that the labels name, and print the stray events in their spans."""
    print(*strokes.report(folder, labels), sep="\n")


if __name__ == "__main__":
    try:
        app()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
