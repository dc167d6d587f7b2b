"""The life of each blob."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tracker.data.objects import BlobTrack, Outline
from tracker.support.pairing import best_pairs
from tracker.types import State

ARRIVED_S = 0.15  # a hand that sweeps by is none, and a tag is read by then
LOST_S = 0.25  # as for a tag
FASTEST_MM_S, LONGEST_STEP_S = 2000, 0.05  # beyond that, a blob nearby is another
MOST_BLOBS = 64


@dataclass(eq=False)
class _Life:
    outline: Outline
    since: float
    t: float
    id: int = 0

    def reach_mm(self, now: float) -> float:
        return self.outline.major_mm / 2 + FASTEST_MM_S * min(now - self.t, LONGEST_STEP_S)


class BlobFollower:
    """Gives each outline the id of the nearest earlier one."""

    def __init__(self, next_id: int) -> None:
        self.next_id, self._lives = next_id, list[_Life]()

    def follow(
        self, outlines: Sequence[Outline], now: float, is_cancelled: Callable[[Outline], bool]
    ) -> list[BlobTrack]:
        """`is_cancelled` says of a blob that has gone whether it was not seen to leave."""
        unknown, tracks = self._matched(outlines, now), []
        self._lives += [_Life(each, now, now) for each in unknown][: MOST_BLOBS - len(self._lives)]
        for life in list(self._lives):
            if now - life.t > LOST_S * bool(life.id):
                self._lives.remove(life)
                tracks += [BlobTrack(life.id, "up", life.outline, life.t, is_cancelled(life.outline))] * bool(
                    life.id
                )
            elif life.id or now - life.since >= ARRIVED_S:
                state: State = "move" if life.id else "down"
                life.id, self.next_id = life.id or self.next_id, self.next_id + (not life.id)
                tracks.append(BlobTrack(life.id, state, life.outline, life.t))
        return tracks

    def cancel_all(self) -> list[BlobTrack]:
        lives, self._lives = self._lives, []
        return [BlobTrack(each.id, "up", each.outline, each.t, True) for each in lives if each.id]

    def _matched(self, outlines: Sequence[Outline], now: float) -> list[Outline]:
        """Bring the lives up to date, and return the outlines that continue none."""
        gains = {
            (row, column): gain
            for row, life in enumerate(self._lives)
            for column, new in enumerate(outlines)
            if (gain := life.reach_mm(now) - abs(new.centre_mm - life.outline.centre_mm)) > 0
        }
        for row, column in (pairs := best_pairs(gains)).items():
            life, new = self._lives[row], outlines[column]
            life.outline, life.t = (
                new._replace(doubled_axis=new.doubled_axis or life.outline.doubled_axis),
                now,
            )
        return [each for column, each in enumerate(outlines) if column not in pairs.values()]
