"""What the page may ask for, and have done."""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable
from typing import TypeVar

from aiohttp import web
from pydantic import ValidationError

from tracker.calibration.targets import Grid
from tracker.config import CONTROLS
from tracker.errors import InputError, RunError
from tracker.runtime.installation import Installation
from tracker.setup.steps import SetupSteps
from tracker.setup.ticks.ticks import Ticks
from tracker.support.files import complaints
from tracker.web.answers import (
    Answer,
    calibration_answer,
    camera_answer,
    course_answer,
    errand_answer,
    exam_answer,
    steps_answer,
    things_answer,
    touches_answer,
)
from tracker.web.downloads import Downloads
from tracker.web.questions import Question

T = TypeVar("T")

PICTURES_S = 0.1  # viewers who ask within this share one picture
LOOK_S, COMMAND_S = 0.4, 3  # for the loop to get round to it. A stuck loop must not silence its own report


class Service:
    """Answers the page from the loop's snapshot, and puts its commands to the loop."""

    home = "index.html"

    def __init__(self, installation: Installation, steps: SetupSteps | None) -> None:
        self._installation, self._steps, self._ticks = installation, steps, steps and Ticks(steps)
        self._loop, self._downloads = installation.loop, Downloads(installation)
        self._pictures: dict[object, tuple[float, list[Answer]]] = {}

    def routes(self) -> list[web.RouteDef]:
        return self._downloads.routes()

    async def answer(self, text: str) -> Answer:
        try:
            question = Question.model_validate_json(text)
            await self._hear(question)
            if question.ask == "cameras":
                return {"cameras": await self._cameras(question)} | self._state() | self._present()
            if question.ask == "health":
                return self._state() | self._present()
            if question.ask != "touches":
                await self._on_loop(lambda: self._do(question), COMMAND_S)
        except ValidationError as error:
            return {"error": complaints(error, Question)[0]}
        except (InputError, RunError) as error:
            return {"error": str(error)}
        except TimeoutError:
            return {"error": "The tracker does not answer, so nothing has changed."}
        return self._present()

    def _present(self) -> Answer:
        update = self._loop.snapshot.update
        return {
            "touches": touches_answer(update),
            **things_answer(update),
            "calibration": self._steps and calibration_answer(self._steps.guide),
            "course": self._steps and course_answer(self._steps),
            "teaching": self._steps and errand_answer(self._steps.teacher),
            "exam": self._steps and exam_answer(self._steps.examiner),
        }

    def _state(self) -> Answer:
        now, health = self._loop.snapshot, self._installation.health()
        return {
            "names": [now.config.camera_name(index) for index in range(now.cameras)],
            "surface": now.config.surface.model_dump(),
            "tag_mm": now.config.markers and now.config.markers.size_mm,
            "grid": now.config.calibration.grid,
            "display": now.config.output.region,
            "health": health,
            "wear": self._loop.wear.lines(now.config),
            "has_files": bool(self._downloads.daemon),
            "verdicts": self._ticks and self._ticks.verdicts(health),
            "steps": self._steps and steps_answer(self._steps),
        }

    def _do(self, question: Question) -> None:
        if question.ask == "relearn":
            self._installation.relearn()
            return
        if not (steps := self._steps):
            raise InputError("A recording cannot be set up here. Use `twintouch calibrate`.")
        match question:
            case Question(ask="controls", camera=int(camera)):
                steps.set_controls(camera, question.model_dump(include=set(CONTROLS), exclude_none=True))
            case Question(ask="polarity", polarity=polarity) if polarity:
                steps.set_polarity(polarity)
            case Question(ask="find light"):
                steps.find_light()
            case Question(ask="ignore", camera=int(camera), region=region) if region:
                steps.ignore(camera, region)
            case Question(ask="unignore", camera=int(camera), number=int(number)):
                steps.unignore(camera, number)
            case Question(ask="reset"):
                steps.reset()
            case Question(ask="unreset"):
                steps.undo_reset()
            case Question(ask="rehearse", event=event) if event:
                self._installation.rehearse(event)
            case Question(ask="calibrate"):
                display = self._loop.snapshot.config.output.region  # the page's targets can only be there
                grid = Grid(question.columns, question.rows, question.margin, display)
                steps.calibrate(grid, question.camera, question.realign, question.screen)
            case Question(ask="teach", screen=str(screen)):
                steps.teach(screen)
            case Question(ask="unteach"):
                steps.undo_a_take()
            case Question(ask="examine", screen=str(screen)):
                steps.examine(screen)
            case Question(ask="certify"):
                steps.examiner.finish()
            case Question(ask="resume", screen=str(screen)) if steps.prompter:
                steps.prompter.screen.name = screen
            case Question(ask="resume", screen=str(screen)):
                steps.guide.hand_to(screen)
            case Question(ask="skip"):
                (steps.prompter or steps.guide).skip()
            case Question(ask="undo"):
                steps.guide.back()
            case Question(ask="cancel"):
                steps.cancel()

    async def _hear(self, question: Question) -> None:
        if not ((steps := self._steps) and (screen := question.screen)):
            return
        with contextlib.suppress(TimeoutError):
            if steps.guide.running:
                await self._on_loop(lambda: steps.guide.hear(screen, question.size, question.target), LOOK_S)
            elif prompter := steps.prompter:
                await self._on_loop(lambda: prompter.hear(screen, question.size), LOOK_S)

    async def _cameras(self, question: Question) -> list[Answer]:
        drawn_at, cameras = self._pictures.get(kind := (question.layer, question.meter), (-math.inf, []))
        if time.monotonic() - drawn_at > PICTURES_S:
            try:
                stills = await self._on_loop(self._loop.stills, LOOK_S)
            except TimeoutError:
                return []
            readings = self._ticks.look(stills, question.meter) if self._ticks else {}
            cameras = [
                camera_answer(index, still, question.layer) | readings.get(index, {})
                for index, still in stills.items()
            ]
            self._pictures[kind] = time.monotonic(), cameras
        return cameras

    async def _on_loop(self, command: Callable[[], T], patience_s: float) -> T:
        """What the loop has not begun in that time is withdrawn."""
        outcome = asyncio.wrap_future(asked := self._loop.ask(command))
        await asyncio.wait([outcome], timeout=patience_s)
        if asked.cancel():
            raise TimeoutError
        return await outcome
