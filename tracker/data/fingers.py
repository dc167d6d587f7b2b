"""From the locator and the follower. There is one of each for every finger, so they are compiled."""

from dataclasses import dataclass

from tracker.data.pictures import DifferenceGrid
from tracker.types import State


@dataclass
class Candidate:
    """A possible fingertip in one camera's working picture.

    Its outline is kept as second moments, since those can be averaged. They are in fingertip widths squared.
    """

    centre_px: complex
    peak_px: complex  # a broad pad peaks away from its centre
    stretch: complex  # the difference of the variances along its axes, at twice the longer one's angle
    spread: float  # their sum
    strength: float  # grey levels by which it stands out in its flattest direction
    height: float  # grey levels above the background
    rise: float  # and above the last frame
    log_pressure: float  # the log of the strength that a usual fingertip, pressed as hard, would have
    shape: float  # log odds that it is a fingertip, if nothing is known of the rig's fingers
    fingertip: float  # the same, if it is as firm as they are
    palm: float  # log odds that it is part of a contact that is wider than a thumb
    end: float  # log odds that it is the end of a finger, on the surface or above it


@dataclass
class Contact:
    """A candidate, placed on the surface."""

    candidate: Candidate
    centre_mm: complex
    peak_mm: complex
    twin_mm: complex  # its second peak, or else its first
    trust: float  # 0 to 1: how well this camera places it
    score: float  # log odds that it is a fingertip, by this one picture
    log_ratio: float  # of its pressure over the usual finger's, or 0 if that is unknown


@dataclass
class Observation:
    """One camera's contacts in one frame."""

    camera: int
    t: float
    contacts: list[Contact]
    grid: DifferenceGrid
    familiarity: float  # 0 to 1: how well this camera's usual finger is known
    usual_spread: float  # that finger's
    usual_height: float  # or 0, until one was seen


@dataclass
class Track:
    """One finger as all the cameras have followed it, before smoothing."""

    id: int
    state: State
    position_mm: complex
    t: float  # when it was there
    velocity_mm_s: complex
    spread_mm2: float  # its outline, as a candidate has it
    stretch_mm2: complex
    cameras: tuple[int, ...]
    cancelled: bool
