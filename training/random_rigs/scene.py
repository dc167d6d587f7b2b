"""One random rig in one random room, and a few seconds of what happens on it."""

import itertools
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tracker.config import Config
from tracker.simulator.body import Body, Pad
from tracker.simulator.canvas import Canvas
from tracker.simulator.optics import Optics
from tracker.simulator.script import TagStroke
from tracker.simulator.world import World
from tracker.teaching.prompts import Prompt
from tracker.types import Array
from training.random_rigs.examinee import movements_for
from training.random_rigs.gestures import POSTURES, Gesture
from training.random_rigs.hand import random_hand
from training.random_rigs.movement import LoneFinger, LonePalm, Movement
from training.random_rigs.optics import Lighting, random_diffuser
from training.random_rigs.random import Random
from training.random_rigs.room import STRAY_LIGHT, RandomRoom
from training.random_rigs.sensor import FAULTS, random_mapping, random_sensor
from training.random_rigs.sleeves import random_sleeves
from training.random_rigs.things import random_thing
from training.random_rigs.timing import untidy

LIGHTINGS: tuple[Lighting, ...] = (
    "ftir",
    "ftir",
    "ftir",
    "rear diffuse",
    "rear diffuse",
    "rear diffuse",
    "rear diffuse",
    "front diffuse",
    "front diffuse",
    "laser",
)
SIZE_MM = 300 + 228j
OVERLAP_MM = 45
DISTURBANCES = (*STRAY_LIGHT, *FAULTS, "timing", "sleeve")
LESSON = "roam", "hover", "drag", "thing", "tap", "roam", "hover", "palm", "chord", "pinch"
FAINT_SHARE = 0.25  # of rear diffuse rigs, in which a whole hand is only some grey levels
DISTURBED_SHARE = 0.13  # of rigs have each


class Shot(NamedTuple):
    """What the cameras deliver, and the truth."""

    t: float  # when it was exposed
    stamp: float  # when they say that it was
    frames: list[Array]
    body: Body


class RandomScene:
    """All follows from the seed. `without` names disturbances to leave out, and `slowness` is the hands'."""

    def __init__(
        self,
        seed: int,
        seconds: float,
        cameras: int = 1,
        rates: tuple[float, ...] = (30, 60),
        size_mm: complex = SIZE_MM,
        without: Collection[str] = (),
        slowness: float = 1,
    ) -> None:
        random, self.size_mm = Random(seed), size_mm
        self.lighting, self.seconds, self.fps = random.one_of(LIGHTINGS), seconds, random.one_of(rates)
        self.exposure_s = random.scale(0.002, min(0.8 / self.fps, 0.016))
        self.disturbances = {each for each in DISTURBANCES if random.happens(DISTURBED_SHARE)}
        self.disturbances |= (
            {random.one_of(("smudges", "trails"))}
            if self.lighting == "ftir" and random.happens(0.5)
            else set()
        )
        self.disturbances -= {"trails", *without} if self.lighting != "ftir" else set(without)
        self.canvas = canvas = Canvas(size_mm)
        diffuser = random_diffuser(random, self.lighting)
        skin = 1 + random.scale(0.01, 0.08) * random.blotches(canvas.shape, random.scale(2, 10))
        optics = Optics(canvas, diffuser, skin)

        grey, empty = random.scale(14, 220), random.scale(6, 110)
        if self.lighting == "front diffuse":
            empty = random.between(90, 230)
            grey = -empty * random.between(0.2, 0.75)
        elif self.lighting == "rear diffuse":
            if random.happens(FAINT_SHARE):
                grey, empty = random.scale(11, 30), random.scale(6, 40)
            grey = min(grey, (250 - empty) * 0.8)
        tip = abs(grey) * (
            diffuser.contact + 0.25 * diffuser.body * (diffuser.haze_mm < 3)
        )  # about how far a fingertip stands out
        self.room = RandomRoom(random.fork(), canvas, empty, tip, self.disturbances, seconds)
        finger_grey = (
            grey * self.room.clear * np.exp(random.between(0, 0.2) * random.blotches(canvas.shape, 120))
        )

        pitch_mm, noise = (
            random.scale(1.0, 2.7) * (1.35 if random.happens(0.15) else 1),
            min(random.scale(0.4, 5), tip / 7),
        )
        self.contrast = abs(grey) * diffuser.contact / noise  # of touching against all but touching
        extent = complex(size_mm.real / cameras + 2 * OVERLAP_MM * (cameras > 1), size_mm.imag)
        self.sensors = [
            random_sensor(
                random.fork(),
                canvas,
                random_mapping(
                    random, complex(size_mm.real * (n + 0.5) / cameras, size_mm.imag / 2), extent, pitch_mm
                ),
                noise,
                tip,
                self.disturbances,
                seconds,
            )
            for n in range(cameras)
        ]
        self._world = World(optics, self.room, finger_grey, self.sensors)
        ids = itertools.count()
        self.movements: list[Movement] = list(self._movements(random, ids, slowness))
        for _ in range(round(random.between(0, 2.5) * seconds) * random.happens(0.6)):
            finger = LoneFinger(random, *self._beside(random), next(ids))
            self.movements += [finger] * finger.keeps_clear_of(self.movements)
        self.things = [
            random_thing(
                random,
                canvas,
                start := random.between(0.4, seconds),
                start + random.scale(0.3, 3),
                self._aside(random),
            )
            for _ in range(random.count(1, 3) * random.happens(0.45))
        ]
        self._tags: Sequence[TagStroke] = ()
        self._hand, self._random = random_hand(random, "pointing"), random.fork()
        self.sleeves = random_sleeves(random, self.movements) if "sleeve" in self.disturbances else []

    def config(self, **detection: float) -> Config:
        polarity = "dark" if self.lighting == "front diffuse" else "bright"
        surface = {"width_mm": self.size_mm.real, "height_mm": self.size_mm.imag}
        return Config.model_validate({"surface": surface, "detection": {"polarity": polarity, **detection}})

    def lay(self, tags: Sequence[TagStroke]) -> None:
        """Put these on the table, in place of its other things. Paper is about as bright as skin."""
        light = (
            (self._random.between(0.2, 0.5), 1.0)
            if self.lighting == "front diffuse"
            else (self._random.scale(0.6, 1.3), 0.05)
        )
        if self._random.happens(0.4):  # grey on grey: ink that reflects infrared, behind a hazy sheet
            light = light[0], light[1] + self._random.between(0.2, 0.6) * (light[0] - light[1])
        self._tags, self._tag_light, self.things = tags, light, []

    def clutter(self) -> None:
        """Have things lie on the table, and a hand rest on it, from before the start. All are taken away."""
        random = self._random.fork()
        self.things = [
            random_thing(
                random, self.canvas, -1, random.between(1, 3), random.place(self.size_mm, 30)
            )._replace(velocity=0)
            for _ in range(random.count(2, 4))
        ]
        kind, middle = random.one_of(("rest", "flat", "chord")), random.place(self.size_mm, 60)
        hand = Gesture(random, kind, -0.9, middle, itertools.count(1000))
        self.movements = [hand, *(each for each in self.movements if each.start > 2)]

    def add_palms(self) -> None:
        """Have a few come down and peel off, away from the fingers."""
        random = self._random.fork()
        starts = [random.between(0.3, self.seconds - 0.5) for _ in range(random.count(1, 2))]
        self.movements += [LonePalm(random, start, self._aside(random)) for start in starts]

    def recast(self, seconds: float) -> None:
        """Have other hands and things show what a lesson asks for, for so long."""
        random, ids, t = self._random.fork(), itertools.count(), 1.0
        self.seconds, self.movements, self.things, self.sleeves = seconds, [], [], []
        kinds = itertools.cycle(LESSON)
        while t < seconds:
            kind, place = next(kinds), random.place(self.size_mm, 85)
            if kind == "thing":
                self.things.append(random_thing(random, self.canvas, t, t + 1, place))
            else:
                self.movements.append(
                    LonePalm(random, t, place)
                    if kind == "palm"
                    else Gesture(random.fork(), kind, t, place, ids)
                )
            t = t + 1.2 if kind == "thing" else self.movements[-1].end

    def sit(self, prompts: Sequence[Prompt]) -> None:
        """Have somebody do as an exam asks."""
        random = self._random.fork()
        self.movements = list(movements_for(random, prompts, self.size_mm))
        self.sleeves = random_sleeves(random, self.movements) if self.sleeves else []
        self.things = [
            random_thing(random, self.canvas, each.start + 1.5, each.end - 1.5, self.size_mm / 2)
            for each in prompts
            if each.ask == "cup"
        ]

    def film(self) -> Iterator[Shot]:
        moments = [(n / self.fps,) * 2 for n in range(round(self.seconds * self.fps))]
        last = Shot(-1 / self.fps, 0, [], Body([], [], []))
        for t, stamp in untidy(self._random, moments) if "timing" in self.disturbances else moments:
            frames, body = (last.frames, last.body) if t == last.t else self._expose(t, t - last.t)
            yield (last := Shot(t, stamp, frames, body))

    def _expose(self, t: float, step_s: float) -> tuple[list[Array], Body]:
        body = Body([], [], [])
        for movement in self.movements:
            if movement.start < t < movement.end:
                body = body.joined(movement.body(t, self.exposure_s))
        lying = [each for each in self._tags if each.start <= t < each.end]
        body = body._replace(tags=tuple(each.exposed(t, self.exposure_s, *self._tag_light) for each in lying))
        self.room.mark(body.pads, step_s)
        frames = self._world.frames(body, t, [thing for thing in self.things if thing.shows(t)])
        for sleeve in self.sleeves:
            frames = [sleeve.over(*each, t) for each in zip(frames, self._places_mm, strict=True)]
        return frames, body

    @cached_property
    def _places_mm(self) -> list[Array]:
        return [each.places_mm for each in self.sensors]

    def empty_frames(self, t: float) -> list[Array]:
        return self._world.frames(Body([], [], []), t)

    def frames_with_finger(self, place: complex | None, heading: complex = 1) -> list[Array]:
        """Return the frames of a usual press, before anything has happened."""
        if place is None:
            return self.empty_frames(0)
        hand = self._hand
        body = hand.pose(place - heading * hand.tips[1], heading, hand.tips, [20, 0, 20, 20, 20], 0)
        body.pads.append(Pad(place, heading, 6.2, 5.5, 1))
        return self._world.frames(body, 0)

    def _movements(self, random: Random, ids: Iterator[int], slowness: float) -> Iterator[Movement]:
        t = random.between(-0.8, -0.2) if random.happens(0.15) else 0.2
        while True:
            middle = random.place(self.size_mm, 80 if random.happens(0.75) else 8)
            movement = Gesture(
                random.fork(),
                random.one_of([*POSTURES, "tap", "type", "chord", "roam", "roam", "roam"]),
                t,
                middle,
                ids,
                slowness,
            )
            yield movement
            if (t := movement.end - 0.1) > self.seconds - 0.4:
                return

    def _beside(self, random: Random) -> tuple[float, complex]:
        """Return a time and a place, most often near another touch."""
        presses = [(movement, press) for movement in self.movements for press in movement.presses]
        if not presses or random.happens(0.4):
            return random.between(0.4, self.seconds), random.place(self.size_mm)
        movement, press = random.one_of(presses)
        t = max(random.between(press.start, press.end) - 0.1, 0.4)
        return t, movement.tip(press.finger, t) + random.scale(14, 55) * random.direction()

    def _aside(self, random: Random) -> complex:
        """Return a place away from the fingers, which cannot touch the surface through a thing."""
        tips = [
            movement.tip(press.finger, t)
            for movement in self.movements
            for press in movement.presses
            for t in (press.start, press.end)
        ]
        places = [random.place(self.size_mm) for _ in range(12)]
        return max(places, key=lambda place: min((abs(place - tip) for tip in tips), default=0))
