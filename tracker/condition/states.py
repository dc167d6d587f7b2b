"""The changes between a camera's states, and what each does to its background and its fingers.

`docs/camera-states.md` draws them. Every reset, every cancel for a camera's sake and every word of its health
comes from the `Condition` that is returned here.
"""

import math
from collections.abc import Callable

from tracker.condition.faults import MISPLACING
from tracker.condition.stall import Cadence
from tracker.data.conditions import CameraState, Condition, Fault, FaultKind, Learning
from tracker.data.pictures import Detection

LASTING_S = 0.12  # a change of light that lasts is a lamp; flicker comes and goes within a few frames
COUNTED_STEP_S = 0.035  # at most, so it takes four frames too: at a low rate, one flash would seem to last
EXPOSING_S = 0.5  # after an absence, for the exposure to take hold. A guess: no real camera was timed
CROWD = 100  # candidates. So many that swamp the noise are fingers, or look like them
CROWDED_S = 10  # they soon sink into the background. By then an inspection has found that they hide the scene

BLINDING = {"dark", "dazzled", "covered"}
WELL = Condition(CameraState.TRACKING, (), "learn")


class StateMachine:
    """One camera's. `found` are the faults that its source, its settings and its inspections have."""

    def __init__(self, word: Callable[[FaultKind], Fault]) -> None:
        self._cadence, self._word, self._condition = Cadence(), word, Condition()
        self._changed_s = 0.0  # for which the light has not been the background's
        self._back_at = self._swamped_at = self._crowded_at = -math.inf
        self._damaged = 0  # frames since the last whole one

    @property
    def is_absent(self) -> bool:
        return self._condition.state is CameraState.ABSENT

    def without_picture(self, now: float, found: tuple[Fault, ...], damaged: bool) -> Condition:
        self._damaged += damaged
        if not self._cadence.has_stalled(now):
            return Condition(self._condition.state, self._condition.faults)
        faults = tuple(each for each in found if each.kind not in ("dark", "dazzled"))  # that is old news
        if all(each.kind != "source" for each in faults):
            silence: FaultKind = "stalled" if self._cadence.has_begun else "starting"
            faults = self._word("damaged" if self._damaged > 1 else silence), *faults
        self._condition = Condition(CameraState.ABSENT, faults, forgotten=True)
        return self._condition

    def with_picture(
        self, t: float, seen: Detection, found: tuple[Fault, ...], sees_finger: bool, view_changed: bool
    ) -> Condition:
        calm = seen.light == "steady" and not (found or view_changed or seen.swamped or seen.flooded)
        if calm and self._condition == WELL and not self._cadence.has_stalled(t):  # as nearly every frame is
            self._cadence.tick(t)
            self._changed_s = self._damaged = 0
            return WELL
        resumed = self._cadence.has_begun and self._cadence.has_stalled(t)
        background = self._learning(t, seen)
        if seen.swamped:
            self._swamped_at = t
        blinded = seen.light == "blinding" or seen.flooded or t - self._swamped_at < LASTING_S
        if blinded and (seen.flooded or len(seen.candidates) > CROWD):
            self._crowded_at = t
        kinds = {each.kind for each in found} if found else ()
        if (crowded := t - self._crowded_at < CROWDED_S) or blinded:
            cause = self._word("crowded" if crowded else "blinded")
            found = (cause, *found) if BLINDING.isdisjoint(kinds) else found

        if view_changed:
            condition = Condition(CameraState.SETTLING, found, "discard", forgotten=True)
        elif any(each.silences for each in found):
            condition = Condition(CameraState.MOVED, found, background, forgotten=True)
        elif blinded:
            condition = Condition(CameraState.BLIND, found, background)
        elif seen.light in ("unknown", "misleading"):
            condition = Condition(CameraState.SETTLING, found, background, forgotten=seen.light == "unknown")
        elif "shifted" in kinds:
            sound_mm = next(each.sound_mm for each in found if each.kind == "shifted")
            condition = Condition(CameraState.SETTLING, found, background, sound_mm=sound_mm)
        elif not (BLINDING.isdisjoint(kinds) or sees_finger):  # an FTIR table is that dark at night
            condition = Condition(CameraState.BLIND, found, background)
        else:
            state = CameraState.TRACKING if MISPLACING.isdisjoint(kinds) else CameraState.MOVED
            condition = Condition(state, found, background)
        self._condition, self._damaged = condition, 0
        return condition._replace(resumed=resumed)

    def _learning(self, t: float, seen: Detection) -> Learning:
        """Time a change of light. A background that starts again too soon takes in the resting fingers."""
        was_absent = self.is_absent or self._cadence.has_stalled(t)
        if was_absent and self._cadence.has_begun:
            self._back_at = t
        step_s = self._cadence.tick(t)
        counts = seen.light not in ("steady", "unknown") and t - self._back_at > EXPOSING_S
        self._changed_s = self._changed_s + min(step_s, COUNTED_STEP_S) if counts else 0
        if self._changed_s > LASTING_S:
            self._changed_s = 0
            return "restart"
        return "hold" if seen.light in ("misleading", "blinding") else "learn"
