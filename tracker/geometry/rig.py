"""The cameras over their surface."""

from collections.abc import Mapping as ByCamera
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

from tracker.config import Config
from tracker.errors import InputError
from tracker.geometry.correction import NO_CORRECTION
from tracker.geometry.mapping import Mapping, tiled
from tracker.geometry.mount import Mount
from tracker.geometry.view import View
from tracker.support.frames import full_size, misfit_text
from tracker.support.words import counted
from tracker.types import MAX_CAMERAS, Array, FrameSet, Size

USUAL_CAMERAS = 2

T = TypeVar("T")


@dataclass(frozen=True)
class Taught:
    """What a lesson has made of the table."""

    weights: bytes = field(repr=False)  # of the score
    finger_greys: tuple[float | None, ...]  # by camera: a usual fingertip's strength, if no calibration says


@dataclass(frozen=True, eq=False)
class Rig:
    """A new calibration or correction is a new rig. With no mounts, the pictures tile the surface."""

    config: Config
    mounts: Sequence[Mount] = ()
    corrections: ByCamera[int, Array] = field(default_factory=dict)  # of the cameras that have moved
    inputs: tuple[int, ...] = ()  # on which each camera's frames come in, if the cables are swapped
    taught: Taught | None = None

    def check(self, count: int) -> None:
        """Say why it cannot have this many cameras, if so."""
        if not 1 <= count <= MAX_CAMERAS:
            raise InputError(
                f"twintouch takes 1 to {MAX_CAMERAS} cameras, not {count}. Give a list, with one for each."
            )
        if self.mounts and count != len(self.mounts):
            raise InputError(
                f"The calibration is for {counted(len(self.mounts), 'camera')}, not {count}. "
                "Give one source for each camera, or calibrate again."
            )

    @property
    def in_other_light(self) -> list[int]:
        """The cameras to which fingers no longer look as they did in calibration."""
        return [n for n, each in enumerate(self.mounts) if each.light and not each.light.fits(self.config, n)]

    def correction(self, index: int) -> Array:
        return self.corrections.get(index, NO_CORRECTION)

    def realigned(self, index: int, correction: Array) -> Self:
        others = {each: old for each, old in self.corrections.items() if each != index}
        return replace(
            self, corrections=others if correction is NO_CORRECTION else others | {index: correction}
        )

    def rewired(self, sources: Sequence[int]) -> Self:
        """Give each camera the frames that this other one gets now."""
        inputs = tuple(self.by_camera(range(len(sources)))[each] for each in sources)
        return replace(self, inputs=() if list(inputs) == sorted(inputs) else inputs)

    def by_camera(self, by_input: Sequence[T]) -> Sequence[T]:
        return [by_input[each] for each in self.inputs] if len(by_input) == len(self.inputs) else by_input

    def routed(self, frame_set: FrameSet) -> FrameSet:
        """Return it in the order of the cameras."""
        if not self.inputs:
            return frame_set
        lists = ("frames", "times", "dropped", "faults")
        return frame_set._replace(**{name: self.by_camera(getattr(frame_set, name)) for name in lists})  # type: ignore[arg-type]

    def config_by_input(self) -> Config:
        """Return one in which each device has the settings of the camera that is on it."""
        cameras = list(self.config.camera)
        for camera, source in enumerate(self.inputs if len(cameras) == len(self.inputs) else ()):
            place = {"device": self.config.camera[source].device, "name": self.config.camera_name(camera)}
            cameras[source] = self.config.camera[camera].model_copy(update=place)
        return self.config.model_copy(update={"camera": cameras})

    def mapping(self, index: int) -> Mapping:
        """Return a calibrated camera's mapping, as it is now."""
        return self.mounts[index].mapping.corrected(self.correction(index))

    def expected_mappings(self) -> list[Mapping]:
        """Return each camera's, as far as it can be known before any frame."""
        if self.mounts:
            return [each.mapping for each in self.mounts]
        cameras = self.config.camera or [self.config.camera_at(index) for index in range(USUAL_CAMERAS)]
        return [
            tiled(self.config.surface, each, each.size, n, len(cameras)) for n, each in enumerate(cameras)
        ]

    def view(self, index: int, count: int, size: Size, reducible: bool = False) -> View:
        """Return one camera's, for frames of this size. `reducible` ones shrink in decoding."""
        settings = self.config.camera_at(index)
        return View(
            size, self._mount(index, count, size), self.config, settings, reducible, self.correction(index)
        )

    def _mount(self, index: int, count: int, size: Size) -> Mount:
        settings = self.config.camera_at(index)
        if not self.mounts:
            whole = full_size(size, settings.size, settings.shrink)
            return Mount(mapping=tiled(self.config.surface, settings, whole, index, count))
        whole = self.mounts[index].mapping.size
        if full_size(size, whole, settings.shrink) != whole:
            raise InputError(f'Camera "{self.config.camera_name(index)}" {misfit_text(size, whole)}')
        return self.mounts[index]
