"""`try`."""

import contextlib
import itertools
import logging
import re
import sys
import time
import webbrowser
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from tracker.capture.clips import open_clip
from tracker.capture.live import IDLE_S
from tracker.capture.replay import Replay, paced
from tracker.cli import options, stopping
from tracker.cli.running import show_link, stop_on_signals, until
from tracker.cli.sources import open_live, surface_of
from tracker.config import Camera, Config, Surface
from tracker.detect.binarize.native import NativeBackend
from tracker.errors import InputError
from tracker.output.outputs import Outputs
from tracker.runtime.loop import Loop
from tracker.settings import Settings
from tracker.setup.first_try import FirstTry
from tracker.support.addresses import WEBCAM
from tracker.support.logs import muted
from tracker.support.system import has_desktop
from tracker.support.words import counted
from tracker.types import FrameSet

log = logging.getLogger(__name__)

QUESTION = "How wide and how high is what the camera sees, in millimetres? An A4 sheet is 297x210: "
LEARNING_S, PASSES = 60, 3  # of a video, and times through it


def try_(
    source: Annotated[str, typer.Argument(help="A webcam's number or name, or a video.")] = "0",
    surface: options.Surface = None,
    web: options.Web = None,
    seconds: options.Seconds = None,
) -> None:
    """Draw with a finger on a sheet of paper over one webcam, or see a video's strokes."""
    is_video = Path(source).exists() or bool(re.search(r"\.[A-Za-z]\w{1,3}$", source))
    camera = Camera(fps=30) if is_video else Camera(device=WEBCAM + source, fps=30)
    with contextlib.ExitStack() as stack:
        video = Replay([open_clip(Path(source), Camera())]) if is_video else None
        live = None if video else stack.enter_context(open_live(Config(camera=[camera])))
        config = Config(surface=_surface(surface), camera=[camera])
        loop = Loop(Settings(config), NativeBackend(), Outputs(Config()))
        attempt = FirstTry(loop, asks_for_corners=not video)
        if video:
            _learn(attempt, video)
        stack.enter_context(_page(web or "0", attempt, bool(live)))
        stop_on_signals(loop)
        stopping.is_the_way_out()
        loop.run(until(seconds, live or _then_nothing(attempt, video)))


def _surface(given: str | None) -> Surface:
    try:
        return surface_of(given or input(QUESTION)) or _surface(None)
    except EOFError:
        raise InputError(
            "Give the size of what the camera sees, in millimetres: --surface 297x210."
        ) from None


def _learn(attempt: FirstTry, video: Replay) -> None:
    """A video may have few presses, so it is gone through before it is shown."""
    with muted():
        for _ in range(PASSES):
            frame_sets = itertools.takewhile(lambda _: attempt.phase == "presses", until(LEARNING_S, video))
            attempt.loop.take(frame_sets)
            attempt.loop.relearn()
    attempt.skip_to_drawing()
    attempt.loop.take([FrameSet([None], [0])])
    attempt.clear()


def _then_nothing(attempt: FirstTry, video: Replay | None) -> Iterator[FrameSet]:
    """After its end, the loop goes on answering the page."""
    t = 0.0
    for frame_set in paced(video or ()):
        t = max(frame_set.times)
        yield frame_set
    strokes = len({each[1] for each in attempt.points_after(0)})
    log.info("The video has drawn %s. Ctrl-C ends it.", counted(strokes, "stroke"))
    with muted():  # or the video would be reported as a camera that sends no frames
        for step in itertools.count(1):
            time.sleep(IDLE_S)
            yield FrameSet([None], [t + step * IDLE_S])


@contextlib.contextmanager
def _page(address: str, attempt: FirstTry, is_live: bool) -> Iterator[None]:
    from tracker.web.access import Access  # aiohttp takes a second to load on a small board
    from tracker.web.server import Server
    from tracker.web.try_site import TrySite

    with Server(access := Access(address), TrySite(attempt, is_live)):
        show_link(access)
        if sys.stderr.isatty() and access.is_local and has_desktop():
            webbrowser.open(access.link)
        yield
