"""What the page of `try` may ask for, and have done."""

import asyncio
import contextlib
from typing import Any, Literal

from aiohttp import web
from pydantic import ValidationError

from tracker.setup.first_try import FirstTry
from tracker.support.files import Record, complaints
from tracker.web.answers import camera_answer

LOOK_S = 0.3


class Question(Record):
    """One message."""

    ask: Literal["points", "camera", "clear", "corners"]
    after: int = 0  # the number of the last point that the page has


class TrySite:
    """Only a live camera can be asked for corners, or have faults."""

    home = "try.html"

    def __init__(self, attempt: FirstTry, is_live: bool) -> None:
        self._attempt, self._is_live = attempt, is_live

    def routes(self) -> list[web.RouteDef]:
        return []

    async def answer(self, text: str) -> dict[str, Any]:
        attempt, answer = self._attempt, dict[str, Any]()
        try:
            question = Question.model_validate_json(text)
        except ValidationError as error:
            return {"error": complaints(error, Question)[0]}
        if question.ask == "clear":
            attempt.clear()
        elif question.ask == "corners" and self._is_live:
            attempt.loop.ask(attempt.redo_corners)
        elif question.ask == "camera":
            with contextlib.suppress(TimeoutError):
                stills = await asyncio.wait_for(
                    asyncio.wrap_future(attempt.loop.ask(attempt.loop.stills)), LOOK_S
                )
                answer = {"cameras": [camera_answer(*each, "raw") for each in stills.items()]}
        config, conditions = (now := attempt.loop.snapshot).config, now.judgement.conditions
        return answer | {
            "phase": attempt.phase,
            "corners": len(attempt.corners),
            "is_live": self._is_live,
            "problems": [fault.text for each in conditions for fault in each.faults if self._is_live],
            "surface": config.surface.model_dump(),
            "fingers": config.detection.model_dump(include={"polarity", "finger_mm"}),
            "points": attempt.points_after(question.after) if question.ask == "points" else [],
        }
