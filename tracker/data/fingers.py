"""From the locator and the follower. There is one of each for every finger, so they are compiled."""

from dataclasses import dataclass

from tracker.data.decisions import Decision
from tracker.data.pictures import DifferenceGrid, Lasting
from tracker.types import Array, State


@dataclass
class Candidate:
    """A possible fingertip in one camera's working picture.

    Its outline is kept as second moments, since those can be averaged. They are in fingertip widths squared.
    """

    centre_px: complex
    peak_px: complex  # a broad pad peaks away from its centre
    stretch: complex  # the difference of the variances along its axes, at twice the longer one's angle
    behind: complex  # the way to the rest of its finger, up to 1 long if that is plain
    spread: float  # the sum of those variances
    strength: float  # grey levels by which it stands out in its flattest direction
    height: float  # grey levels above the background
    rise: float  # and above the last frame
    log_pressure: float  # the log of the strength that a usual fingertip, pressed as hard, would have
    shape: float  # log odds that it is a fingertip, if nothing is known of the rig's fingers
    fingertip: float  # the same, if it is as firm as they are
    palm: float  # log odds that it is part of a contact that is wider than a thumb
    end: float  # log odds that it is the end of a finger, on the surface or above it


def candidates_of(table: bytes) -> list[Candidate]:
    """Read a table of CANDIDATE. Its `tolist`, and `Candidate(...)`, would make an object of each number."""
    cells, candidates = memoryview(table).cast("f"), []
    for at in range(0, len(cells), 17):
        each = Candidate.__new__(Candidate)
        each.centre_px = cells[at] + cells[at + 1] * 1j
        each.peak_px = cells[at + 2] + cells[at + 3] * 1j
        each.stretch = cells[at + 4] + cells[at + 5] * 1j
        each.behind = cells[at + 6] + cells[at + 7] * 1j
        each.spread, each.strength, each.height = cells[at + 8], cells[at + 9], cells[at + 10]
        each.rise, each.log_pressure, each.shape = cells[at + 11], cells[at + 12], cells[at + 13]
        each.fingertip, each.palm, each.end = cells[at + 14], cells[at + 15], cells[at + 16]
        candidates.append(each)
    return candidates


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
    is_faint: bool  # too faint to land, whatever its shape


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
    lasting: Lasting | None


@dataclass
class Verdict:
    """What became of one contact in one camera's frame."""

    contact: Contact  # the last that was seen, if it is not `seen`
    decision: Decision
    id: int  # of its touch, or 0
    seen: bool
    sighting: int  # the same in each frame in which this camera follows it, or 0
    odds: float  # its finger's evidence, or its own score if it is not followed
    cues: Array | None  # what its evidence was given, if that was asked for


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
