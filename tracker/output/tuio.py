"""TUIO 1.1: cursors, objects, and blobs for things with no tag and for the contacts' sizes."""

import itertools
import math
import socket
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tracker.config import Surface
from tracker.output import osc
from tracker.output.dialects import Dialect
from tracker.output.withdrawal import REST_S, Withdrawal
from tracker.types import Blob, TaggedObject, Things, Touch

Arguments = tuple[float, ...]  # of a `set`. The first is its session
Sets = dict[str, list[Arguments]]  # by profile
Shown = Touch | TaggedObject | Blob
Part = list[bytes]  # of a frame. Over UDP each is a bundle

DATAGRAM_BYTES = 1472  # what one Ethernet frame carries. Java, Processing and JUCE read little more
KINDS = {"/tuio/2Dcur": "i" + "f" * 5, "/tuio/2Dblb": "i" + "f" * 11, "/tuio/2Dobj": "ii" + "f" * 8}
NEW_AT_ONCE = 10  # so many cursors fit into a datagram, beside the longest alive list and host name

# One count for the process, which starts from the clock, so that no reload or restart repeats an id.
_sessions = itertools.count(round(time.time() * 100))
SESSION_IDS = 1 << 24  # some clients keep every number as a float32, which is exact up to here


class Motion(NamedTuple):
    """A touch or a thing, and its rates: in display widths and heights, and in whole turns, a second."""

    session: int
    touch: Shown
    t: float
    velocity: complex = 0j
    acceleration: float = 0.0
    spin: float = 0.0
    spin_acceleration: float = 0.0

    def then(self, touch: Shown, t: float) -> "Motion":
        if touch.cancelled:
            return Motion(self.session, touch, t)
        if (elapsed_s := t - self.t) <= 0:
            return self._replace(touch=touch, t=t)
        velocity = complex(touch.x - self.touch.x, touch.y - self.touch.y) / elapsed_s
        spin = ((touch.angle - self.touch.angle + 90) % 180 - 90) / 360 / elapsed_s
        acceleration = (abs(velocity) - abs(self.velocity)) / elapsed_s
        return Motion(self.session, touch, t, velocity, acceleration, spin, (spin - self.spin) / elapsed_s)


class Tuio(Dialect):
    """Fingers and blobs share `/tuio/2Dblb`, so they are in one frame."""

    capacity = slots = 128
    rest_s, has_things = REST_S, True

    def __init__(self, display: Surface, finger_blobs: bool = False, datagrams: bool = False) -> None:
        """A stream takes an update as one bundle, however long."""
        self._display, self._finger_blobs, self._datagrams = display, finger_blobs, datagrams
        self._source, self._withdrawal = f"twintouch@{socket.gethostname()}", Withdrawal()
        # Clients ignore a number just below the last one, so a restarted sender must start higher.
        self._frames = itertools.count(round(time.time() * 1000))
        self._motions: dict[int, Motion] = {}
        self._objects: dict[int, Motion] = {}

    def encode(self, listed: Mapping[int, Touch], t: float) -> list[bytes]:
        return self.encode_with_things(listed, Things(), t)

    def encode_with_things(self, listed: Mapping[int, Touch], things: Things, t: float) -> list[bytes]:
        objects, blobs = things
        shown: dict[int, Shown] = {
            **self._withdrawal.shown(listed),
            **{-each.id: each for each in blobs or ()},
        }
        parts = self._frames_of(
            shown, self._motions, t, lambda some: self._contact_sets(some, blobs is not None)
        )
        if objects is not None:
            parts += self._frames_of({each.id: each for each in objects}, self._objects, t, _object_sets)
        return self._bundles(parts)

    def _bundles(self, parts: list[Part]) -> list[bytes]:
        """Over TCP, the reference client drops a read that has more than one bundle."""
        return list(map(osc.bundle, parts if self._datagrams else [list(itertools.chain(*parts))]))

    def _frames_of(
        self,
        shown: Mapping[int, Shown],
        motions: dict[int, Motion],
        t: float,
        sets_of: Callable[[Sequence[Motion]], Sets],
    ) -> list[Part]:
        """It brings `motions` up to date."""
        known = {key: motions[key].then(each, t) for key, each in shown.items() if key in motions}
        new = [
            (key, Motion(next(_sessions) % SESSION_IDS, each, t))
            for key, each in shown.items()
            if key not in motions
        ]
        # Qt presses at (0, 0) for an id that is alive before its first `set`. So the new ones come first,
        # and those that would not fit into the first bundle get frames of their own.
        parts, step = [], NEW_AT_ONCE if self._datagrams else self.capacity
        for start in range(0, len(new) or 1, step):
            known = dict(new[start : start + step]) | known
            parts += self._frame(sets_of(list(known.values())))
        motions.clear()
        motions.update(known)
        return parts

    def _contact_sets(self, motions: Sequence[Motion], has_blobs: bool) -> Sets:
        sets = {"/tuio/2Dcur": [_cursor(each) for each in motions if isinstance(each.touch, Touch)]}
        if has_blobs or self._finger_blobs:
            wanted = (each for each in motions if self._finger_blobs or isinstance(each.touch, Blob))
            sets["/tuio/2Dblb"] = [_blob(each, self._display) for each in wanted]
        return sets

    def _frame(self, sets: Sets) -> list[Part]:
        number = next(self._frames) % (1 << 31)
        profiles = [
            [
                osc.text_message(name, "source", self._source),
                osc.message(name, "alive", "i" * len(own), *sorted([each[0] for each in own])),
                *[osc.message(name, "set", KINDS[name], *each) for each in own],
                osc.message(name, "fseq", "i", number),
            ]
            for name, own in sets.items()
        ]
        whole = list(itertools.chain(*profiles))
        if not self._datagrams or len(osc.bundle(whole)) <= DATAGRAM_BYTES:
            return [whole]
        return [part for profile in profiles for part in _split(profile)]


def _split(profile: Part) -> Iterator[Part]:
    """Each part has the whole alive list and the same fseq, as the reference server's have."""
    source, alive, *sets, fseq = profile
    room = (DATAGRAM_BYTES - len(osc.bundle([source, alive, fseq]))) // len((sets or profile)[0])
    for start in range(0, len(sets) or 1, room):
        yield [source, alive, *sets[start : start + room], fseq]


def _cursor(motion: Motion) -> Arguments:
    session, touch, _, velocity, acceleration, _, _ = motion
    return session, touch.x, touch.y, velocity.real, velocity.imag, acceleration


def _blob(motion: Motion, display: Surface) -> Arguments:
    touch = motion.touch
    assert not isinstance(touch, TaggedObject)
    width, height = touch.major_mm / display.width_mm, touch.minor_mm / display.height_mm
    outline = math.radians(touch.angle), width, height, math.pi / 4 * width * height
    return motion.session, touch.x, touch.y, *outline, *_rates(motion)


def _object_sets(motions: Sequence[Motion]) -> Sets:
    return {"/tuio/2Dobj": [_object(each) for each in motions]}


def _object(motion: Motion) -> Arguments:
    one = motion.touch
    assert isinstance(one, TaggedObject)
    return motion.session, one.marker, one.x, one.y, math.radians(one.angle), *_rates(motion)


def _rates(motion: Motion) -> Arguments:
    return (
        motion.velocity.real,
        motion.velocity.imag,
        motion.spin,
        motion.acceleration,
        motion.spin_acceleration,
    )
