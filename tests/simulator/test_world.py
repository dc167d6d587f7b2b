"""The one simulated world, and its scripted front."""

import numpy as np
import pytest
from support.tables import small_table

from tracker.simulator.faults import Bands, HotPixels, Knock
from tracker.simulator.room import Ramp, Reflections
from tracker.testing import Simulator


def crowded(**options):
    table = small_table(fps=10, **options)
    table.press((-40, -40)).slide((500, 300), 900).lift()
    table.palm((235, 130), t=0.7).hold(0.3).slide((300, 260)).lift()
    table.hover((400, 20), t=0.9).slide((100, 200), 900).lift()
    table.press((60, 200), t=0.5).hold(2).lift()
    room = table.world.room
    room.reflections = Reflections(80 * (np.hypot(*room.canvas.turned(90 + 60j, 1)) < 9), ripple=0.3)
    return table


@pytest.mark.parametrize("options", [{}, {"diffuse": True, "polarity": "dark"}, {"cameras": 3}], ids=str)
def test_drawing_only_what_changed_gives_the_whole_picture(options):
    in_parts, whole = crowded(**options), crowded(**options)
    whole.world._in_parts = False

    for (ours, _), (theirs, _) in zip(in_parts.shots(), whole.shots(), strict=True):
        assert abs(np.array(ours, int) - theirs).max() <= 1


@pytest.mark.parametrize("diffuse", [False, True])
def test_a_frame_does_not_depend_on_those_before_it(diffuse):
    table = small_table(noise_grey=0, diffuse=diffuse)
    table.press((100, 100)).hold(0.2).slide((400, 200)).lift()
    first = [table.frames(t) for t in (0, 0.6, 0.65, 1.5)]

    assert np.array_equal([table.frames(t) for t in (1.5, 0.65, 0.6, 0)], first[::-1])


@pytest.mark.parametrize("at", [(30, 30), (470, 265), (900, 500)])
def test_a_fingertip_is_where_the_lens_puts_it(at):
    table = Simulator(cameras=1, noise_grey=0)
    table.press(at).hold(1)
    light = table.frames(0.6)[0].astype(float) - table.frames(0)[0]
    y, x = np.indices(light.shape)

    centre_px = np.average(x + 1j * y, weights=light)

    assert abs(centre_px - table._cameras[0].to_px(np.array(complex(*at)))) < 0.1


def test_the_noise_is_as_asked():
    table = small_table(noise_grey=3)

    assert np.std(table.frames(0)[0].astype(float) - table.frames(0)[0]) == pytest.approx(
        3 * 2**0.5, rel=0.03
    )


def test_a_scripted_table_takes_the_stray_light_and_the_faults_of_any_rig():
    table = small_table(noise_grey=0, cameras=3)
    (first, second, third), before = table.world.sensors, np.array(table.frames(0), int)
    first.knock = Knock(1, 2, stays=True, shakes=False)
    second.bands = Bands(20, 3, 100, 1)
    third.hot_pixels = [HotPixels(5, 7, 1, period_s=1)]
    after = np.array(table.frames(1.9), int)
    table.world.room.lamp = Ramp(2, 1, 35)

    assert np.array_equal(after[0, :, 2:], before[0, :, :-2])
    assert np.ptp(after[1] - before[1]) == 20
    assert np.argwhere(after[2] != before[2]).tolist() == [[5, 7]]
    assert table.frames(3)[2].mean() == pytest.approx(2 * before[2].mean(), rel=0.01)
