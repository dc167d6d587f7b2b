"""All that the page may change of a table, one thing at a time."""

from collections.abc import Mapping, Sequence

from tracker.calibration.adjustments import Adjustments
from tracker.calibration.saver import Saver
from tracker.calibration.targets import Grid
from tracker.condition.states import BLINDING
from tracker.config import Polarity, Region
from tracker.errors import InputError
from tracker.runtime.installation import Installation
from tracker.setup.exam.examiner import Examiner
from tracker.setup.guide.guide import Guide
from tracker.setup.guide.reel import Reel
from tracker.setup.light_finder import LightFinder
from tracker.setup.prompter import Prompter
from tracker.setup.teach.teacher import Teacher
from tracker.types import MAX_CAMERAS

MOST_IGNORED = 32  # regions of one camera: far more than anyone draws


class SetupSteps:
    """Call its methods on the loop's thread."""

    def __init__(self, installation: Installation, saver: Saver) -> None:
        self.installation, self.finder = installation, LightFinder(installation)
        self.guide = Guide(installation.loop, saver, installation.use_calibration)
        self.teacher, self.examiner = Teacher(installation), Examiner(installation)
        self._before_reset: Adjustments | None = None

    @property
    def prompter(self) -> Prompter | None:
        return self.teacher.prompter or self.examiner.prompter

    @property
    def can_undo_reset(self) -> bool:
        return bool(self._before_reset) and not self.installation.settings.overrides

    def set_controls(self, camera: int, values: Mapping[str, float]) -> None:
        name, ranges = self._name(camera), self.installation.ranges(camera)
        for key, value in values.items():
            if key not in ranges:
                raise InputError(f'Camera "{name}" has no control for {key}.')
            if not (low := ranges[key][0]) - 1e-6 <= value <= (high := ranges[key][1]) + 1e-6:
                raise InputError(f'Camera "{name}" takes {key} from {low:g} to {high:g}, not {value:g}.')
        self.installation.adjust(
            self._idle().with_cameras(map(self._name, self.installation.sharing(camera)), values)
        )

    def set_polarity(self, polarity: Polarity) -> None:
        self.installation.adjust(self._idle().with_polarity(polarity))

    def ignore(self, camera: int, upright: Region) -> None:
        name = self._name(camera)
        if not (still := self.installation.loop.stills().get(camera)):
            raise InputError(f'Camera "{name}" has no picture to draw on.')
        regions, (left, top, right, bottom) = still.settings.ignore, still.upright.sensor_region(upright)
        if left == right or top == bottom:
            raise InputError("That region has no area.")
        if len(regions) >= MOST_IGNORED:
            raise InputError(
                f'Camera "{name}" has {MOST_IGNORED} ignored regions already. Draw fewer and larger.'
            )
        self.installation.adjust(
            self._idle().with_cameras([name], {"ignore": (*regions, (left, top, right, bottom))})
        )

    def unignore(self, camera: int, number: int) -> None:
        name, regions = self._name(camera), self.installation.settings.config.camera_at(camera).ignore
        rest = [region for n, region in enumerate(regions) if n != number]
        self.installation.adjust(self._idle().with_cameras([name], {"ignore": rest}))

    def reset(self) -> None:
        before = self._idle()
        self.installation.adjust(Adjustments())
        self._before_reset = self._before_reset if before == Adjustments() else before

    def undo_reset(self) -> None:
        self._idle()
        if not (self._before_reset and self.can_undo_reset):
            raise InputError("There is no reset to undo.")
        self.installation.adjust(self._before_reset)
        self._before_reset = None

    def find_light(self) -> None:
        self._idle()
        self.finder.start()

    def calibrate(self, grid: Grid, camera: int | None, realign: bool, screen: str | None) -> None:
        self._idle()
        plan, doubt = self.guide.plan(grid, [] if camera is None else [self._name(camera)], realign)
        if doubt:
            raise InputError(doubt)
        self._refuse_if_blind(plan.cameras)
        self.guide.start(plan, screen)

    def teach(self, screen: str) -> None:
        self._idle()
        self._refuse_if_blind()
        self.teacher.start(screen, Reel() if self.guide.is_outdated else self.guide.reel)
        self.guide.reel = Reel()

    def examine(self, screen: str) -> None:
        self._idle()
        self._refuse_if_blind()
        self.examiner.start(screen)

    def undo_a_take(self) -> None:
        self._idle()
        self.teacher.undo()

    def cancel(self) -> None:
        self.teacher.cancel()
        self.examiner.cancel()
        self.guide.cancel()
        self.finder.stop()

    def _idle(self) -> Adjustments:
        if self.guide.running:
            raise InputError("A calibration is running. Cancel it first.")
        if self.teacher.running:
            raise InputError("The table is being taught. Wait for that, or cancel it.")
        if self.examiner.running:
            raise InputError("The table is sitting its exam. Finish that, or cancel it.")
        if self.finder.running:
            raise InputError("The light is being found. Wait for that, or stop it.")
        return self.installation.settings.adjustments

    def _refuse_if_blind(self, cameras: Sequence[int] = range(MAX_CAMERAS)) -> None:
        """Say at once what would else take minutes to fail."""
        lost = self.installation.without_picture()
        for index, condition in enumerate(self.installation.loop.snapshot.judgement.conditions):
            faults = [each for each in condition.faults if each.kind in BLINDING or index in lost]
            if faults and index in cameras:
                proof = " If fingers do show in it, tap once in its view, and start again."
                raise InputError(faults[0].text + proof * (faults[0].kind == "dark"))

    def _name(self, camera: int) -> str:
        if not 0 <= camera < len((config := self.installation.settings.config).camera):
            raise InputError(f"There is no camera {camera + 1}.")
        return config.camera_name(camera)
