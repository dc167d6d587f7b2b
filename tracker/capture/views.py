"""Each camera's view, made at its first frame, which also fixes its size."""

from collections.abc import Iterable

from tracker.errors import InputError
from tracker.geometry.rig import Rig
from tracker.geometry.view import View
from tracker.support.frames import size_text
from tracker.support.words import counted
from tracker.types import Size


class Views:
    """Those of the rig that it was given last."""

    def __init__(self, rig: Rig) -> None:
        self.rig, self.count = rig, 0
        self.known: dict[int, View] = {}
        self._sizes: dict[int, Size] = {}  # as the cameras send them

    def use(self, rig: Rig, count: int) -> None:
        if count != self.count or not count:
            rig.check(count)
            if self.count:
                raise InputError(
                    f"It began with {counted(self.count, 'camera')}, and now has {count}. "
                    "Pass None for a missing frame."
                )
            self.count = count
        if rig is not self.rig:
            before, self.rig = self.rig, rig
            for index, view in self.known.items():
                if rig.correction(index) is not before.correction(index):
                    self.known[index] = rig.view(index, count, self._sizes[index], view.reducible)

    def admit(self, index: int, size: Size, reducible: bool = False) -> View:
        """Return the view of a camera that sends this size."""
        if index not in self.known:
            self.known[index], self._sizes[index] = self.rig.view(index, self.count, size, reducible), size
        elif size != self._sizes[index]:
            raise InputError(
                f'Camera "{self.rig.config.camera_name(index)}" changed from {size_text(self._sizes[index])} '
                f"to {size_text(size)} pixels. All its frames must have one size."
            )
        return self.known[index]

    def forget(self, cameras: Iterable[int]) -> None:
        """Let these come with another size, or other settings."""
        for index in cameras:
            self.known.pop(index, None)
