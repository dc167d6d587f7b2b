"""One random rig in one random room, and a few seconds of what happens on it."""

import itertools
from collections.abc import Iterator

import numpy as np

from tracker.config import Config
from tracker.types import Array
from training.world import room, sensor
from training.world.act import Act, Poke
from training.world.body import Body, Pad
from training.world.canvas import Canvas
from training.world.chance import Chance
from training.world.gestures import POSTURES, Gesture
from training.world.hand import Hand
from training.world.optics import Lighting, Optics, random_diffuser
from training.world.things import Thing

LIGHTINGS: tuple[Lighting, ...] = (
    "ftir",
    "ftir",
    "ftir",
    "rear diffuse",
    "rear diffuse",
    "rear diffuse",
    "front diffuse",
    "laser",
)
SIZE_MM = 300 + 228j
OVERLAP_MM = 45
TROUBLE_SHARE = 0.13  # of rigs have each trouble


class Stage:
    """Everything follows from the seed."""

    def __init__(
        self,
        seed: int,
        seconds: float,
        cameras: int = 1,
        rates: tuple[float, ...] = (30, 60),
        size_mm: complex = SIZE_MM,
    ) -> None:
        chance, self.size_mm = Chance(seed), size_mm
        self.lighting, self.seconds, self.fps = chance.one_of(LIGHTINGS), seconds, chance.one_of(rates)
        self.exposure_s = chance.scale(0.002, min(0.8 / self.fps, 0.016))
        self.troubles = {each for each in room.TROUBLES + sensor.TROUBLES if chance.happens(TROUBLE_SHARE)}
        self.troubles |= {"smudges"} if self.lighting == "ftir" and chance.happens(0.4) else set()
        self._canvas = canvas = Canvas(size_mm)
        diffuser = random_diffuser(chance, self.lighting)
        skin = 1 + chance.scale(0.01, 0.08) * chance.blotches(canvas.shape, chance.scale(2, 10))
        self._optics = Optics(canvas, diffuser, skin)

        grey, empty = chance.scale(16, 220), chance.scale(6, 110)
        if self.lighting == "front diffuse":
            empty = chance.between(90, 230)
            grey = -empty * chance.between(0.2, 0.6)
        elif self.lighting == "rear diffuse":
            grey = min(grey, (250 - empty) * 0.8)
        tip = abs(grey) * (
            diffuser.contact + 0.25 * diffuser.body * (not diffuser.haze_mm)
        )  # about how far a fingertip stands out
        self._room = room.Room(chance.fork(), canvas, empty, tip, self.troubles, seconds)
        self._gain = (
            grey * self._room.clear * np.exp(chance.between(0, 0.2) * chance.blotches(canvas.shape, 120))
        )

        pitch_mm, noise = (
            chance.scale(1.0, 2.7) * (1.35 if chance.happens(0.15) else 1),
            min(chance.scale(0.4, 5), tip / 9),
        )
        extent = complex(size_mm.real / cameras + 2 * OVERLAP_MM * (cameras > 1), size_mm.imag)
        self.sensors = [
            sensor.Sensor(
                chance.fork(),
                sensor.random_mapping(
                    chance, complex(size_mm.real * (n + 0.5) / cameras, size_mm.imag / 2), extent, pitch_mm
                ),
                noise,
                self.troubles,
                seconds,
            )
            for n in range(cameras)
        ]
        ids = itertools.count()
        self.acts: list[Act] = list(self._acts(chance, ids))
        for _ in range(round(chance.between(0, 2.5) * seconds) * chance.happens(0.6)):
            poke = Poke(chance, *self._beside(chance), next(ids))
            self.acts += [poke] * poke.keeps_clear_of(self.acts)
        self._things = [
            Thing(
                chance,
                canvas,
                start := chance.between(0.4, seconds),
                start + chance.scale(0.3, 3),
                self._aside(chance),
            )
            for _ in range(chance.count(1, 3) * chance.happens(0.45))
        ]
        self._hand, self._down = Hand(chance, "pointing"), Body([], [], []).pads

    def config(self, **detection: float) -> Config:
        polarity = "dark" if self.lighting == "front diffuse" else "bright"
        surface = {"width_mm": self.size_mm.real, "height_mm": self.size_mm.imag}
        return Config.model_validate({"surface": surface, "detection": {"polarity": polarity, **detection}})

    def film(self) -> Iterator[tuple[float, list[Array], Body]]:
        """Yield each moment with its frames, and the truth."""
        for number in range(round(self.seconds * self.fps)):
            t, body = number / self.fps, Body([], [], [])
            for act in self.acts:
                if act.start < t < act.end:
                    body = body.joined(act.body(t, self.exposure_s))
            for pad in self._down:
                if pad.touch not in {each.touch for each in body.pads}:
                    self._room.smudge(pad)
            self._down = body.pads
            yield t, self._frames(body, [thing for thing in self._things if thing.shows(t)], t), body

    def empty_frames(self, t: float) -> list[Array]:
        return self._frames(Body([], [], []), [], t)

    def frames_with_finger(self, place: complex | None, heading: complex = 1) -> list[Array]:
        """Return the frames of a usual press, before anything has happened."""
        if place is None:
            return self.empty_frames(0)
        hand = self._hand
        body = hand.pose(place - heading * hand.tips[1], heading, hand.tips, [20, 0, 20, 20, 20], 0)
        body.pads.append(Pad(place, heading, 6.2, 5.5, 1))
        return self._frames(body, [], 0)

    def _frames(self, body: Body, things: list[Thing], t: float) -> list[Array]:
        light = self._room.light(t)
        if body.bones or things:
            light += self._optics.light(body, things, t) * self._gain
        return [each.expose(light, t) for each in self.sensors]

    def _acts(self, chance: Chance, ids: Iterator[int]) -> Iterator[Act]:
        t = chance.between(-0.8, -0.2) if chance.happens(0.15) else 0.2
        while True:
            middle = chance.place(self.size_mm, 60 if chance.happens(0.75) else 8)
            act = Gesture(
                chance.fork(), chance.one_of([*POSTURES, "tap", "type", "chord", "chord"]), t, middle, ids
            )
            yield act
            if (t := act.end - 0.1) > self.seconds - 0.4:
                return

    def _beside(self, chance: Chance) -> tuple[float, complex]:
        """Return a time and a place, most often near another touch."""
        presses = [(act, press) for act in self.acts for press in act.presses]
        if not presses or chance.happens(0.4):
            return chance.between(0.4, self.seconds), chance.place(self.size_mm)
        act, press = chance.one_of(presses)
        t = max(chance.between(press.start, press.end) - 0.1, 0.4)
        return t, act.tip(press.finger, t) + chance.scale(14, 55) * chance.direction()

    def _aside(self, chance: Chance) -> complex:
        """Return a place away from the fingers, which cannot touch the surface through a thing."""
        tips = [
            act.tip(press.finger, t)
            for act in self.acts
            for press in act.presses
            for t in (press.start, press.end)
        ]
        places = [chance.place(self.size_mm) for _ in range(12)]
        return max(places, key=lambda place: min((abs(place - tip) for tip in tips), default=0))
