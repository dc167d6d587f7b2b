"""Which of a camera's blobs continues which track."""

from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from tracker.touches.track import Track
from tracker.types import Blob, Flaw, Sight

FADED = 0.5  # a blob below this share of its best may be the rim of a palm by now
FUSED_MM = (8, 16)  # fingers this far apart may show as one blob; nearer, it is one finger
ECHO_MM = 25  # how far a camera may misplace a finger where it is least trusted


def match(tracks: list[Track], expected_mm: list[complex], sight: Sight) -> dict[int, int]:
    """Return the index of a blob for the index of each track that has one."""
    centres_mm, gains = list(enumerate(blob.centre_mm for blob in sight.blobs)), {}
    for row, (track, expected) in enumerate(zip(tracks, expected_mm, strict=True)):
        gate_mm = track.gate_mm(sight.t)
        for column, centre in centres_mm:
            if (distance_mm := abs(centre - expected)) < gate_mm:
                gains[row, column] = 1 - (distance_mm / gate_mm) ** 2
    pairs = dict(gains.keys())
    if len(set(pairs.values())) < len(gains):  # some are contested
        table = np.zeros((len(tracks), len(centres_mm)))
        table[*zip(*gains, strict=True)] = list(gains.values())
        best = np.transpose(linear_sum_assignment(table, maximize=True)).tolist()
        pairs = {row: column for row, column in best if (row, column) in gains}
    return {row: column for row, column in pairs.items() if _fits(tracks[row], sight, column)}


def _fits(track: Track, sight: Sight, index: int) -> bool:
    blob = sight.blobs[index]
    if sight.camera not in track.last_seen:
        return blob.flaw() in (None, Flaw.UNSETTLED)
    doubtful = blob.weak or blob.strength < FADED * track.strongest[sight.camera].strength
    return not doubtful or blob.flaw() not in (Flaw.BROAD, Flaw.HOLE)


def is_echo(blob: Blob, sight: Sight, track: Track) -> bool:
    """Whether a spare blob is this track's finger again."""
    distance_mm = abs(track.predict(sight.t) - blob.centre_mm)
    if sight.camera in track.seen:  # a tip that spreads has a ring of weak peaks
        weak = blob.strength < FADED * track.strongest[sight.camera].strength
        return distance_mm < FUSED_MM[weak]
    return distance_mm < ECHO_MM and any(
        4 * min(other.trust, blob.trust) < max(other.trust, blob.trust) for other, _ in track.seen.values()
    )


def share_fused(tracks: list[Track], expected_mm: list[complex], blobs: dict[int, Blob], camera: int) -> None:
    """Where one blob stands midway between two tracks, give each its part of it.

    If one of the two had lifted, the blob would stand where the other is expected.
    """
    for index, track in enumerate(tracks):
        if index in blobs or camera not in track.seen:
            continue
        for other, blob in list(blobs.items()):
            half = (expected_mm[index] - expected_mm[other]) / 2
            off_middle = abs(blob.centre_mm - expected_mm[other] - half)
            if FUSED_MM[0] < 2 * abs(half) < FUSED_MM[1] and off_middle < abs(half) / 2:
                blobs[index] = replace(blob, centre_mm=blob.centre_mm + half, trust=blob.trust / 100)
                blobs[other] = replace(blob, centre_mm=blob.centre_mm - half, trust=blob.trust / 100)
                break
