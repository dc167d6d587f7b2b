"""What a simulated lesson with other hands does for a random rig."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tracker.calibration.file import Calibration, CameraCalibration
from tracker.errors import InputError
from tracker.geometry.rig import Rig, Taught
from tracker.settings import Settings
from tracker.teaching.learner import learn
from tracker.teaching.prompts import Prompt
from tracker.teaching.study import study
from tracker.teaching.take import film
from tracker.types import FrameSet
from training.accuracy import faults
from training.judging import Verdict, judge, rig_of, scene_of
from training.random_rigs.scene import DISTURBANCES, RandomScene

SECONDS, FPS = 40, 20
UNSURE_S, SHORTEST_S = 0.08, 0.15  # around each landing and lift, and of a span that is told
CHANCE = 2  # faults. Any change of the weights tips so many either way


class Pair(NamedTuple):
    """The same eight seconds, before and after."""

    untaught: Verdict
    taught: Verdict
    is_used: bool


def teach_and_judge(seed: int, seconds: float) -> Pair:
    taught, untaught = lesson_for(seed, seconds), judge(seed, seconds)
    return Pair(untaught, judge(seed, seconds, taught) if taught else untaught, bool(taught))


def lesson_for(seed: int, seconds: float) -> Taught | None:
    """The room is calm meanwhile. The lesson is told only how many fingers are down when."""
    scene = scene_of(seed, seconds, without=DISTURBANCES)
    rig = rig_of(scene, seed)
    scene.recast(SECONDS)
    scene.fps = FPS
    frame_sets = (FrameSet(frames, [t] * len(frames)) for t, _, frames, _ in scene.film())
    take = film(frame_sets, settings_of(rig), list(_counts(scene)))
    try:
        studied = study(take, ())
    except InputError:
        return None
    scorer = learn(studied, [], take.settings.rig(), lambda share: None).scorer
    return Taught(scorer.to_bytes(), ()) if scorer else None


def settings_of(rig: Rig) -> Settings:
    cameras = tuple(CameraCalibration(**dict(each)) for each in rig.mounts)
    return Settings(rig.config, Calibration.of(rig.config.surface, cameras))


def _counts(scene: RandomScene) -> Iterator[Prompt]:
    """Leave out the times at which a finger is over the surface's edge."""
    presses = [(one, press) for one in scene.movements for press in one.presses]
    changes = sorted(
        {0, SECONDS - 0.1, *(t for _, each in presses for t in (each.start, each.end) if t < SECONDS - 0.1)}
    )
    for start, end in itertools.pairwise(changes):
        down = [(one, each.finger) for one, each in presses if each.start <= start < each.end]
        tips = [one.tip(finger, start + n * (end - start) / 8) for one, finger in down for n in range(9)]
        is_inside = all(
            0 < each.real < scene.size_mm.real and 0 < each.imag < scene.size_mm.imag for each in tips
        )
        if is_inside and end - start > SHORTEST_S + 2 * UNSURE_S:
            yield Prompt(ask="fingers", start=start + UNSURE_S, end=end - UNSURE_S, fingers=len(down))


def report(pairs: Sequence[Pair]) -> Iterator[str]:
    changes = [len(each.taught.faults) - len(each.untaught.faults) for each in pairs]
    yield from ("Untaught:", *faults.report([each.untaught for each in pairs]))
    yield from ("Taught:", *faults.report([each.taught for each in pairs]))
    yield f"Of {len(pairs)} lessons, {sum(each.is_used for each in pairs)} were used."
    for least in 1, CHANCE + 1:
        worse, better = (sum(sign * each >= least for each in changes) for sign in (1, -1))
        yield f"By {least} or more faults, {worse} rigs are worse, and {better} better."
