"""Making sense of a take: how its fingers look, where they were, and whether its counts can be true."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tracker.errors import InputError
from tracker.geometry.finger_size import WRONG_SIZES, finger_mm_for, is_implausible, size_doubt
from tracker.teaching.prompts import Prompt
from tracker.teaching.strokes import Reading, Span, read_prompts
from tracker.teaching.take import Take
from tracker.teaching.watching import watch

LEAST_S = 1.0  # with fingers down, to learn anything
CONVINCING = 2.0  # the mean merit of the fingers, with which another way of looking explains the counts


class Study(NamedTuple):
    """A take, with the settings that suit its fingers."""

    take: Take
    readings: list[Reading]

    @property
    def spans(self) -> list[Span]:
        return [span for each in self.readings for span in each.spans]

    @property
    def finger_s(self) -> float:
        return sum(span.end - span.start for span in self.spans if span.strokes)

    @property
    def widths_mm(self) -> list[float]:
        return [width for span in self.spans for each in span.strokes for width in each["width_mm"].tolist()]

    @property
    def width_mm(self) -> float:
        return float(np.median(self.widths_mm))

    @property
    def finger_greys(self) -> tuple[float | None, ...]:
        """By camera. With a calibration, strengths count from its own."""
        tips = np.concatenate([each for span in self.spans for each in span.strokes])
        logs = [
            tips["log_strength"][tips["camera"] == n] for n in range(len(self.take.settings.config.camera))
        ]
        is_known = self.take.settings.calibration
        return tuple(
            None if is_known or not len(each) else round(math.exp(np.median(each)), 2) for each in logs
        )

    @property
    def merit(self) -> float:
        return float(np.median([each.merit for each in self.readings if each.prompt.fingers]))

    def objection(self) -> str | None:
        """One hard finger does not spoil a take, but a count that is plainly wrong does."""
        doubted = [each for each in self.readings if each.objection]
        with_fingers = [each for each in self.readings if each.prompt.fingers]
        if any(each.is_flagrant for each in doubted) or 2 * _seconds(doubted) > _seconds(with_fingers):
            lines = [f"  {each.prompt} has {each.objection} fingers down throughout" for each in doubted[:8]]
            return "\n".join(
                ["The pictures contradict --fingers:", *lines, "Check the counts and the times."]
            )
        if self.finger_s < LEAST_S:
            return f"Fingers were seen for under {LEAST_S:.0f} s. Check the light, and teach again."
        return None


def has_fingers(prompts: Sequence[Prompt]) -> bool:
    return sum(each.end - each.start for each in prompts if each.fingers) >= LEAST_S


def read(take: Take) -> Study:
    return Study(take, read_prompts(watch(take.settings.rig(), take.frame_sets), take.prompts))


def study(take: Take, open_keys: Sequence[str]) -> Study:
    """`open_keys` are those of `[detection]` that the fingers may decide."""
    if not has_fingers(take.prompts):
        raise InputError(
            f"Each take needs fingers too. Give --fingers {LEAST_S:.0f} s or more with some down."
        )
    found, detection = read(take), take.settings.config.detection
    if found.objection() or found.merit < CONVINCING:
        found = _looked_at_otherwise(found, "polarity" in open_keys)
    if objection := found.objection():
        raise InputError(objection)
    if "finger_mm" in open_keys and (finger_mm := finger_mm_for(found.widths_mm)) != detection.finger_mm:
        resized = read(found.take.seen_with(finger_mm=finger_mm))
        found = found if resized.objection() else resized
    return found


def _looked_at_otherwise(first: Study, any_polarity: bool) -> Study:
    """The fingers may be dark and not bright, or the surface far smaller than the config says."""
    config, best = first.take.settings.config, first
    other = "dark" if config.detection.polarity == "bright" else "bright"
    for size in (1, *WRONG_SIZES):
        for polarity in (other,) if size == 1 else (config.detection.polarity, other):
            found = read(first.take.seen_with(polarity=polarity, finger_mm=size * config.detection.finger_mm))
            is_better = not found.objection() and found.merit > max(best.merit + 1, CONVINCING)
            if is_better and (size == 1 or is_implausible(found.width_mm)):
                best = found
    detection = best.take.settings.config.detection
    if detection.finger_mm != config.detection.finger_mm:
        raise InputError(size_doubt(config.surface, best.width_mm))
    if detection.polarity == other and not any_polarity:
        raise InputError(f'The fingers are {other}. Set detection.polarity = "{other}".')
    return best


def _seconds(readings: Sequence[Reading]) -> float:
    return sum(each.prompt.end - each.prompt.start for each in readings)
