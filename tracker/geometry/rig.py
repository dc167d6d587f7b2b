"""The cameras over their surface."""

from collections.abc import Sequence

from tracker.config import Config
from tracker.errors import InputError
from tracker.geometry.mapping import tiled
from tracker.geometry.mount import Mount
from tracker.geometry.view import View
from tracker.support.frames import full_size, misfit_text, size_text
from tracker.types import MAX_CAMERAS, Size


class Rig:
    """Checks the cameras' frames against their mounts, and makes each one's view at its first frame."""

    def __init__(self, config: Config, mounts: Sequence[Mount] = ()) -> None:
        """With no mounts, the pictures tile the surface."""
        self.config, self.mounts, self.count = config, mounts, len(mounts)
        self.views: dict[int, View] = {}
        self.sizes: dict[int, Size] = {}  # as the cameras send them

    def expect(self, count: int) -> None:
        if not 1 <= count <= MAX_CAMERAS:
            raise InputError(
                f"twintouch takes 1 to {MAX_CAMERAS} cameras, not {count}. Give a list, with one for each."
            )
        if self.count in (0, count):
            self.count = count
        elif self.mounts:
            raise InputError(
                f"The calibration is for {self.count} camera(s), and there are {count}. "
                "Give one source for each camera, or calibrate again."
            )
        else:
            raise InputError(
                f"There were {self.count} camera(s), and now {count}. Pass None for a missing frame."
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

    def view_at(self, index: int, size: Size, reducible: bool = False) -> View:
        """Return the view that this camera would have, with frames of this size."""
        return View(size, self._mount(index, size), self.config, self.config.camera_at(index), reducible)

    def _mount(self, index: int, size: Size) -> Mount:
        settings = self.config.camera_at(index)
        if not self.mounts:
            whole = full_size(size, settings.size, settings.shrink)
            return Mount(mapping=tiled(self.config.surface, settings, whole, index, self.count))
        whole = self.mounts[index].mapping.size
        if full_size(size, whole, settings.shrink) != whole:
            raise InputError(f'Camera "{self.config.camera_name(index)}" {misfit_text(size, whole)}')
        return self.mounts[index]
