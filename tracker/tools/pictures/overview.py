"""The picture of `snapshot` and `--annotate`: the cameras above, the joined surface below."""

import cmath
import contextlib
import math
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from tracker.capture.video import VideoFile
from tracker.markers.prints import corners
from tracker.output.contract import Update
from tracker.preview.stills import Still
from tracker.runtime.loop import Loop
from tracker.support.crew import Crew
from tracker.support.saving import check_replaceable
from tracker.tools.pictures.drawing import BAD, DIM, FAIR, GOOD, INK, TOUCHES, canvas, circle, label, line
from tracker.tools.pictures.surface import joined
from tracker.types import Array, Blob, FrameSet, Size

WIDTH_PX, GAP_PX, TITLE_PX = 960, 12, 30
TRAIL_S = 0.7
AROUND = np.linspace(0, math.tau, 32, endpoint=False)


class Overview:
    """Follows a loop's touches, and draws them with their trails."""

    def __init__(self, loop: Loop, scale: float = 1) -> None:
        self._loop, self._scale = loop, scale
        self._trails: dict[int, deque[tuple[float, complex]]] = {}
        loop.subscribe(self._follow)

    def draw(self) -> Array:
        stills, now = self._loop.stills(), self._loop.snapshot
        width, gap, title = (round(px * self._scale) for px in (WIDTH_PX, GAP_PX, TITLE_PX))
        cell = (width - gap) // max(now.cameras, 2)
        camera_box = cell - gap, (cell - gap) * 3 // 4
        surface = now.config.surface
        surface_size = _fitted((surface.width_mm, surface.height_mm), (width - 2 * gap, width * 3 // 4))
        top = 2 * title + camera_box[1]
        picture = canvas((width // 2 * 2, (top + surface_size[1] + gap) // 2 * 2))  # codecs want even sides
        for index, still in stills.items():
            self._place(
                picture, self._camera(still, camera_box), gap + index * cell, title, f"Camera {still.name}"
            )
        state = "corrected and joined" if now.calibration else "not calibrated"
        caption = f"Surface, {state}, at {now.update.t:.2f} s"
        self._place(picture, self._surface(list(stills.values()), surface_size), gap, top, caption)
        return picture

    def _follow(self, frame_set: FrameSet, update: Update) -> None:
        self._trails = {
            each.id: self._trails.get(each.id, deque()) for each in update.touches if each.state != "up"
        }
        for touch in update.touches:
            if (trail := self._trails.get(touch.id)) is not None:
                trail.append((update.t, complex(touch.x, touch.y)))
                while update.t - trail[0][0] > TRAIL_S:
                    trail.popleft()

    def _place(self, picture: Array, part: Array, x: int, y: int, caption: str) -> None:
        picture[y : y + len(part), x : x + part.shape[1]] = part
        label(picture, caption, complex(x, y - 13 * self._scale), 11 * self._scale, DIM, centred=False)

    def _camera(self, still: Still, box: Size) -> Array:
        longest_px = max(_fitted(still.upright_size, (box[0] - 1, box[1] - 1)))
        picture = cv2.cvtColor(still.picture("raw", longest_px), cv2.COLOR_GRAY2BGR)
        lit = still.picture("mask", longest_px) > 127  # not green, which is for touches
        picture[lit] = picture[lit] // 2 + np.array(FAIR, np.uint8) // 2
        for each in still.outlines:
            outline, colour = _scaled(still.upright.points(each.points_px), picture), GOOD if each.id else BAD
            line(picture, outline, colour, max(round(self._scale), 1), closed=True)
            if each.label:
                label(picture, each.label, outline.mean() + 14j * self._scale, 8 * self._scale, colour)
        return np.asarray(picture)

    def _surface(self, stills: list[Still], size: Size) -> Array:
        picture, scale = cv2.cvtColor(joined(stills, size), cv2.COLOR_GRAY2BGR), self._scale
        for still in stills:
            line(picture, _scaled(still.view.coverage, picture), DIM, closed=True)
        self._draw_things(picture)
        for id_, trail in self._trails.items():
            points, colour = (
                _scaled(np.array([point for _, point in trail]), picture),
                TOUCHES[id_ % len(TOUCHES)],
            )
            line(picture, points, colour, max(round(2 * scale), 1))
            circle(picture, points[-1], 12 * scale, colour, max(round(2 * scale), 1))
            label(picture, str(id_), points[-1] - 24j * scale, 10 * scale, INK)
        return np.asarray(picture)

    def _draw_things(self, picture: Array) -> None:
        """A tag's top edge is the thick one."""
        now, thickness = self._loop.snapshot, max(round(self._scale), 1)
        for each in now.update.things.lying().all:
            centre = complex(_scaled(np.array(complex(each.x, each.y)), picture))
            half = cmath.rect(picture.shape[1] / now.config.surface.width_mm / 2, math.radians(each.angle))
            if isinstance(each, Blob):
                rim = each.major_mm * np.cos(AROUND) + 1j * each.minor_mm * np.sin(AROUND)
                line(picture, centre + half * rim, DIM, 2 * thickness, closed=True)
            elif markers := now.config.markers:
                outline = np.array(corners(centre, half * markers.size_mm))
                line(picture, outline, FAIR, thickness, closed=True)
                line(picture, outline[:2], FAIR, 4 * thickness)
                label(picture, str(each.marker), centre, 14 * self._scale, FAIR)


def _fitted(shape: tuple[float, float], box: Size) -> Size:
    factor = min(box[0] / shape[0], box[1] / shape[1])
    return max(int(shape[0] * factor), 1), max(int(shape[1] * factor), 1)


def _scaled(shares: Array, picture: Array) -> Array:
    return np.asarray(shares.real * picture.shape[1] + 1j * shares.imag * picture.shape[0] - (0.5 + 0.5j))


@contextlib.contextmanager
def annotating(loop: Loop, path: Path | None, fps: float, scale: float) -> Iterator[None]:
    """Write an overview of every frame as a video, if there is a path."""
    with contextlib.ExitStack() as stack:
        if path:
            video, overview = (
                stack.enter_context(contextlib.closing(VideoFile(path, fps))),
                Overview(loop, scale),
            )
            check_replaceable(path)
            stack.callback((encoder := Crew("annotate")).finish)

            def annotate(*_: object) -> None:
                picture = overview.draw()
                encoder.finish()
                encoder.begin(lambda: video.write(picture))

            loop.subscribe(annotate)
        yield
