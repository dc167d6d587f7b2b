"""The trials of the real loop, at the cameras' pace, sending to the mock board."""

import asyncio
import itertools
import time
from collections import defaultdict

import aiohttp

from tracker.bench.subject import Candidate
from tracker.bench.timing import Figures, fresh_process, median
from tracker.bench.workload import FPS, Workload, endless
from tracker.capture.live import LiveCameras
from tracker.capture.replay import paced
from tracker.config import Output
from tracker.health import health_of
from tracker.logs import muted
from tracker.loop import Loop
from tracker.meters import Durations
from tracker.output.outputs import Outputs
from tracker.rig import Rig
from tracker.settings import Settings
from tracker.web.server import Server
from tracker.web.service import Service

ROUNDS, ROUND_S = 6, 2


def live(cameras: LiveCameras, settings: Settings, candidate: Candidate, frames: int) -> Figures:
    with muted(), Outputs(Output(targets=["mock"], baud=settings.config.output.baud)) as outputs:
        rig = Rig(settings.config, settings.calibration, candidate.open())
        Loop(rig, outputs).run(itertools.islice(cameras, FPS))  # the kernels compile
        loop = Loop(rig.renewed(rig.calibration), outputs)
        loop.run(itertools.islice(cameras, frames))
    waiting, tracking = loop.waiting.overall_ms(), loop.tracking.overall_ms()
    return {
        "median_ms": round(waiting["median"] + tracking["median"], 2),
        "capture_ms": waiting,
        "tracking_ms": tracking,
        "fps": [feed.rate.per_second() for feed in cameras.feeds],
        "dropped": sum(feed.dropped for feed in cameras.feeds),
    }


def viewer(workload: Workload, candidate: Candidate) -> Figures:
    """Alternate between nobody watching and a viewer that asks as the page does."""
    shots, latencies_ms = paced(endless(workload.pairs())), defaultdict[bool, list[tuple[float, float]]](list)
    with muted(), Outputs(Output(targets=["mock"])) as outputs, fresh_process() as browser:
        loop, (sender,) = (
            Loop(Rig(workload.config, workload.calibration, candidate.open()), outputs),
            outputs.senders,
        )
        with Server("0", Service(loop, None, lambda: health_of(loop))) as server:
            for number, watched in enumerate([True, False] * (ROUNDS + 1)):
                watching = browser.submit(_watch, f"{server.access.link}socket", ROUND_S * watched)
                sender.latency, loop.tracking = Durations(), Durations()
                end = time.monotonic() + ROUND_S
                while not watching.done() or time.monotonic() < end:
                    loop.take([next(shots)])
                watching.result()
                if number > 1:  # the first two warm up
                    latencies_ms[watched].append(
                        (sender.latency.overall_ms()["median"], loop.tracking.overall_ms()["median"])
                    )
    return {
        f"{stage}_ms": {
            "alone": (alone := median(each[column] for each in latencies_ms[False])),
            "watched": (seen := median(each[column] for each in latencies_ms[True])),
            "ratio": round(seen / alone, 3),
        }
        for column, stage in enumerate(("wire", "tracking"))
    }


def _watch(url: str, seconds: float) -> None:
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
