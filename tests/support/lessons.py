"""A small table whose fingers the shipped score doubts, and a lesson on it."""

import functools

from tracker.config import Config
from tracker.settings import Settings
from tracker.teaching import lessons
from tracker.teaching.prompts import told
from tracker.teaching.take import film
from tracker.testing import Simulator
from tracker.types import FrameSet

WIDTH_MM, HEIGHT_MM = 300, 200
CONFIG = f"[surface]\nwidth_mm = {WIDTH_MM}\nheight_mm = {HEIGHT_MM}\n"
COUNTS = ["0-0.9:0", "1.2-3.8:3", "4.4-5.8:0"]


def hands(thumb_mm=17, shift_mm=0, **options):
    """Two fingers, and a thumb that is mostly as wide as a palm. Then a real palm."""
    table = Simulator(WIDTH_MM, HEIGHT_MM, cameras=1, size=(160, 120), fps=15, **options)
    for x, radius_mm in (70, 5.5), (130, 5.5), (200, thumb_mm):
        table.press((x + shift_mm, 70), 1, radius_mm).slide((x + 20, 130), 35).hold(0.3).lift()
    for each in table.strokes:
        each.end = 4
    table.palm((150, 100), 4.5, 40).hold(1).lift()
    return table


def frame_sets(table):
    return (FrameSet(frames, [t] * len(frames)) for frames, t in table.shots())


def settings_of(**detection):
    return Settings(Config(surface={"width_mm": WIDTH_MM, "height_mm": HEIGHT_MM}, detection=detection))


def teach(path, table=None, counts=COUNTS, settings=None):
    settings = settings or settings_of()
    take = film(frame_sets(table or hands()), settings, told(counts))
    return lessons.add_take(take, settings, path, lambda share: None)


@functools.cache
def lesson_bytes(folder):
    teach(path := folder / "once.lesson")
    return path.read_bytes()
