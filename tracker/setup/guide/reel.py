"""A few frames of each press of a calibration. A lesson that follows it learns from them too."""

from tracker.teaching.prompts import Prompt
from tracker.types import Frame, FrameSet

BARE, OF_A_PRESS, STEP_S = 12, 3, 0.07  # frame sets, and the time between them
HELD = 0.5  # of the time that a press needs
MOST_BYTES = 100_000_000  # large raw frames reach this after some of the presses


class Reel:
    """Its times are its own: they count from 0, and have no pauses."""

    def __init__(self) -> None:
        self.frame_sets: list[FrameSet] = []
        self.prompts: list[Prompt] = []
        self._latest: dict[int, Frame] = {}
        self._due, self._left, self._bytes = 0.0, BARE, 0
        self._target_mm: tuple[float, float] | None = None

    @property
    def seconds(self) -> float:
        return len(self.frame_sets) * STEP_S

    def add(self, frame_set: FrameSet, held_share: float, target_mm: tuple[float, float]) -> None:
        self._latest |= {n: each for n, each in enumerate(frame_set.frames) if each is not None}
        if (t := max(frame_set.times)) < self._due or len(self._latest) < len(frame_set.frames):
            return
        if (
            not self._left
            and held_share >= HELD
            and target_mm != self._target_mm
            and self._bytes < MOST_BYTES
        ):
            self._left, self._target_mm, start = OF_A_PRESS, target_mm, self.seconds - STEP_S / 2
            self.prompts.append(
                Prompt(
                    ask="tap", start=start, end=start + OF_A_PRESS * STEP_S, fingers=1, path_mm=(target_mm,)
                )
            )
        if self._left:
            frames = [each for _, each in sorted(self._latest.items())]
            self.frame_sets.append(FrameSet(frames, [self.seconds] * len(frames)))
            self._bytes += sum(len(each) if isinstance(each, bytes) else each.nbytes for each in frames)
            self._latest, self._due, self._left = {}, t + STEP_S - 0.01, self._left - 1
