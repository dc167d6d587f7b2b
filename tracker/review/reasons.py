"""Why the tracker was wrong at a moment: its own ruling, and the setting or the remedy that goes with it."""

import numpy as np

from tracker.data.decisions import Decision
from tracker.review.history import History
from tracker.review.moments import REACH_MM, Moment
from tracker.touches import decision as ruled
from tracker.touches.sizes import STIR_MM
from tracker.types import Array

LESSON = "A lesson would help."
REMEDIES = {
    ruled.TOO_FAINT.reason: "It is far dimmer than usual. Even out the light, or teach the table.",
    ruled.PALM.reason: "If fingers are that wide here, check [surface], or teach the table.",
    ruled.MAYBE_LEFTOVER.reason: "The background was already as bright there. Start with the surface bare.",
    ruled.LEFTOVER.reason: "The background was already as bright there. Start with the surface bare.",
    ruled.AT_THE_RIM.reason: "Aim the camera so that it sees beyond the surface.",
    ruled.SECOND_PEAK.reason: "Two contacts that near are taken for one.",
    ruled.GONE.reason: "The picture had no peak where it was expected. Look for blur, or a slow camera.",
    ruled.UNSEEN.reason: "Something hid it from the camera.",
    ruled.NO_CAMERA.reason: "The camera was blinded, had moved, or was learning its background.",
    ruled.OFF_THE_SURFACE.reason: "Check [surface], and the calibration.",
    ruled.DIRT.reason: "It lay still for longer than background.absorb_after_s.",
}
STILL_S = 1  # a ghost that has not stirred in this time is a fixed spot


def reason_for(moment: Moment, history: History) -> str:
    rulings = history.rulings_near(moment.points, REACH_MM)
    if moment.kind == "ghost":
        return _for_a_ghost(
            moment, _commonest(rulings[(rulings["id"] > 0) & rulings["seen"]], history) or ruled.EVIDENCE
        )
    rulings = rulings[rulings["id"] == 0]
    if setting := _setting_to_blame(moment, rulings, history):
        return setting
    if moment.kind == "break":
        if not (decision := _commonest(rulings[:1], history)):
            return "Its touch went over to another contact, and it got a new one. A faster camera would help."
        return _with_remedy('The touch ended as "{}", and began again.', decision)
    if not (decision := _commonest(rulings[rulings["seen"]], history)):
        return f"The score was too low for it to be followed. {LESSON}"
    return _with_remedy('The finger was ruled "{}".', decision)


def _with_remedy(sentence: str, decision: Decision) -> str:
    return f"{sentence.format(decision.reason)} {REMEDIES.get(decision.reason, LESSON)}"


def _for_a_ghost(moment: Moment, decision: Decision) -> str:
    is_still = (
        moment.end - moment.start > STILL_S
        and abs(moment.points["place_mm"] - moment.place_mm).max() < STIR_MM
    )
    remedy = (
        "It never stirs. If it is a reflection, list it under the camera's ignore." if is_still else LESSON
    )
    return f'It was ruled "{decision.reason}", though no finger seems to press there. {remedy}'


def _setting_to_blame(moment: Moment, rulings: Array, history: History) -> str | None:
    if history.hint:
        return history.hint
    threshold, middle_mm = (
        history.config.detection.threshold,
        moment.points["place_mm"][len(moment.points) // 2],
    )
    seeing = {
        n: view.searched[pixel] for n, view in history.views.items() if (pixel := view.pixel_at(middle_mm))
    }
    if seeing and not any(seeing.values()) and history.config.camera_at(min(seeing)).ignore:
        return (
            f'It lies in a region that camera "{history.config.camera_name(min(seeing))}" has under ignore.'
        )
    if threshold and (grey := np.median(rulings["strength"]) if len(rulings) else 0) < threshold:
        return (
            f"It stands out by {grey:.0f} grey levels, which is under detection.threshold. Delete that key."
        )
    return None


def _commonest(rulings: Array, history: History) -> Decision | None:
    return history.decisions[np.bincount(rulings["decision"]).argmax()] if len(rulings) else None
