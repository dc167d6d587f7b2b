"""What the review's page may ask for, and have done."""

import asyncio
from typing import Annotated, Any, Literal

import numpy as np
from aiohttp import web
from pydantic import Field, ValidationError

from tracker.errors import InputError
from tracker.preview.for_pages import pairs
from tracker.preview.upright import Upright
from tracker.review.counts import Mark
from tracker.review.desk import Desk
from tracker.review.moments import REACH_MM
from tracker.review.review import Review
from tracker.support.files import Record, complaints
from tracker.touches.scores import DOWN, UP
from tracker.types import Array

Answer = dict[str, Any]
Index = Annotated[int, Field(ge=0)]

AROUND_S = 1.5  # of evidence, before and after


class Question(Record):
    """One message. It is about a moment, or else about the contact that was clicked at time `t`."""

    ask: Literal["state", "frame", "evidence", "mark", "teach", "unteach"]
    edition: int = -1  # that the page has
    frame: Index = 0
    moment: Index | None = None
    place_mm: tuple[float, float] = (0, 0)
    t: float = 0
    is_finger: bool | None = None  # with none, a mark is taken away


class ReviewSite:
    """Answers from a desk."""

    home = "review.html"

    def __init__(self, desk: Desk, name: str) -> None:
        self._desk, self._name = desk, name

    def routes(self) -> list[web.RouteDef]:
        return []

    async def answer(self, text: str) -> Answer:
        desk, answer = self._desk, Answer()
        try:
            match question := Question.model_validate_json(text):
                case Question(ask="frame", frame=number) if number < len(desk.album.times):
                    answer = {"frame": number, "cameras": desk.album.at(number)}
                case Question(ask="evidence"):
                    answer = {"evidence": self._evidence(self._points(question))}
                case Question(ask="mark", is_finger=is_finger):
                    mark = Mark(self._points(question), bool(is_finger))
                    await asyncio.to_thread(desk.mark, mark, is_finger is not None)
                case Question(ask="teach"):
                    desk.teach()
                case Question(ask="unteach"):
                    desk.undo()
        except ValidationError as error:
            return {"error": complaints(error, Question)[0]}
        except InputError as error:
            return {"error": str(error)}
        return answer | {"share": desk.share} | ({} if question.edition == desk.edition else self._whole())

    def _whole(self) -> Answer:
        desk = self._desk
        return {
            "edition": desk.edition,
            "name": self._name,
            "times": np.round(desk.album.times, 3).tolist(),
            "levels": {"down": DOWN, "up": UP},
            "now": self._review(desk.review),
            "before": desk.before and self._review(desk.before),
            "marks": [[each.points["t"][0], each.points["t"][-1], each.is_finger] for each in desk.marks],
            "takes": desk.takes,
            "fingers": desk.flags,
            "messages": desk.messages,
        }

    def _review(self, review: Review) -> Answer:
        moments = review.as_json()["moments"]
        for each, moment in zip(moments, review.moments, strict=True):
            each["is_finger"] = next(
                (one.is_finger for one in self._desk.marks if one.is_about(moment.points)), None
            )
        touches = [[each.start, each.end] for each in review.history.lives]
        return {"moments": moments, "touches": touches, "summary": review.summary()}

    def _points(self, question: Question) -> Array:
        review, t = self._desk.review, question.t
        if question.moment is not None and question.moment < len(review.moments):
            return review.moments[question.moment].points
        return review.history.contact_at(t, complex(*question.place_mm))

    def _evidence(self, points: Array) -> Answer:
        history, start, end = self._desk.review.history, points["t"][0] - AROUND_S, points["t"][-1] + AROUND_S
        near, rows = history.rulings_near(points, REACH_MM), history.rulings_between(start, end)
        sightings = np.unique(near["sighting"][near["sighting"] > 0])
        rows = np.append(rows[np.isin(rows["sighting"], sightings)], near)
        rows = rows[np.unique(rows["t"], return_index=True)[1]]
        reasons, figures = [history.decisions[each].reason for each in rows["decision"]], ("odds", "score")
        return {
            "span": [start, end],
            "path": [
                [t, *self._in_pictures(place)] for t, place in points[:: len(points) // 100 + 1].tolist()
            ],
            "t": rows["t"].round(3).tolist(),
            "down": (rows["id"] > 0).tolist(),
            "reasons": reasons,
            **{name: rows[name].astype(float).clip(-9, 9).round(1).tolist() for name in figures},
        }

    def _in_pictures(self, place_mm: complex) -> list[list[float] | None]:
        """Return where each camera's upright picture shows it."""
        history, places = self._desk.review.history, list[list[float] | None]()
        for camera, view in sorted(history.views.items()):
            pixel = view.pixel_at(place_mm)
            upright = Upright(history.config.camera_at(camera), view)
            places.append(pixel and pairs(upright.points(np.array([complex(pixel[1], pixel[0])])))[0])
        return places
