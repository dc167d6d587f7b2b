"""Other people's recordings of real hands."""

import itertools
import subprocess
import sys

import cv2
import pytest

from tracker.config import Config, Surface
from tracker.data.decisions import Phase
from tracker.detect.binarize.native import NativeBackend
from tracker.geometry.rig import Rig
from tracker.pipeline import Pipeline
from tracker.preview.outlines import outlines_of
from tracker.types import FrameSet
from training.accuracy.clips import read_labels
from training.accuracy.strokes import Labels, counts_of

STRAY_EVENTS = 8  # from `python -m training strokes`. Commit a figure that is better


@pytest.mark.parametrize(
    "clip", ["ftir-five-fingers.avi", "ftir-hovering.avi", "rear-di.m4v", "rear-di-faint.avi"]
)
def test_real_fingertips_are_found(shared, clip):
    words = ["--command", f"{sys.executable} -m tracker", "--clip", clip]
    done = subprocess.run(
        [sys.executable, shared / "acceptance/footage.py", *words], capture_output=True, text=True
    )

    assert done.returncode == 0, done.stdout + done.stderr


def test_stray_events_in_real_strokes_are_no_more_than_committed(shared):
    clips = read_labels(shared / "footage/strokes.json", Labels)
    counts = [counts_of(shared / "footage" / name, each) for name, each in clips.items()]

    assert len(counts) >= 10 and sum(each.stray for each in counts) <= STRAY_EVENTS


def test_every_outline_agrees_with_the_touches_that_were_sent(shared):
    pipeline = Pipeline(Rig(Config(surface=Surface(width_mm=1200, height_mm=900))), NativeBackend())
    video, reasons = cv2.VideoCapture(str(shared / "footage/rear-di-sliding.avi")), set()
    for n, (_, frame) in enumerate(itertools.takewhile(lambda read: read[0], iter(video.read, None))):
        trace = pipeline.process(FrameSet([frame], [n / 60]))
        outlines = outlines_of(trace.verdicts[0], trace.decoded.pictures[0].view)
        sent = [each.id for each in trace.touches if each.state != "up"]

        assert sorted(each.id for each in outlines if each.id) == sorted(sent)
        assert all((each.decision.phase is Phase.DOWN) == bool(each.id) for each in outlines)
        reasons |= {each.label for each in outlines}

    assert len(reasons) > 5
