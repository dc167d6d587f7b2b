"""The verdict on each step. Every viewer gets the same, and a restart forgets all that it cannot see."""

import math
import time
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypedDict

from tracker.condition.faults import MISPLACING
from tracker.condition.states import BLINDING
from tracker.data.conditions import CameraState
from tracker.preview.stills import Still
from tracker.setup.exam.certificate import headline
from tracker.setup.meters import CLEAR_CONTRAST, SHARP, Meter
from tracker.setup.steps import SetupSteps
from tracker.setup.ticks.evidence import Evidence
from tracker.support.health_words import Health
from tracker.support.words import counted

TOO_WHITE = 0.1  # of the picture

Tone = Literal["good", "fair", "bad"]
Words = tuple[Tone, str]
Cameras = Mapping[str, Evidence]  # by name


class Verdict(TypedDict):
    """A good one is a tick."""

    tone: Tone
    text: str


class Ticks:
    """It is for the page's thread, and does no work without a viewer."""

    def __init__(self, steps: SetupSteps, clock: Callable[[], float] = time.monotonic) -> None:
        self._steps, self._loop, self._clock = steps, steps.installation.loop, clock
        self._evidence: dict[int, Evidence] = {}
        self._looked_with = self._loop.snapshot.settings

    def look(self, stills: Mapping[int, Still], meter: Meter | None) -> dict[int, dict[str, Any]]:
        """Take in these pictures. Return each one's readings of this meter."""
        now, t = self._loop.snapshot, self._clock()
        settled = {
            index: stills[index]
            for index, each in enumerate(now.judgement.conditions)
            if index in stills and each.state not in (CameraState.ABSENT, CameraState.SETTLING)
        }
        for index, still in settled.items():
            self._evidence.setdefault(index, Evidence()).take(still, meter, t)
        if len(settled) == now.cameras:
            self._looked_with = now.settings
        seeing = {index: still.touches for index, still in settled.items() if still.touches}
        for index in seeing if len(seeing) > 1 and set(seeing.values()) == {1} else ():
            self._evidence[index].overlaps = True
        finger_mm = now.config.detection.finger_mm
        return {n: self._evidence[n].readings(still, meter, finger_mm, t) for n, still in settled.items()}

    def verdicts(self, health: Health) -> dict[str, Verdict]:
        words = self._by_pictures() | {"calibrate": self._calibrate()}
        words |= {"teach": self._teach(health), "test": self._test(health)}
        return {step: Verdict(tone=tone, text=text) for step, (tone, text) in words.items()}

    def _by_pictures(self) -> dict[str, Words]:
        now, steps = self._loop.snapshot, ("aim", "light", "mask")
        if lost := self._steps.installation.without_picture():
            for index in lost:  # it may come back as another, or aimed elsewhere
                self._evidence.pop(index, None)
            return dict.fromkeys(steps, ("bad", f"Camera {now.config.camera_name(lost[0])} has no picture."))
        if self._steps.finder.running:
            return dict.fromkeys(steps, ("fair", "Finding the light."))
        if self._looked_with.config != now.settings.config or set(range(now.cameras)) - self._evidence.keys():
            return dict.fromkeys(steps, ("fair", "Looking."))
        cameras = {now.config.camera_name(index): self._evidence[index] for index in range(now.cameras)}
        blind = self._fault(BLINDING) or _black(cameras)
        return {
            "aim": blind or _aim(cameras, SHARP * now.config.detection.finger_mm),
            "light": blind or _light(cameras),
            "mask": blind or self._fault({"masked"}) or _mask(cameras),
        }

    def _calibrate(self) -> Words:
        guide, now = self._steps.guide, self._loop.snapshot
        if guide.running:
            return "fair", "A pass is running."
        if guide.phase in ("failed", "lost") and not guide.is_outdated:
            return "bad", "The last pass was lost." if guide.phase == "lost" else "The last pass is not used."
        if not now.calibration:
            return "fair", "Not calibrated yet."
        if now.judgement.rig.in_other_light:
            return "fair", "The light has changed. Calibrate again."
        return self._fault(MISPLACING) or ("good", "Calibrated.")

    def _teach(self, health: Health) -> Words:
        teacher, lesson = self._steps.teacher, self._loop.snapshot.settings.lesson
        if teacher.running:
            return "fair", "Learning." if teacher.phase == "working" else "A lesson is running."
        if not health["calibrated"]:
            return "fair", "Calibrate first."
        if not (lesson and health["lesson"]):
            return "fair", "Not taught yet."
        if stale := health["lesson"]["stale"]:
            return "bad", stale
        return "good" if self._loop.snapshot.judgement.rig.taught else "fair", health["lesson"]["text"]

    def _test(self, health: Health) -> Words:
        examiner, table = self._steps.examiner, self._steps.installation
        if examiner.running:
            return "fair", "Marking." if examiner.phase == "working" else "The exam is running."
        if not health["calibrated"]:
            return "fair", "Calibrate first."
        if health["degraded"] and not self._steps.finder.running:
            return "bad", "Mend what is listed below."
        if not examiner.certificates:
            return "fair", "Not examined yet."
        last, lesson = examiner.certificates[-1], table.settings.lesson
        taught_at = lesson.in_use.made.timestamp() if lesson and lesson.in_use else 0
        if max(table.calibrated_at or 0, taught_at) > last.made.timestamp() + 1 or last.is_taught != bool(
            taught_at
        ):
            return "fair", f"{headline(last)} The table has been calibrated or taught since."
        return "good" if last.passed else "bad", headline(last)

    def _fault(self, kinds: set[str]) -> Words | None:
        now = self._loop.snapshot
        for index, condition in enumerate(now.judgement.conditions):
            if any(each.kind in kinds for each in condition.faults):
                return "bad", f"Camera {now.config.camera_name(index)} has a fault: see below."
        return None


def _black(cameras: Cameras) -> Words | None:
    """An FTIR table may be that dark, until a finger shows."""
    name = next((name for name, each in cameras.items() if each.is_black and not each.contrast), None)
    return (
        ("bad", f"The picture of camera {name} is black. Check its lens cap, the lamps and its exposure.")
        if name
        else None
    )


def _aim(cameras: Cameras, enough_mm: float) -> Words:
    for name, each in cameras.items():
        if not each.touched:
            return "fair", f"Camera {name} has seen no finger yet. If it is dark or white, do Light first."
    for name, each in cameras.items():
        if len(cameras) > 1 and not each.overlaps:
            return "fair", f"Put one finger where camera {name} and its neighbour both see it."
        if (blur_mm := each.blur_mm) > enough_mm:
            lack = " It sees no edge: lay a finger or a card on the surface." * (blur_mm == math.inf)
            return "fair", f"Focus camera {name}, to {enough_mm:.1f} mm of blur or less.{lack}"
        if each.corners_to_mark:
            return "fair", (
                f"Camera {name} sees too few fixed marks to notice a knock. Stick tape at the surface's "
                f"edge in these corners of its picture: {', '.join(each.corners_to_mark)}."
            )
    subject = "The cameras overlap, and are" if len(cameras) > 1 else "The camera is"
    return "good", f"{subject} in focus. A knock would show."


def _light(cameras: Cameras) -> Words:
    for name, each in cameras.items():
        if each.white > TOO_WHITE:
            return "bad", f"Camera {name} has too much light: {100 * each.white:.0f} % is white."
        if not each.contrast:
            return "fair", f'Camera {name} sees no finger yet. If one is there, check "Fingers are".'
        if each.contrast < CLEAR_CONTRAST:
            return "fair", f"Fingers are faint to camera {name}."
    return "good", "Fingers stand out clearly."


def _mask(cameras: Cameras) -> Words:
    for name, each in cameras.items():
        if each.white > TOO_WHITE:
            return "bad", f"Much of camera {name}'s picture is white. Shade it, or go back to Light."
    for name, each in cameras.items():
        if each.lamps:
            return "fair", f"Camera {name} sees {counted(len(each.lamps), 'white spot')}, outlined in dashes."
    return "good", "No lamp is left in view."
