"""Sub-pixel centres of the lit patches, one for each fingertip."""

from typing import NamedTuple

import numpy as np

from tracker.detect.binarize.contract import Patches
from tracker.detect.binarize.layout import Layout
from tracker.detect.contours.neighbours import NeighbourRemover
from tracker.types import Array

SKIRT = 0.4  # of a peak's height: the response below this has no say in its centre
DIP = 0.7  # two peaks are two fingers if the response between them falls to this share of the lower
RIVAL = 0.3  # a neighbour weaker than this share does not move a peak
CLOSE_REACHES = 2.4  # nor does one that is farther off
MOST_PUSH = 1 / 6  # of the reach


class Peak(NamedTuple):
    """A local maximum of the response, and its sub-pixel centre."""

    patch: int
    x: int
    y: int
    centre_px: complex
    response: int


class CentreFinder:
    """Takes the centroid of each patch's response."""

    def __init__(self, layout: Layout) -> None:
        self._layout, reach = layout, layout.reach
        y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)
        disc = x * x + y * y <= reach * reach
        self._middle = len(x) // 2
        top = (x == 0) & (y == 0)
        # For a patch that is cut off at its skirt: its mass above that, two moments, and its top.
        self._moments = np.stack([disc - SKIRT * disc.sum() * top, x * disc, y * disc, top], axis=1)
        self._corner = layout.left - layout.margin, layout.top - layout.margin
        self._remover = NeighbourRemover(layout)

    def find(self, patches: Patches) -> list[Peak]:
        if not patches.peaks:
            return []
        stride, (left, upper), peaks = self._layout.stride, self._corner, []
        for patch, (mass, along_x, along_y, top) in enumerate(self._sums(patches.response)):
            x, y = patches.peaks[patch] % stride + left, patches.peaks[patch] // stride + upper
            peaks.append(Peak(patch, x, y, complex(x + along_x / mass, y + along_y / mass), int(top)))
        return self._one_for_each_finger(peaks, patches)

    def _sums(self, responses: Array) -> list[list[float]]:
        sums: list[list[float]] = (
            np.maximum(responses, SKIRT * responses[:, self._middle, None]).dot(self._moments).tolist()
        )
        return sums

    def _one_for_each_finger(self, peaks: list[Peak], patches: Patches) -> list[Peak]:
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
                if patches.response[low.patch, self._middle + between] > DIP * low.response:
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
                peaks[peak.patch] = self._drawn_back(peaks[peak.patch], other, patches)
        return [peak for peak in peaks if peak.patch not in spare]

    def _drawn_back(self, peak: Peak, other: Peak, patches: Patches) -> Peak:
        reach, apart = self._layout.reach, other.centre_px - peak.centre_px
        if not 1 < abs(apart) < CLOSE_REACHES * reach:
            return peak
        corners = (complex(each.x, each.y) - self._layout.radius * (1 + 1j) for each in (peak, other))
        pair = patches.difference[peak.patch], patches.difference[other.patch]
        response = self._remover.response(*pair, *(other.centre_px - corner for corner in corners))
        ((mass, along_x, along_y, top),) = self._sums(response[None])
        if top <= 0:
            return peak
        alone = complex(peak.x, peak.y) + complex(along_x, along_y) / mass
        share = min(max(((alone - peak.centre_px) / apart).real, 0), MOST_PUSH * reach / abs(apart))
        return peak._replace(centre_px=peak.centre_px + share * apart)
