"""The plain data that these stages hand on. There is one of each for every finger, so they are compiled."""

from dataclasses import dataclass

from tracker.types import Candidate, Glow, State


@dataclass
class Contact:
    """A candidate, placed on the surface."""

    candidate: Candidate
    centre_mm: complex
    trust: float  # 0 to 1: how well this camera places it
    score: float  # log odds that it is a fingertip


@dataclass
class Observation:
    """One camera's contacts in one frame."""

    camera: int
    t: float
    contacts: list[Contact]
    glow: Glow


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
