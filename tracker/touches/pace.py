"""How often a camera really exposes, though its frames are stamped late or come in bursts."""

from tracker.support.clock import USUAL_STEP_S

MEMORY = 12  # frames: a few bursts


class Pace:
    """`late_s` is by how much the last step was longer than `usual_s`."""

    def __init__(self) -> None:
        self.usual_s, self.late_s, self._t, self._steps = USUAL_STEP_S, 0.0, 0.0, -1

    def tick(self, t: float) -> None:
        step_s, self._t, self._steps = t - self._t, t, min(self._steps + 1, MEMORY)
        if self._steps:  # an outage says little of the rate
            counted_s = min(step_s, 6 * self.usual_s) if self._steps > 1 else step_s
            self.usual_s += (counted_s - self.usual_s) / self._steps
            self.late_s = step_s - self.usual_s
