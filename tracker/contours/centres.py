"""Sub-pixel centres of the lit patches, one for each fingertip."""

from typing import NamedTuple

import numpy as np

from tracker.binarize.contract import Lit
from tracker.binarize.layout import Layout

SKIRT = 0.4  # of a peak's height: the response below this has no say in its centre
DIP = 0.7  # two peaks are two fingers if the response between them falls to this share of the lower
RIVAL = 0.3  # a neighbour weaker than this share does not move a peak


class Peak(NamedTuple):
    patch: int
    x: int
    y: int
    centre_px: complex
    response: int


class CentreFinder:
    def __init__(self, layout: Layout) -> None:
        self._layout, reach = layout, layout.reach
        y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)
        disc = x * x + y * y <= reach * reach
        self._moments = (np.stack([np.ones_like(x), x, y], axis=1) * disc[:, None]).astype(np.float32)
        self._middle = len(x) // 2
        side = np.arange(-layout.radius, layout.radius + 1)
        self._wide_px = (side + 1j * side[:, None]).ravel()

    def find(self, lit: Lit) -> list[Peak]:
        if not lit.peaks:
            return []
        stride, margin = self._layout.stride, self._layout.margin
        response = lit.response.astype(np.float32)
        tops = response[:, self._middle, None]
        sums = np.maximum(response - SKIRT * tops, 0) @ self._moments
        peaks = []
        rows = zip(lit.peaks, sums.tolist(), lit.response[:, self._middle].tolist(), strict=True)
        for patch, (offset, (mass, along_x, along_y), top) in enumerate(rows):
            x, y = offset % stride - margin, offset // stride - margin
            peaks.append(Peak(patch, x, y, complex(x + along_x / mass, y + along_y / mass), top))
        return self._one_for_each_finger(peaks, lit)

    def _one_for_each_finger(self, peaks: list[Peak], lit: Lit) -> list[Peak]:
        """A broad thumb has several peaks with no dip between; fingers that touch have the dip."""
        radius, reach = self._layout.radius, self._layout.reach
        twins, neighbours = [], []
        for index, first in enumerate(peaks):
            for second in peaks[index + 1 :]:
                if second.y - first.y > radius:
                    break
                if abs(second.x - first.x) > radius:
                    continue
                low, high = (first, second) if first.response < second.response else (second, first)
                between = round((high.y - low.y) / 2) * (2 * reach + 1) + round((high.x - low.x) / 2)
                if lit.response[low.patch, self._middle + between] > DIP * low.response:
                    twins.append((low, high))
                elif low.response > RIVAL * high.response:
                    neighbours += [(low, high), (high, low)]
        spare = {low.patch for low, _ in twins}
        for low, high in twins:
            share = low.response**4 / (low.response**4 + high.response**4)
            peaks[high.patch] = high._replace(
                centre_px=high.centre_px + share * (low.centre_px - high.centre_px)
            )
        for peak, other in neighbours:
            if other.patch not in spare:
                peaks[peak.patch] = self._drawn_back(peaks[peak.patch], other, lit)
        return [peak for peak in peaks if peak.patch not in spare]

    def _drawn_back(self, peak: Peak, other: Peak, lit: Lit) -> Peak:
        """A close neighbour pushes the response away and pulls the light towards itself: take the middle."""
        reach, apart_px = self._layout.reach, abs(other.centre_px - peak.centre_px)
        closeness = min(2 * (2.2 - apart_px / reach), 1)
        if closeness <= 0 or apart_px < 1:
            return peak
        towards = (other.centre_px - peak.centre_px) / apart_px
        offsets = (self._wide_px + (complex(peak.x, peak.y) - peak.centre_px)) / towards
        light = lit.difference[peak.patch]
        level = (int(light[len(light) // 2]) + np.median(light)) / 2
        own = np.clip(apart_px / 2 + 0.5 - offsets.real, 0, 1) * (abs(offsets) < 1.3 * reach)
        weights = np.maximum(light - level, 0) * own
        shift_px = float(weights @ offsets.real / (weights.sum() + 1))
        return peak._replace(centre_px=peak.centre_px + towards * closeness * shift_px / 2)
