"""The cameras over their surface."""

from collections.abc import Sequence

from tracker.config import Config
from tracker.errors import InputError
from tracker.geometry.correction import NO_CORRECTION
from tracker.geometry.mapping import Mapping, tiled
from tracker.geometry.mount import Mount
from tracker.geometry.view import View
from tracker.support.frames import full_size, misfit_text, size_text
from tracker.support.words import counted
from tracker.types import MAX_CAMERAS, Array, Size


class Rig:
    """Checks the cameras' frames against their mounts, and makes each one's view at its first frame."""

    def __init__(self, config: Config, mounts: Sequence[Mount] = ()) -> None:
        """With no mounts, the pictures tile the surface."""
        self.config, self.mounts, self.count = config, mounts, len(mounts)
        self.views: dict[int, View] = {}
        self.sizes: dict[int, Size] = {}  # as the cameras send them
        self.corrections: dict[int, Array] = {}  # of the cameras that have moved. It is replaced, not changed

    def expect(self, count: int) -> None:
        if not 1 <= count <= MAX_CAMERAS:
            raise InputError(
                f"twintouch takes 1 to {MAX_CAMERAS} cameras, not {count}. Give a list, with one for each."
            )
        if self.count in (0, count):
            self.count = count
        elif self.mounts:
            raise InputError(
                f"The calibration is for {counted(self.count, 'camera')}, not {count}. "
                "Give one source for each camera, or calibrate again."
            )
        else:
            raise InputError(
                f"It began with {counted(self.count, 'camera')}, and now has {count}. "
                "Pass None for a missing frame."
            )

    def admit(self, index: int, size: Size, reducible: bool = False) -> View:
        """Return the view of a camera that sends this size. `reducible` frames shrink in decoding."""
        if index not in self.views:
            self.views[index], self.sizes[index] = self.view_at(index, size, reducible), size
        elif size != self.sizes[index]:
            raise InputError(
                f'Camera "{self.config.camera_name(index)}" changed from {size_text(self.sizes[index])} '
                f"to {size_text(size)} pixels. All its frames must have one size."
            )
        return self.views[index]

    def forget(self, index: int) -> None:
        """Let this camera come with another size."""
        self.views.pop(index, None)
        self.sizes.pop(index, None)

    def realign(self, index: int, correction: Array) -> None:
        others = {each: old for each, old in self.corrections.items() if each != index}
        self.corrections = others if correction is NO_CORRECTION else others | {index: correction}
        self.views[index] = self.view_at(index, self.sizes[index], self.views[index].reducible)

    def mapping(self, index: int) -> Mapping:
        """Return a calibrated camera's mapping, as it is now."""
        return self.mounts[index].mapping.corrected(self.corrections.get(index, NO_CORRECTION))

    def view_at(self, index: int, size: Size, reducible: bool = False) -> View:
        """Return the view that this camera would have, with frames of this size."""
        settings, correction = self.config.camera_at(index), self.corrections.get(index, NO_CORRECTION)
        return View(size, self._mount(index, size), self.config, settings, reducible, correction)

    def _mount(self, index: int, size: Size) -> Mount:
        settings = self.config.camera_at(index)
        if not self.mounts:
            whole = full_size(size, settings.size, settings.shrink)
            return Mount(mapping=tiled(self.config.surface, settings, whole, index, self.count))
        whole = self.mounts[index].mapping.size
        if full_size(size, whole, settings.shrink) != whole:
            raise InputError(f'Camera "{self.config.camera_name(index)}" {misfit_text(size, whole)}')
        return self.mounts[index]
