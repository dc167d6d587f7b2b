"""The examples that the score learns from: each peak of a film, with its features and its labels."""

import numpy as np

from tracker.pipeline import Weights
from tracker.support.frames import nearest
from tracker.teaching.loss import LABEL, example_type
from tracker.types import Array
from training.films import Film, tracked
from training.labels import labelled

MOST_OTHERS = 600  # of a film's peaks that are no finger's end
MOST_PEAKS = 40  # of a picture. Those that are left out are the weakest that are no fingertip


def peaks_of(film: Film, weights: Weights) -> Array:
    """A camera that does not know its usual finger gives none."""
    tables, finger_mm = [np.zeros(0, example_type())], film.rig.config.detection.finger_mm
    for trace, truth in tracked(film, weights):
        for camera, (_, _, view) in trace.decoded.pictures.items():
            found, shown = trace.detections[camera].candidates, trace.detections[camera].features
            if shown is None or view.finger_grey is None or not len(found):
                continue
            table = np.zeros(len(found), example_type())
            table[list(LABEL.names or ())] = labelled(
                view.point_mm(found["peak_px"]), found["strength"], truth
            )
            table["log_ratio"] = np.log(found["strength"] / nearest(view.finger_grey, found["peak_px"]))
            table["features"] = shown["features"]
            table["lopsided_mm"], table["behind_mm"] = (
                shown["lopsided"] * finger_mm,
                found["behind"] * finger_mm,
            )
            tables.append(table[np.lexsort((-found["strength"], table["tip"] == 0))[:MOST_PEAKS]])
    table = np.concatenate(tables)
    draws = np.random.default_rng(0).random(len(table)) * np.count_nonzero(table["end"] == 0)
    return np.asarray(table[(table["end"] != 0) | (draws < MOST_OTHERS)])
