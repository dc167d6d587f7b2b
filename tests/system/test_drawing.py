"""The output ws, its example page and its script, in a browser."""

from support.commands import eventually, in_background
from support.sending import finger, free_port, sending_to, update

from tracker.types import TaggedObject, Things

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


def test_a_lost_tracker_cancels_the_fingers(page):
    with sending_to(f"ws:{(port := free_port())}") as outputs:
        page.driver.get(f"http://localhost:{port}/")
        page.shows("state", "Draw on the table")
        page.driver.execute_script(LISTEN)
        outputs.send(update())
        outputs.send(update(finger("down", 0.1)))

    eventually(lambda: page.value("heard") == ["pointerdown paper touch", "pointercancel paper touch"])


def test_an_object_is_told_when_it_changes_and_is_cancelled_with_the_tracker(page):
    with sending_to(f"ws:{(port := free_port())}") as outputs:
        page.driver.get(f"http://localhost:{port}/")
        page.shows("state", "Draw on the table")
        page.driver.execute_script(
            "window.heard = []; addEventListener('twintouchobject', ({ target, detail }) =>"
            " heard.push([target.id, detail.marker, detail.state, detail.angle, detail.cancelled]))"
        )
        for state, angle in ("down", 10), ("move", 10), ("move", 20):
            outputs.send(update()._replace(things=Things([TaggedObject(1, 7, state, 0.5, 0.5, angle)])))
        eventually(lambda: len(page.value("heard")) == 2)

    expected = [["paper", 7, *each] for each in (("down", 10, False), ("move", 20, False), ("up", 20, True))]
    eventually(lambda: page.value("heard") == expected)
