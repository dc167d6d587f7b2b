"""`review`."""

import json
from pathlib import Path
from typing import Annotated

from tracker.cli import options, stopping
from tracker.cli.running import progress_bar, show_link
from tracker.cli.sources import lesson_beside, open_recorded, surface_of, unpacking
from tracker.flags import Flags
from tracker.review.desk import Desk
from tracker.review.excerpt import Excerpt
from tracker.settings import LESSON, lesson_place
from tracker.teaching.prompts import told


def review(
    videos: options.Recorded,
    fingers: options.Fingers = None,
    config: options.Config = None,
    calibration: options.Calibration = None,
    web: options.Web = None,
    as_json: options.Json = False,
    start: Annotated[float, options.number(0, 1e7, "Begin at this second.")] = 0,
    seconds: options.Seconds = None,
    fps: options.Fps = None,
    surface: options.Surface = None,
) -> None:
    """Find a recording's likely misses, ghosts and breaks, and say why. With --web, see and mend them."""
    beside, counts = lesson_beside(videos, calibration), told(fingers or [])
    with unpacking(videos) as played:
        flags = Flags(config, calibration, lesson=beside, surface=surface_of(surface))
        source, settings = open_recorded(played, flags, fps)
        settings.rig(source.cameras)
        lesson = lesson_place(settings.written, calibration) or beside or Path(LESSON)
        desk = Desk(Excerpt(source, start, seconds), settings, counts, lesson, is_shown=bool(web))
        with progress_bar("Reviewing") as progress:
            desk.play(progress)
        if as_json:
            print(json.dumps(desk.review.as_json()), flush=True)
        else:
            print(*([] if web else _rows(desk)), *desk.review.summary(), sep="\n", flush=True)
        if web:
            _serve(web, desk, videos[0].resolve().name)


def _rows(desk: Desk) -> list[str]:
    row = "{t:7.2f} to {until:7.2f} s  {kind:<5}  {x:4.0%} across, {y:4.0%} down.  {reason}"
    return [row.format_map(each) for each in desk.review.as_json()["moments"]]


def _serve(address: str, desk: Desk, name: str) -> None:
    from tracker.web.access import Access  # aiohttp takes a second to load on a small board
    from tracker.web.review_site import ReviewSite
    from tracker.web.server import Server

    with Server(access := Access(address), ReviewSite(desk, name)):
        show_link(access)
        stopping.wait()
