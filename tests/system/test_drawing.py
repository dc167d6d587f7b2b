"""The output ws, its example page and its script, in a browser."""

from support.commands import eventually, in_background
from support.sending import finger, free_port, sending_to, update

INK_AT = "paper.getContext('2d').getImageData({} * innerWidth, {} * innerHeight, 1, 1).data[3]"
LISTEN = """
window.heard = [];
for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel", "click"])
  addEventListener(type, (event) => heard.push(`${type} ${event.target.id} ${event.pointerType}`));
"""


def test_the_example_page_draws_what_send_test_sends(page):
    port = free_port()
    with in_background("send-test", "--output", f"ws:{port}") as test:
        test.logs("Waiting for a client")
        page.resize(940, 530)
        page.driver.get(f"http://localhost:{port}/")
        page.shows("state", "Draw on the table")
        assert test.process.wait(60) == 0

    page.shows("state", "No tracker")
    page.photograph("drawing")
    assert page.value(INK_AT.format(0.5, 0.5)) and not page.value(INK_AT.format(0.5, 0.02))


def test_a_tap_clicks_and_neither_a_drag_a_palm_nor_a_lost_tracker_does(page):
    with sending_to(f"ws:{(port := free_port())}") as outputs:
        page.driver.get(f"http://localhost:{port}/")
        page.shows("state", "Draw on the table")
        page.driver.execute_script(LISTEN + "wipe.style = 'left: 40%; right: 40%; top: 0; height: 100%'")
        for touch in (
            *(finger("down", 0.5), finger("up", 0.5)),
            *(finger("down", 0.5, 2), finger("up", 0.9, 2)),
            *(finger("down", 0.5, 3), finger("up", 0.5, 3, cancelled=True)),
            finger("down", 0.1, 4),
        ):
            outputs.send(update(touch))

    eventually(lambda: len(page.value("heard")) >= 10)
    on_button = ["pointerdown", "pointerup", "click", "pointerdown", "pointermove", "pointerup"]
    assert page.value("heard") == [
        *(f"{each} wipe touch" for each in (*on_button, "pointerdown", "pointercancel")),
        *(f"{each} paper touch" for each in ("pointerdown", "pointercancel")),
    ]
