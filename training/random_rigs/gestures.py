"""What a hand does: it comes, hovers, taps, drags, flicks, scribbles, pinches, roams or rests, and goes."""

import cmath
import itertools
import math
from collections.abc import Iterator

import numpy as np

from tracker.simulator.body import Body, Bone
from tracker.simulator.hand import Posture
from training.random_rigs.hand import other_tips, random_hand, random_pad_size
from training.random_rigs.movement import Movement, Press, random_press
from training.random_rigs.random import Random

POSTURES: dict[str, tuple[Posture, ...]] = {
    "hover": ("spread", "pointing"),
    "tap": ("pointing", "pointing", "spread", "writing"),
    "type": ("spread",),
    "drag": ("pointing", "spread", "writing"),
    "chord": ("spread",),
    "roam": ("spread", "spread", "spread", "leaning"),
    "rest": ("spread", "pointing", "leaning"),
    "flick": ("pointing",),
    "scribble": ("pointing", "writing"),
    "pinch": ("spread",),
    "flat": ("flat",),
    "spread": ("pointing",),
}
FASTEST_MM_S2 = 30_000
SKIP_MM = 3
AWAY_S = 0.2  # to come from out of sight, or to go


class Gesture(Movement):
    """One hand's visit to a part of the surface."""

    def __init__(
        self,
        random: Random,
        kind: str,
        start: float,
        middle: complex,
        ids: Iterator[int],
        slowness: float = 1,
    ) -> None:
        """`slowness` is of its landings and lifts, if it stays down for long."""
        self.kind, self.start, self._random, self._ids = kind, start, random, ids
        self._hand = hand = random_hand(random, random.one_of(POSTURES[kind]))
        self._heading, self._turning = random.direction(), random.between(-0.5, 0.5)
        self._middle = middle
        self._pivot = hand.tips[1] if any(hand.curled) else sum(hand.tips) / 5
        self._hover = random.scale(10, 45)
        self._raised = [random.scale(8, 35) for _ in range(5)]
        self._landing_s, self._softness = random.scale(0.04, 0.2), random.between(0.7, 1.2)
        self._landing_s *= 2.5 if kind in ("roam", "rest", "drag") and random.happens(0.4) else 1
        if slowness > 1 and kind in ("roam", "rest", "drag", "chord", "pinch", "flat"):
            self._landing_s, self._softness = self._landing_s * slowness, self._softness + 0.4
        self._sway = [(random.scale(0.1, 2.5) * random.direction(), random.between(2, 12)) for _ in range(2)]
        self._way, self._reach = random.direction(), random.between(10, 55)
        self._rate, self._wait_s = random.between(2, 5), random.scale(0.05, 0.7)
        self._hops = random.happens(0.6) and hand.posture == "pointing"  # or it taps one spot
        self._layouts = [hand.tips, other_tips(random, hand), other_tips(random, hand), hand.tips]
        self._rise, self._growing_s = random.between(0, 20) * random.happens(0.6), random.scale(0.02, 0.9)
        self._coming = -self._heading * random.between(0, 2.5)  # for each millimetre of height
        self._first = start + AWAY_S + max(self._wait_s, min(self._landing_s, 0.9) * (slowness > 1))
        self.presses = list(self._plan())
        self._widths = [0.9 * each for each in hand.radii]
        for press in self.presses:
            self._widths[press.finger] = max(self._widths[press.finger], 0.55 * sum(press.half_axes))
        self._last = max((press.end for press in self.presses), default=self._first + 0.5)
        self.end = self._last + random.between(0.05, 0.3) + AWAY_S
        self.presses = [self._with_skip(each) for each in self.presses]

    def body(self, t: float, exposure_s: float) -> Body:
        gaps, lift = self._gaps(t)
        origin, heading = self._place(t)
        tips = self._tips(t)
        lift += self._rise * math.sin(math.pi * self._phase(t)) ** 2 * (self.kind == "roam")
        body = self._hand.pose(origin, heading, tips, gaps, lift)
        for press in self.presses:
            body.pads.extend(
                self._pad(press, heading * self._hand.axis(press.finger, tips[press.finger]), t, exposure_s)
            )
        if self.kind == "spread":  # more and more of the hand comes down around the finger
            body.bones.extend(
                Bone(pad.centre, pad.centre, -8, -8, pad.width) for pad in body.pads if pad.width > 12
            )
        return body

    def tip(self, finger: int, t: float) -> complex:
        origin, heading = self._place(t)
        return origin + heading * self._tips(t)[finger]

    def half_axes(self, press: Press, t: float) -> tuple[float, float]:
        growing_s = min(self._growing_s, press.end - press.start - 0.35)
        growth = 24 * _eased((t - press.start - 0.2) / growing_s) if self.kind == "spread" else 0
        return press.half_axes[0] + 1.2 * growth, press.half_axes[1] + growth

    def _plan(self) -> Iterator[Press]:
        random, t = self._random, self._first
        match self.kind:
            case "tap" | "type":
                finger = 1
                for _ in range(random.count(2, 6)):
                    if self._hand.posture == "spread":
                        finger = (finger + random.count(2, 3)) % 5
                    yield (press := self._press(finger, t, random.between(0.07, 0.25)))
                    t = press.end + (
                        random.between(0, 0.1)
                        if self.kind == "type"
                        else random.between(0.14 if self._hops else 0.08, 0.3)
                    )
            case "chord" | "flat":
                for finger in range(5):
                    if random.happens(0.8) or self.kind == "flat":
                        yield self._press(finger, t + random.between(0, 0.12), random.between(0.6, 0.8))
            case "roam" | "rest":
                seconds = random.between(1.2, 3)
                for finger in range(5):
                    if not self._hand.curled[finger] and (finger == 1 or random.happens(0.9)):
                        yield self._press(
                            finger, t + random.between(0, 0.12), seconds + random.between(0, 0.15)
                        )
            case "pinch":
                yield from (self._press(finger, t, 1.1) for finger in (0, 1))
            case "flick":
                yield self._press(1, t, 0.15 + random.between(0.04, 0.075))
            case "drag" | "scribble" | "spread":
                yield self._press(
                    random.count(0, 2) if self._hand.posture == "spread" else 1, t, random.between(0.7, 1.3)
                )

    def _press(self, finger: int, start: float, seconds: float) -> Press:
        random = self._random
        size = random_pad_size(random, self._hand, 1 if self.kind == "pinch" else finger)
        return random_press(random, next(self._ids), finger, (start, start + seconds), size)

    def _with_skip(self, press: Press) -> Press:
        random = self._random
        if press.end - press.start < 0.7 or self.kind == "spread":
            return press
        t = random.between(press.start + 0.25, press.end - 0.25)
        moves = abs(self.tip(press.finger, t + 0.05) - self.tip(press.finger, t - 0.05)) > 8
        return (
            press._replace(skip=(t, random.between(0.04, 0.14))) if moves and random.happens(0.4) else press
        )

    def _gaps(self, t: float) -> tuple[list[float], float]:
        aloft = [1.0] * 5
        for press in self.presses:
            share = max(press.start - t, t - press.end, 0) / self._landing_s
            aloft[press.finger] = min(aloft[press.finger], share**self._softness)
        lift = self._away_mm(t) + self._hover * min(aloft)
        gaps = [lift + raised * share for raised, share in zip(self._raised, aloft, strict=True)]
        for press in self.presses:
            gaps[press.finger] += SKIP_MM * press.skipping(t)
        return gaps, lift

    def _away_mm(self, t: float) -> float:
        return 140 * max((self.start + AWAY_S - t) / AWAY_S, (t - self.end + AWAY_S) / AWAY_S, 0) ** 2

    def _place(self, t: float) -> tuple[complex, complex]:
        since = t - self._first
        sway = sum(size * math.sin(pace * t) for size, pace in self._sway) * (self.kind != "rest")
        way = sway + self._way * self._gone(since) + self._coming * self._away_mm(t)
        turn = self._turning * since * (self.kind in ("chord", "hover", "roam"))
        heading = self._heading * cmath.rect(1, turn)
        return self._middle + way - heading * self._pivot, heading

    def _phase(self, t: float) -> float:
        """How many times a roaming hand has changed its layout."""
        return max(t - self._first - 0.2, 0) * self._rate / 2

    def _gone(self, since: float) -> complex:
        match self.kind:
            case "flick":  # its last stretch is in the air
                speed = 400 * self._rate
                speeding = min(max(since - 0.15, 0), speed / FASTEST_MM_S2)
                return (
                    FASTEST_MM_S2 * speeding**2 / 2 + speed * min(max(since - 0.15 - speeding, 0), 0.1) - 45
                )
            case "scribble":
                reach = min(self._reach, FASTEST_MM_S2 / (math.tau * self._rate) ** 2)
                return reach * math.cos(math.tau * self._rate * max(since - 0.1, 0)) + 30j * max(since, 0)
            case "drag" | "hover":
                return self._reach * (cmath.rect(1, self._rate * math.pi * _eased(since / 1.2)) - 0.5)
            case "chord":
                return 0.5 * self._reach * _eased(since - 0.15)
            case "roam":
                return self._reach * (
                    cmath.rect(1, 2.5 * math.sin(self._phase(since + self._first)) ** 2) - 0.5
                )
            case "tap" if self._hops:
                hops = [_eased((since + self._first - press.end - 0.02) / 0.11) for press in self.presses]
                return sum(0.7 * self._reach * hop * 1j ** (1.7 * n) for n, hop in enumerate(hops))
        return 0

    def _tips(self, t: float) -> list[complex]:
        tips = list(self._hand.tips)
        if self.kind == "roam":
            step, share = divmod(self._phase(t) % 3, 1)
            early, late = self._layouts[int(step) : int(step) + 2]
            tips = _kept_apart(
                [a + (b - a) * _eased(1.4 * share) for a, b in zip(early, late, strict=True)], self._widths
            )
        if self.kind == "pinch":
            touching = max(sum(press.half_axes[1] for press in self.presses) + 1, 11.5)
            apart, closed = (
                tips[1] - tips[0],
                min(1.3 * math.sin(math.pi * np.clip((t - self._first) / 1.1, 0, 1)) ** 2, 1),
            )
            closing = apart / 2 * (1 - touching / abs(apart)) * closed
            tips[0], tips[1] = tips[0] + closing, tips[1] - closing
        return tips


def _kept_apart(tips: list[complex], radii: list[float]) -> list[complex]:
    """Fingers press against each other, and do not pass through."""
    for a, b in 2 * list(itertools.combinations(range(5), 2)):
        apart = tips[b] - tips[a]
        if (overlap := radii[a] + radii[b] - abs(apart)) > 0:
            push = apart / abs(apart) * overlap / 2
            tips[a], tips[b] = tips[a] - push, tips[b] + push
    return tips


def _eased(share: float) -> float:
    return (1 - math.cos(math.pi * min(max(share, 0), 1))) / 2
