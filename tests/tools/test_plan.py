import json

import cv2
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis.strategies import booleans, floats, sampled_from
from support.commands import twintouch

from tracker.config import load_config
from tracker.tools.plan.config import layout_of
from tracker.tools.plan.layout import Needs, best_layout

TABLE = "--width-mm", 940, "--height-mm", 530


@settings(max_examples=25)
@given(
    floats(300, 2000),
    floats(200, 1200),
    floats(200, 1000),
    sampled_from([(640, 480), (1280, 720), (1280, 800)]),
    floats(50, 170),
    booleans(),
)
def test_every_place_is_seen_with_the_pixels_that_are_promised(
    width_mm, height_mm, depth_mm, size, degrees, diagonal
):
    layout = best_layout(Needs(complex(width_mm, height_mm), depth_mm, size, degrees, diagonal, 2.75))
    assume(layout)
    places_mm = np.linspace(0, width_mm, 41) + 1j * np.linspace(0, height_mm, 41)[:, None]

    finest_mm = np.full(places_mm.shape, np.inf)
    for lens in layout.lenses():
        pixels = lens.to_px(places_mm)
        steps = [abs(lens.to_px(places_mm + way) - pixels) for way in np.exp(1j * np.arange(8) * np.pi / 8)]
        seen = (pixels.real >= 0) & (pixels.real < size[0]) & (pixels.imag >= 0) & (pixels.imag < size[1])
        finest_mm = np.minimum(finest_mm, np.where(seen, 1 / np.min(steps, axis=0), np.inf))

    assert finest_mm.max() <= layout.pixel_mm[1] <= 2.75 and layout.distance_mm <= depth_mm
    assert all(each is None or each > 99.9 for each in layout.overlap_mm)


def test_a_lens_of_90_degrees_sees_twice_its_distance():
    layout = best_layout(Needs(959 + 400j, 500, (1280, 960), 90, False, 2.75))

    assert (layout.cameras, layout.distance_mm, layout.view_mm.real) == (1, 500, pytest.approx(1000))


def test_a_shallow_box_needs_more_cameras_and_the_simulator_agrees(tmp_path):
    words = "--depth-mm", 300, "--lens-degrees", 90, "--size", "320x240", "--out", tmp_path / "plan.png"

    plan = json.loads(twintouch("plan", *TABLE, *words, "--rehearse", "--json").stdout)

    assert plan["cameras"] == len(plan["places_mm"]) == 6 and cv2.imread(str(tmp_path / "plan.png")).any()
    assert plan["rehearsal"]["touches"] == plan["rehearsal"]["presses"] and plan["rehearsal"]["p99_mm"] < 2


@pytest.mark.parametrize(
    ("words", "remedy"),
    [(("--depth-mm", 100), "wider lens"), (("--depth-mm", 500, "--tag-mm", 10), "too few pixels")],
)
def test_what_cannot_work_gets_its_remedy(words, remedy):
    assert remedy in twintouch("plan", *TABLE, "--lens-degrees", 90, *words, status=2).stderr


def test_a_plan_for_pucks_is_rehearsed_with_them_and_its_config_runs_in_the_demo(tmp_path):
    config, table = tmp_path / "table.toml", ("--width-mm", 500, "--height-mm", 300, "--depth-mm", 300)
    words = *table, "--lens-degrees", 90, "--size", "320x240", "--tag-mm", 45, "--config", config

    plan = json.loads(twintouch("plan", *words, "--rehearse", "--json").stdout)

    rehearsal, written = plan["rehearsal"], load_config(config)
    assert rehearsal["objects"] == rehearsal["pucks"] == 2 and rehearsal["touches"] == rehearsal["presses"]
    assert "{}x{}".format(*written.calibration.grid) == plan["grid"] and written.markers.size_mm == 45
    assert [round(each.real) for each in layout_of(written).places_mm] == [x for x, _ in plan["places_mm"]]
    assert "2 put down" in twintouch("demo", "--config", config, "--output", "jsonl:-").stderr


def test_a_plan_never_replaces_a_config(tmp_path):
    (config := tmp_path / "table.toml").write_text("[surface]\n")

    twintouch("plan", *TABLE, "--depth-mm", 500, "--lens-degrees", 90, "--config", config, status=2)

    assert config.read_text() == "[surface]\n"
