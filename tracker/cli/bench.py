"""`bench`."""

import contextlib
import functools
import json
import math
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from tracker.calibration.targets import parse_pair
from tracker.cli import options
from tracker.cli.running import page_at, with_progress
from tracker.cli.sources import open_live, open_recorded
from tracker.errors import InputError
from tracker.flags import Flags
from tracker.runtime.installation import Installation
from tracker.runtime.loop import Loop
from tracker.support.frames import check_size
from tracker.tools.bench import trials
from tracker.tools.bench.feel import feel
from tracker.tools.bench.report import print_table
from tracker.tools.bench.subject import Choice, choices
from tracker.tools.bench.timing import Figures, apart
from tracker.tools.bench.workload import Workload
from tracker.types import Size

SIZES = {"480p": (640, 480), "720p": (1280, 720), "1080p": (1920, 1080)}


def bench(
    videos: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[VIDEO]...", help="Your recordings; else simulated fingers."),
    ] = None,
    size: Annotated[
        list[str] | None,
        typer.Option(metavar="WIDTHxHEIGHT", help="Or 480p, 720p, 1080p. Repeat it for several."),
    ] = None,
    frames: Annotated[int, options.number(10, 1e6, "Frame pairs to time.")] = 500,
    live: Annotated[bool, typer.Option("--live", help="Time the live cameras, capture included.")] = False,
    endurance: Annotated[
        int | None, options.number(10, 1e9, "Also compare the ends of this many pairs.")
    ] = None,
    scaling: Annotated[
        bool, typer.Option("--scaling", help="Also try ten times the pixels and fingers.")
    ] = False,
    viewer: Annotated[
        bool, typer.Option("--viewer", help="Also time what a viewer of the page costs.")
    ] = False,
    markers: Annotated[
        bool, typer.Option("--markers", help="Also time twelve moving tags, against OpenCV's detector.")
    ] = False,
    config: options.Config = None,
    calibration: options.Calibration = None,
    fps: options.Fps = None,
    backend: options.Backend = None,
    device: options.Device = None,
    as_json: options.Json = False,
) -> None:
    """Time each back end on this machine, stage by stage, and name the one to use."""
    flags, sizes = (
        Flags(config, calibration, backend or "auto", device, []),
        [*map(_parse_size, size or SIZES)],
    )
    survey = _Survey(choices(flags.load().config.detection), as_json)
    with tempfile.TemporaryDirectory() as folder:
        if live:
            _time_live(survey, flags, frames)
        for workload in () if live else _workloads(Path(folder), videos, flags, fps, sizes):
            _time_workload(survey, workload, frames, endurance, viewer)
        if not (live or videos):
            survey.add(
                "feel", "simulated taps and drags at 60 fps", functools.partial(feel, flags.load().config)
            )
        if scaling:
            _time_scaling(survey, Path(folder), frames)
        for each in sizes if markers else ():
            _time_tags(survey, Path(folder), each, frames)
    survey.conclude()


class _Survey:
    """The figures of every trial on every back end."""

    def __init__(self, backends: Sequence[Choice], as_json: bool) -> None:
        self.backends, self._as_json = backends, as_json
        self._results: list[Figures] = []
        self._total_ms = dict.fromkeys(backends, 0.0)

    def add(self, trial: str, workload: str, measure: Callable[[Choice], Figures]) -> None:
        results = {}
        for each in with_progress(self.backends, len(self.backends), f"Timing {trial}"):
            number = each.device.number if each.device else 0
            figures = results[f"{each.name} (device {number})" if number else each.name] = measure(each)
            self._results.append({"trial": trial, "workload": workload, "backend": each.name} | figures)
            self._total_ms[each] += figures.get("median_ms", 0)
        if not self._as_json:
            print_table(f"{trial.capitalize()}: {workload}", results)

    def conclude(self) -> None:
        best = min(self.backends, key=self._total_ms.__getitem__)
        if self._as_json:
            print(json.dumps({"results": self._results, "use": best.name, "setting": best.setting}))
        else:
            print(f"Use {best.name}. Under [detection]: {best.setting}")


def _parse_size(text: str) -> Size:
    size = SIZES.get(text) or parse_pair(text, "--size", "1280x720")
    check_size(size, "--size")
    if min(size) < 120:
        raise InputError(f"The simulated cameras need 120 pixels a side or more, not {text}.")
    return size


def _workloads(
    folder: Path, videos: Sequence[Path] | None, flags: Flags, fps: float | None, sizes: Sequence[Size]
) -> Iterator[Workload]:
    if videos:
        source, settings = open_recorded(videos, flags, fps)
        yield Workload.recorded(folder, source, settings)
    else:
        yield from (Workload.simulated(folder, size) for size in sizes)


def _time_workload(
    survey: _Survey, workload: Workload, frames: int, endurance: int | None, viewer: bool
) -> None:
    def speed(each: Choice) -> Figures:
        brief = min(frames, 500)
        return apart(trials.speed, workload, each, frames) | apart(trials.details, workload, each, brief)

    survey.add("speed", workload.name, speed)
    if endurance:
        survey.add(
            "endurance", workload.name, lambda each: apart(trials.endurance, workload, each, endurance)
        )
    if viewer:
        from tracker.tools.bench import paced  # aiohttp is slow to load

        survey.add("viewer", workload.name, lambda each: paced.viewer(workload, each, _page_link))


@contextlib.contextmanager
def _page_link(loop: Loop) -> Iterator[str]:
    with page_at("0", Installation(loop, None)) as access:
        assert access
        yield access.link


def _time_live(survey: _Survey, flags: Flags, frames: int) -> None:
    from tracker.tools.bench import paced

    settings = flags.in_usual_places().load()
    with open_live(settings.config) as cameras:
        survey.add(
            "live", f"{len(cameras.feeds)} cameras", lambda each: paced.live(cameras, settings, each, frames)
        )


def _time_tags(survey: _Survey, folder: Path, size: Size, frames: int) -> None:
    (beside := folder / "tags").mkdir(exist_ok=True)
    plain, tagged = Workload.simulated(folder, size), Workload.simulated(beside, size, tags=12)
    survey.add("tags", tagged.name, lambda each: apart(trials.tags, tagged, plain, each, frames))


def _time_scaling(survey: _Survey, folder: Path, frames: int) -> None:
    usual = SIZES["480p"]
    large = round(usual[0] * math.sqrt(10)), round(usual[1] * math.sqrt(10))
    medians_ms = []
    for size, fingers in ((usual, 10), (large, 10), (usual, 100)):
        workload = Workload.simulated(folder, size, fingers)
        medians_ms.append(
            {each: apart(trials.speed, workload, each, frames)["median_ms"] for each in survey.backends}
        )
    base, pixels, blobs = medians_ms
    survey.add(
        "scaling",
        "against 2 x 640x480 with 10 fingers",
        lambda each: {
            "pixels": round(pixels[each] / base[each], 2),
            "blobs": round(blobs[each] / base[each], 2),
        },
    )
