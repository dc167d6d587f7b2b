"""What the page may ask for, and have done."""

import asyncio
import math
import time
from collections.abc import Callable
from typing import Literal, TypeVar

from pydantic import ValidationError

from tracker.calibration.targets import Grid
from tracker.errors import InputError, RunError
from tracker.runtime.guide.guide import Guide
from tracker.runtime.health import Health
from tracker.runtime.loop import Loop
from tracker.runtime.stills import Layer
from tracker.support.files import Record, complaints
from tracker.web.answers import Answer, calibration_answer, camera_answer, touches_answer

T = TypeVar("T")

PICTURES_S = 0.1  # viewers who ask within this share one picture


class Question(Record):
    """One message from the page."""

    ask: Literal["touches", "cameras", "relearn", "calibrate", "undo", "cancel"]
    layer: Layer = "raw"
    columns: int = Grid.columns
    rows: int = Grid.rows
    margin: float = Grid.margin


class Service:
    """Answers the page from the loop's snapshot, and puts its commands to the loop."""

    def __init__(self, loop: Loop, guide: Guide | None, health: Callable[[], Health]) -> None:
        self._loop, self._guide, self.health = loop, guide, health
        self._pictures: dict[Layer, tuple[float, Answer]] = {}

    async def answer(self, text: str) -> Answer:
        try:
            question = Question.model_validate_json(text)
            if question.ask == "cameras":
                return await self._cameras(question.layer) | self._present()
            if question.ask != "touches":
                await self._on_loop(self._action(question))
        except ValidationError as error:
            return {"error": complaints(error, Question)[0]}
        except (InputError, RunError) as error:
            return {"error": str(error)}
        return self._present()

    def _present(self) -> Answer:
        return {
            "touches": touches_answer(self._loop.snapshot.update),
            "calibration": calibration_answer(self._guide),
        }

    def _action(self, question: Question) -> Callable[[], None]:
        if question.ask == "relearn":
            return self._loop.relearn
        if not (guide := self._guide):
            raise InputError("A recording cannot be calibrated here. Use `twintouch calibrate`.")
        if question.ask == "calibrate":
            display = self._loop.snapshot.config.output.region  # the page's targets can only be there
            return lambda: guide.start(Grid(question.columns, question.rows, question.margin, display))
        return guide.undo if question.ask == "undo" else guide.cancel

    async def _cameras(self, layer: Layer) -> Answer:
        drawn_at, answer = self._pictures.get(layer, (-math.inf, {}))
        if time.monotonic() - drawn_at > PICTURES_S:
            stills, surface = (
                await self._on_loop(self._loop.stills),
                self._loop.snapshot.config.surface,
            )
            answer = {
                "cameras": [camera_answer(index, still, layer) for index, still in stills.items()],
                "surface": surface.model_dump(),
                "health": self.health(),
            }
            self._pictures[layer] = time.monotonic(), answer
        return answer

    async def _on_loop(self, command: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._loop.ask(command))
