"""twintouch.js beside Chromium's own touch input. Each gesture must leave a page the same both ways."""

# ruff: noqa: E501 (a page reads best on one line)

import functools
import itertools
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from browser import browsing
from firefox import browsing_firefox
from pages import BUTTON, CASES, FRAME, MAP, MIDDLE
from support.sending import free_port, sending_to
from touchscreen import Script, Touchscreen, beside, rest, serving, slide, tap

LIBRARIES = list(itertools.dropwhile(lambda name: name != "Leaflet pan", CASES))
ASIDE = '<div style="position: fixed; right: 0; width: 90px; height: 600px; overflow: auto" id="aside">{}</div>'.format(
    '<button style="width: 90px; height: 200px" onclick="window.clicks = (window.clicks || 0) + 1"></button>'
    * 9
)
OTHERS = {
    "rests": rest(1.2, (750, 560)),
    "taps and scrolls": tap(750, 560) + slide(((750, 560), (750, 300))) + tap(750, 560),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = shutil.copytree(Path(__file__).with_name("libraries"), tmp_path_factory.mktemp("site") / "root")
    subprocess.run(["npm", "install", "--no-audit", "--no-fund"], cwd=folder, check=True)
    with serving(folder) as address:
        yield folder, address


@pytest.fixture(scope="module")
def on_a_touchscreen(site):
    with browsing() as page:
        yield functools.cache(functools.partial(played, Touchscreen(page, *site)))


@pytest.fixture(scope="module", params=[browsing, browsing_firefox], ids=["Chromium", "Firefox"])
def script(request, site):
    with sending_to(f"ws:{(port := free_port())}") as outputs, request.param() as page:
        yield Script(outputs, port, page, *site)


def played(player, name, other=None):
    body, frames, expression = CASES[name]
    player.open(ASIDE + body if other else body)
    player.play(beside(other, frames) if other else frames)
    return player.outcome(expression)


@pytest.mark.parametrize("name", CASES)
def test_a_page_sees_what_a_touchscreen_would_show_it(on_a_touchscreen, script, name):
    with ThreadPoolExecutor() as threads:
        real, ours = threads.submit(on_a_touchscreen, name), played(script, name)

    assert ours == real.result()
    assert not script.page.errors()


@pytest.mark.parametrize("other", OTHERS)
@pytest.mark.parametrize("name", LIBRARIES)
def test_a_library_does_the_same_beside_another_visitor(on_a_touchscreen, script, name, other):
    assert played(script, name, OTHERS[other]) == on_a_touchscreen(name)
    assert script.outcome("[window.clicks, aside.scrollTop > 200]") == (
        [1, False] if other == "rests" else [2, True]
    )


def test_two_fingers_far_apart_on_one_map_are_a_pinch_and_a_visitor_on_a_wide_pad_still_clicks(script):
    script.open(MAP)
    script.play(slide(((230, 300), (110, 300)), ((470, 300), (590, 300))))
    assert script.outcome("map.getZoom()") == 4

    script.open('<div style="touch-action: none; height: 600px"><p class="box" id="it"></p></div>')
    script.play(beside(rest(0.4, (50, 300)), tap(400, 300)))
    assert [each.split()[1] for each in script.outcome("only(/click/)")] == ["it", "DIV"]


@pytest.mark.parametrize(
    "around",
    [
        '<div popover id="p" class="box" style="margin: 0">{}</div><script>p.showPopover()</script>',
        '<dialog id="d" class="box" style="margin: 0; transform: scale(1)">{}</dialog><script>d.showModal()</script>',
    ],
    ids=["popover", "dialog"],
)
def test_a_list_opens_above_what_holds_it(script, around):
    script.open(
        around.format('<select id="it" style="width: 300px; height: 60px"><option>a<option>b</select>')
    )
    script.play(tap(200, 140))
    x, y = script.outcome(
        "((box) => [box.x + 9, box.y + 9])(document.querySelector('[role=listbox]').lastChild.getBoundingClientRect())"
    )
    script.play(rest(0.4) + tap(x, y))

    assert 100 < x < 140 and 160 < y < 260 and script.outcome("it.value") == "b"


def test_a_resting_finger_does_not_click_what_another_visitor_opens_under_it(script):
    script.open(
        '<button style="width: 200px; height: 200px" onclick="d.showModal()"></button>'
        '<dialog id="d" style="margin: 0; left: 560px"><button style="width: 200px; height: 400px" onclick="d.close()">'
    )
    script.play(beside(rest(0.8, (700, 200)), tap(100, 100)))
    assert script.outcome("d.open")

    script.play(tap(700, 200))
    assert not script.outcome("d.open")


def test_a_slider_that_only_chromium_draws_upright(script):
    script.open(
        '<input type="range" id="it" step="10" style="appearance: slider-vertical; height: 400px; width: 40px">'
    )
    if not script.outcome('CSS.supports("appearance: slider-vertical")'):
        pytest.skip("This browser draws it level.")
    script.play(slide(((20, 200), (20, 88))))

    assert script.outcome("it.value") == "80"


def test_two_visitors_drag_two_maps_at_once(script):
    second = '<div id="b" style="position: absolute; left: 620px; width: 180px; height: 600px"></div>'
    script.open(MAP + second + '<script>const other = L.map("b", map.options).setView([0, 0], 3)</script>')
    script.play(beside(slide(((200, 300), (440, 300))), slide(((700, 100), (700, 420)))))

    assert script.outcome(
        "[map, other].map((it) => it.getCenter()).map((it) => [it.lng, it.lat].map(Math.round))"
    ) == [
        [pytest.approx(-28, abs=3), 0],
        [0, pytest.approx(38, abs=3)],
    ]


def test_a_list_opens_scrolls_and_takes_a_choice_as_text(script):
    options = "".join(f"<option value={n}>&lt;b>{n}" for n in range(40))
    script.open(f'<select id="it" style="width: 400px; height: 60px; font-size: 20px">{options}</select>')
    script.play(tap(200, 30) + slide(((200, 500), (200, 200))))
    row = script.outcome("document.elementFromPoint(200, 300).textContent")
    script.play(tap(200, 300))

    assert row.startswith("<b>") and int(row[3:]) > 8
    assert script.outcome("[it.value, only(/input|change/), document.querySelector('[role=listbox]')]") == [
        row[3:], ["input it", "change it"], None,
    ]  # fmt: skip


def test_a_finger_that_was_down_before_the_page_loaded_does_nothing(script):
    script.play(held := rest(0.1, MIDDLE))
    script.open(BUTTON)
    script.play(held + rest(0.1), before=held[-1])
    assert script.outcome("seen") == []

    script.play(tap(*MIDDLE))
    assert len(script.outcome("only(/click/)")) == 1


def test_a_frame_with_its_own_copy_is_touched_once(script):
    script.open(FRAME.format("").replace('srcdoc="', f'srcdoc="{script.script.replace(chr(34), "")}'))
    script.play(tap(*MIDDLE))

    assert len(script.outcome("only(/pointerdown/)")) == 1 and script.page.value(
        "frames[0].navigator.maxTouchPoints"
    )
