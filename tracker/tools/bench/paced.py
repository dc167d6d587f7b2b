"""The trials of the real loop, at the cameras' pace, sending to the mock board."""

import asyncio
import itertools
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager

import aiohttp

from tracker.capture.live import LiveCameras
from tracker.capture.replay import paced
from tracker.output.outputs import Outputs
from tracker.runtime.loop import Loop
from tracker.settings import Settings
from tracker.support.logs import muted
from tracker.tools.bench.subject import Choice
from tracker.tools.bench.timing import Figures, fresh_process, median
from tracker.tools.bench.workload import FPS, Workload, endless

ROUNDS, ROUND_S = 6, 2


def live(cameras: LiveCameras, settings: Settings, choice: Choice, frames: int) -> Figures:
    with muted(), Outputs(settings.config.with_targets(["mock"])) as outputs:
        parts = settings, choice.open(), outputs
        Loop(*parts).run(itertools.islice(cameras, FPS))  # the kernels compile
        loop = Loop(*parts)
        loop.run(itertools.islice(cameras, frames))
    waiting, tracking = loop.figures().capture_ms, loop.figures().tracking_ms
    return {
        "median_ms": round(waiting["median"] + tracking["median"], 2),
        "capture_ms": waiting,
        "tracking_ms": tracking,
        "fps": [feed.rate.per_second() for feed in cameras.feeds],
        "dropped": sum(feed.dropped for feed in cameras.feeds),
    }


def viewer(
    workload: Workload, choice: Choice, serve: Callable[[Loop], AbstractContextManager[str]]
) -> Figures:
    """Alternate between nobody watching and a viewer that asks as the page does. `serve` gives its link."""
    backend, pairs = choice.open(), workload.pairs()
    latencies_ms = defaultdict[bool, list[tuple[float, float]]](list)
    with muted(), fresh_process() as browser:
        for number, viewed in enumerate([True, False] * (ROUNDS + 1)):
            with Outputs(workload.settings.config.with_targets(["mock"])) as outputs:
                loop, frame_sets = (
                    Loop(workload.settings, backend, outputs),
                    paced(endless(pairs)),
                )
                outputs.wait_until_ready()
                with serve(loop) as link:
                    viewing, end = (
                        browser.submit(_view, f"{link}socket", ROUND_S * viewed),
                        time.monotonic() + ROUND_S,
                    )
                    while not viewing.done() or time.monotonic() < end:
                        loop.take([next(frame_sets)])
                    viewing.result()
                figures = loop.figures()
            if number > 1:  # the first two warm up
                wire_ms = figures.outputs[0].latency_ms or {}
                latencies_ms[viewed].append((wire_ms["median"], figures.tracking_ms["median"]))
    return {
        f"{stage}_ms": {
            "alone": (alone := median(each[column] for each in latencies_ms[False])),
            "viewed": (seen := median(each[column] for each in latencies_ms[True])),
            "ratio": round(seen / alone, 3),
        }
        for column, stage in enumerate(("wire", "tracking"))
    }


def _view(url: str, seconds: float) -> None:
    async def converse() -> None:
        end = time.monotonic() + seconds
        async with aiohttp.ClientSession() as session, session.ws_connect(url) as line:
            for ask in itertools.cycle(["cameras", *["touches"] * 5]):
                await line.send_json({"ask": ask})
                await line.receive_json()
                await asyncio.sleep(0.033)
                if time.monotonic() > end:
                    break

    if seconds:
        asyncio.run(converse())
