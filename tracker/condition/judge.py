"""The third stage: it gathers what is known of each camera, and has its state machine decide."""

import functools
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence

from tracker.condition.cables import Cables, are_one_picture
from tracker.condition.faults import MISPLACING, fault
from tracker.condition.inspector import Inspector
from tracker.condition.overlap import Overlap
from tracker.condition.states import BLINDING, StateMachine
from tracker.data.conditions import Condition, Fault, Judgement, Placement
from tracker.data.feedback import Feedback
from tracker.data.pictures import Decoded, Detection, Picture
from tracker.geometry.coverage import masked_cameras
from tracker.geometry.rig import Rig


class Judge:
    """It changes nothing but itself. A correction is in the rig of its judgement."""

    def __init__(self, rig: Rig) -> None:
        self._machines: dict[int, StateMachine] = {}
        self._inspectors: dict[int, Inspector] = {}
        self._backgrounds: dict[int, Picture] = {}
        self._overlap, self._has_looked = Overlap(), False
        self._cables, self._has_news = Cables(rig), False
        self._take(rig)

    def judge(self, decoded: Decoded, detections: Mapping[int, Detection], feedback: Feedback) -> Judgement:
        self._hear(decoded, feedback)
        self._backgrounds, self._has_looked = {}, False
        conditions = [self._condition(n, decoded, detections, feedback) for n in range(decoded.cameras)]
        judgement = Judgement(self._rig, conditions, self._placements, self._backgrounds)
        return self._with_cables_right(judgement) if self._has_news else judgement

    def chores(self, now: float) -> list[Callable[[], None]]:
        """A calm look's middle steps read no frame, so no touch need wait for them."""
        looking = self._inspectors.values() if self._has_looked else ()
        return [functools.partial(each.go_on, now) for each in looking if each.is_looking(now)]

    def retune(self, rig: Rig, cameras: Sequence[int], last: Judgement) -> Judgement:
        """Take a rig in which these cameras differ. Return what the next frame set starts from instead."""
        for index in cameras:
            self._inspectors.pop(index, None)
            self._overlap.forget(index)
        if cameras:
            self._cables = Cables(rig)
        for each in self._inspectors.values():
            if each.alignment:
                each.alignment.correcting = rig.config.tracking.realign
        self._take(rig)
        return self.afresh(cameras, last)

    def afresh(self, cameras: Sequence[int], last: Judgement) -> Judgement:
        """Return a start from which these cameras learn their backgrounds anew."""
        conditions = [
            self._unstarted(n)._replace(background="discard") if n in cameras else each
            for n, each in enumerate(last.conditions)
        ]
        backgrounds = {n: each for n, each in last.backgrounds.items() if n not in cameras}
        return Judgement(self._rig, conditions, self._placements, backgrounds)

    def opening(self) -> Judgement:
        """Return what the first frame set starts from."""
        cameras = len(self._rig.mounts or self._rig.config.camera)
        return Judgement(self._rig, [self._unstarted(n) for n in range(cameras)])

    def _unstarted(self, index: int) -> Condition:
        return self._new_machine(index).without_picture(0, self._faults.get(index, ()), damaged=False)

    def _condition(
        self, index: int, decoded: Decoded, detections: Mapping[int, Detection], feedback: Feedback
    ) -> Condition:
        machine = self._machines.get(index) or self._new_machine(index)
        if not (picture := decoded.pictures.get(index)):
            was_absent, found = machine.is_absent, self._found(index, decoded)
            condition = machine.without_picture(decoded.now, found, index in decoded.damaged)
            if machine.is_absent and not was_absent:  # its cable may go to another input
                self._cables.forget(index)
                self._sum_up()
            return condition
        seen, rig, known = detections[index], self._rig, self._faults.get(index, ())
        view_changed = self._inspect(index, decoded, seen, feedback, machine.is_absent)
        found = self._found(index, decoded) if self._faults or decoded.faults else ()
        found = found if self._rig is rig else (*found, *known)  # a new correction holds from the next frame
        shaped = self._inspectors[index].fingertips.shaped
        sees_finger = bool(found) and (shaped > 0 or _in_use(index, feedback))
        condition = machine.with_picture(picture.t, seen, found, sees_finger, view_changed)
        if condition.background == "restart":  # a background that is learnt under a lens cap would hide it
            self._inspectors[index].light_changed(picture)
            self._sum_up()
        return condition

    def _inspect(self, index: int, decoded: Decoded, seen: Detection, feedback: Feedback, back: bool) -> bool:
        """Return whether the camera's view is no longer that of its background."""
        picture = decoded.pictures[index]
        if not (inspector := self._inspectors.get(index)):
            inspector = self._inspectors[index] = Inspector(self._rig, index, picture)
            self._recognise(index, decoded)
        elif back:
            inspector.came_back(picture)
            self._recognise(index, decoded)
        inspector.fingertips.count(seen, picture.view)
        if (knocked := inspector.was_knocked(self._rig, picture, seen)) is not None:
            self._sum_up()
            if knocked:
                return True
        if inspector.is_outdated and inspector.may_start_afresh(picture.t, _in_use(index, feedback)):
            self._backgrounds[index] = picture._replace(grey=picture.grey.copy())  # a finger may land next
            return True
        if picture.t >= inspector.due and self._may_look(inspector, picture.t):
            self._look(index, decoded)
        return False

    def _may_look(self, inspector: Inspector, t: float) -> bool:
        """The cameras take turns, so that no frame set is slow."""
        others = (each for each in self._inspectors.values() if each is not inspector)
        return inspector.is_looking(t) or not (self._has_looked or any(each.is_looking(t) for each in others))

    def _take(self, rig: Rig) -> None:
        self._rig, self._of_settings = rig, list(_settings_faults(rig))
        self._sum_up()

    def _new_machine(self, index: int) -> StateMachine:
        judge = weakref.proxy(self)  # or it would keep its inspectors' pictures until the next collection
        self._machines[index] = StateMachine(lambda kind: fault(judge._rig.config, [index], kind))
        return self._machines[index]

    def _hear(self, decoded: Decoded, feedback: Feedback) -> None:
        """Take in what the last frame set's fingers say of the cameras."""
        if len(self._rig.mounts) > 1:
            self._overlap.compare(self._rig, decoded, feedback)
        for track in feedback.tracks if self._faults else ():
            for index in track.cameras if track.state == "up" and not track.cancelled else ():
                if inspector := self._inspectors.get(index):
                    inspector.visibility.saw_a_tap()

    def _look(self, index: int, decoded: Decoded) -> None:
        self._has_looked = True
        if rig := self._inspectors[index].look(self._rig, decoded.pictures[index]):
            if rig is not self._rig:
                self._overlap.forget(index)
            self._rig = rig
            self._recognise(index, decoded)

    def _recognise(self, index: int, decoded: Decoded) -> None:
        own, others = decoded.pictures[index].grey, decoded.pictures.items() if self._rig.mounts else ()
        twin = next((n for n, each in others if n != index and are_one_picture(own, each.grey)), None)
        self._cables.see(index, self._inspectors[index].pattern, twin)
        self._has_news = True
        self._sum_up()

    def _with_cables_right(self, judgement: Judgement) -> Judgement:
        self._has_news = False
        if not (sources := self._cables.sources(self._rig)):
            return judgement
        mixed = [camera for camera, source in enumerate(sources) if camera != source]
        return self.retune(self._rig.rewired(sources), mixed, judgement)

    def _found(self, index: int, decoded: Decoded) -> tuple[Fault, ...]:
        found = self._faults.get(index, ())
        return (
            (Fault("source", text), *found) if decoded.faults and (text := decoded.faults[index]) else found
        )

    def _sum_up(self) -> None:
        """This is done only when something was found out, so an ordinary frame costs next to nothing."""
        rig, inspectors = self._rig, sorted(self._inspectors.items())
        mixed = dict(self._cables.faults(rig))
        found = [*mixed.items()]
        found += [(n, each) for n, one in inspectors if n not in mixed for each in one.faults(rig)]
        named = {index for index, each in found if each.kind in BLINDING | MISPLACING}
        self._faults: dict[int, tuple[Fault, ...]] = {}
        for index, each in (*found, *self._disagreeing(named), *self._of_settings):
            self._faults[index] = (*self._faults.get(index, ()), each)
        self._placements: dict[int, Placement] = {index: each.placement(rig) for index, each in inspectors}

    def _disagreeing(self, named: set[int]) -> Iterator[tuple[int, Fault]]:
        """If one of two cameras is known to be in its place, the other has moved."""
        vouched = {n for n, each in self._inspectors.items() if each.alignment and each.alignment.in_place}
        for pair, apart_mm in self._overlap.disagreeing.items():
            if named.isdisjoint(pair):
                suspects = [index for index in pair if index not in vouched] or pair
                found = fault(
                    self._rig.config, suspects, "moved" if len(suspects) == 1 else "disagree", apart_mm
                )
                if vouched.issuperset(pair):  # then it is the calibration that is poor where they overlap
                    found = fault(self._rig.config, pair, "disagree", apart_mm, may_silence=False)
                yield from ((index, found) for index in suspects)


def _settings_faults(rig: Rig) -> Iterator[tuple[int, Fault]]:
    """Yield what is wrong with each camera before any frame is seen."""
    for index, share in masked_cameras(rig).items():
        yield index, fault(rig.config, [index], "covered" if share == 1 else "masked", share)
    for index in rig.in_other_light:
        yield index, fault(rig.config, [index], "other light")


def _in_use(index: int, feedback: Feedback) -> bool:
    return any(index in track.cameras and track.state != "up" for track in feedback.tracks)
