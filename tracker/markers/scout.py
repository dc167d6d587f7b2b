"""Having the whole surface searched ten times a second, off the fingers' path.

A search's findings count from a set time after its pictures, so the same frames give the same objects.
"""

import functools
import logging
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from tracker.config import Markers
from tracker.data.pictures import Picture
from tracker.markers.codes import Reading, reader_for
from tracker.markers.patches import Rectifiers
from tracker.markers.prints import Print
from tracker.markers.search import Search
from tracker.markers.template import Template

log = logging.getLogger(__name__)

PERIOD_S, ALLOWED_S = (
    0.095,
    0.06,
)  # between searches, and for each. That is four times what one takes on a Xeon
SIZED = 0.1  # by this share, blur can change the size that a tag seems to have


class Scout:
    """Its thread ends once it is dropped."""

    def __init__(self, settings: Markers, is_calibrated: bool) -> None:
        self._settings, self._search = settings, Search(settings, is_calibrated)
        self._thread, self._due = ThreadPoolExecutor(1, "tags"), defaultdict[int, float](lambda: -math.inf)
        self._pending: tuple[float, Future[list[tuple[float, Reading]]]] | None = None
        self._has_warned = False

    def send_out(
        self, pictures: Mapping[int, Picture], rectifiers: Rectifiers, prints: Sequence[Print], now: float
    ) -> None:
        """Begin a search, if one is due. It leaves out the prints that are well followed."""
        if self._pending or all(now < self._due[each] for each in pictures):
            return
        self._due.update(dict.fromkeys(pictures, now + PERIOD_S))
        copies = {camera: each._replace(grey=each.grey.copy()) for camera, each in pictures.items()}
        known = [(each.pose, each.size_mm) for each in prints if not each.doubted]
        self._pending = (
            now + ALLOWED_S,
            self._thread.submit(self._search.run, copies, Rectifiers(rectifiers), known),
        )

    def findings(self, now: float) -> list[Print]:
        if not self._pending or now < self._pending[0]:
            return []
        (_, outcome), self._pending = self._pending, None
        return [self._print(*each) for each in outcome.result()]

    def _print(self, t: float, reading: Reading) -> Print:
        (marker, is_mirrored, pose, size_mm, rim), usual_mm = reading, self._settings.size_mm
        if abs(size_mm / usual_mm - 1) < SIZED:
            size_mm = usual_mm
        elif not self._has_warned:
            self._has_warned = True
            log.warning(
                "Tag %d measures %.0f mm, and markers.size_mm is %g. It is followed all the same.",
                marker,
                size_mm,
                usual_mm,
            )
        return Print(
            marker,
            size_mm,
            _template(self._settings.family, marker, is_mirrored, round(4 * rim) / 4),
            pose,
            t,
        )


@functools.lru_cache(256)
def _template(family: str, marker: int, is_mirrored: bool, rim: float) -> Template:
    return Template.of(reader_for(family).family.pattern(marker)[:, :: -1 if is_mirrored else 1], rim)
