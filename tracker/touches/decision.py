"""Is this finger down? `decide` is the whole answer, and says why. All that it reads is in `finger.py`."""

import math

from tracker.data.decisions import Decision, Phase
from tracker.data.fingers import Contact
from tracker.touches.finger import Finger
from tracker.touches.scores import CLEAR, DOWN, UP

# A touch that is not seen. Android takes 0.4 s for a long press, so a hidden one must end before that.
BLINK_S = 0.045  # one frame without it is no lift, unless the camera is slower than this
LOST_S = 0.35
OUT_OF_SIGHT = DOWN / 2  # the evidence that it needs to go on, when nothing hides it
SKIP_S = 0.14  # a finger that is dragged may skip, in plain view. From real clips
PLAIN_S = 0.3  # after this, a clear fingertip need not have been seen to land
RIM_TRUST = 2e-4  # of a picture's last pixel or two, where a glare on the frame looks like half a finger
LEFTOVER_S, LEFTOVER_TOUCH_S = 0.1, 0.3  # before it is sure. A real touch can lie in a passing shadow

EVIDENCE = Decision(Phase.DOWN, "touching")
HIDDEN = Decision(Phase.DOWN, "hidden for a moment")
UNCHANGED = Decision(Phase.DOWN, "as bright as it was")
SKIPPING = Decision(Phase.DOWN, "skipping in a drag")
LIFTED = Decision(Phase.HOVERING, "lifted")
NOT_LANDED = Decision(Phase.HOVERING, "not seen to land")
TOO_FAINT = Decision(Phase.HOVERING, "too faint")
UNLIKE = Decision(Phase.HOVERING, "unlike a fingertip")
MAYBE_LEFTOVER = Decision(Phase.HOVERING, "no new light")
AT_THE_RIM = Decision(Phase.HOVERING, "at the picture's edge")
SECOND_PEAK = Decision(Phase.HOVERING, "part of another touch")
PALM = Decision(Phase.PALM, "palm or object")
GONE = Decision(Phase.GONE, "gone")
GONE_AS_A_PALM = Decision(Phase.LOST, PALM.reason)
UNSEEN = Decision(Phase.LOST, "unseen for too long")
NO_CAMERA = Decision(Phase.LOST, "camera not trusted")
OFF_THE_SURFACE = Decision(Phase.LOST, "off the surface")
LEFTOVER = Decision(Phase.SCENERY, "left behind by a thing")
DIRT = Decision(Phase.SCENERY, "never stirs")


def decide(finger: Finger, now: float, absorb_after_s: float) -> Decision:
    if not finger.sightings:
        return NO_CAMERA
    if finger.unseen_s > LOST_S:
        return UNSEEN
    if finger.seen and finger.leftover_s > (LEFTOVER_TOUCH_S if finger.id else LEFTOVER_S):
        return LEFTOVER
    if finger.seen and finger.rest_since <= now - absorb_after_s:
        return DIRT
    if finger.id and (still_down := _what_keeps_it_down(finger, now)):
        return still_down
    if not finger.seen and (finger.misses != 1 or finger.odds <= UP):  # one that may land gets another frame
        return GONE_AS_A_PALM if finger.palm > 0 else GONE
    if finger.palm > 0:
        return PALM
    return LIFTED if finger.id else _what_keeps_it_up(finger, now) or EVIDENCE


def _what_keeps_it_down(touch: Finger, now: float) -> Decision | None:
    if not touch.seen and touch.palm <= DOWN and (touch.hidden or touch.leaps_mm()):
        return HIDDEN
    if touch.unseen_s >= BLINK_S and touch.odds < OUT_OF_SIGHT:
        return None
    if touch.odds >= UP and touch.palm <= DOWN:
        return EVIDENCE if touch.seen else HIDDEN
    if touch.is_unchanged():
        return UNCHANGED
    if touch.seen and touch.palm <= DOWN and now < touch.dragged_at + SKIP_S:
        return SKIPPING
    if not touch.seen and touch.misses == 1 and touch.unseen_s < BLINK_S:
        return HIDDEN
    return None


def _what_keeps_it_up(new: Finger, now: float) -> Decision | None:
    if new.is_leftover:
        return MAYBE_LEFTOVER
    if new.best.is_faint:
        return TOO_FAINT
    needs_no_landing = new.is_awaited or (new.best.score > CLEAR and now - new.born_at > PLAIN_S)
    if not new.seen or new.odds <= (UP if needs_no_landing else DOWN):
        return _by_its_looks(new.best)
    if new.trust < RIM_TRUST:
        return AT_THE_RIM
    return SECOND_PEAK if new.is_beside_another else None


def why_not_followed(contact: Contact, trusted: bool) -> Decision:
    """For a contact that has no finger. `trusted` is its camera."""
    if contact.score == -math.inf:
        return OFF_THE_SURFACE
    if not trusted:
        return NO_CAMERA
    return PALM if contact.candidate.palm > 0 else _by_its_looks(contact)


def _by_its_looks(contact: Contact) -> Decision:
    if contact.score > 0:
        return NOT_LANDED
    return TOO_FAINT if contact.candidate.fingertip > 0 else UNLIKE
