"""twintouch.js connects in whatever order things start, and says why when it cannot."""

import re
import time

import pytest
from browser import browsing
from firefox import browsing_firefox
from support.commands import eventually, twintouch
from support.sending import free_port, sending_to, update
from touchscreen import serving

from tracker.types import Blob, TaggedObject, Things


@pytest.fixture
def site(tmp_path, root):
    """The two tags of the manual, as `served.html` and `copy.html`."""
    port, tags = (
        free_port(),
        re.findall(r"```html\n(.*?)```", (root / "docs/web-pages.md").read_text(), re.DOTALL),
    )
    for name, tag in zip(("served", "copy"), tags, strict=True):
        (tmp_path / f"{name}.html").write_text("<!doctype html>" + tag.replace("8765", str(port)))
    (tmp_path / "twintouch.js").write_text(twintouch("script").stdout)
    with serving(tmp_path) as address:
        yield address, f"ws:{port}"


def is_connected(page, outputs):
    outputs.send(update())
    return outputs.all[0].clients and page.value("window.twintouch?.connected")


@pytest.mark.parametrize("browser", [browsing, browsing_firefox], ids=["Chromium", "Firefox"])
@pytest.mark.parametrize("name", ["served", "copy"])
def test_a_page_that_loads_before_the_tracker_connects(site, browser, name):
    with browser() as page:
        page.get(f"{site[0]}/{name}.html")
        time.sleep(3)
        with sending_to(site[1]) as outputs:
            eventually(lambda: is_connected(page, outputs), 8)


def test_late_code_gets_the_present_state_and_a_hung_tracker_is_reported(site, page):
    things = Things([TaggedObject(1, 7, "move", 0.5, 0.5, 10)], [Blob(1, "move", 0.2, 0.2, 80, 50, 0)])
    state = "[twintouch.connected, twintouch.objects[0]?.marker, twintouch.blobs[0]?.major_mm]"

    def speaks():
        outputs.send(update()._replace(things=things))
        return page.value(state) == [True, 7, 80]

    with sending_to(site[1]) as outputs:
        page.get(f"{site[0]}/copy.html")
        eventually(speaks)
        eventually(lambda: page.value(state) == [False, None, None])
        assert "silent" in page.value("twintouch.problem")
        eventually(speaks)


def test_a_page_from_the_internet_is_told_why_and_the_flag_lets_it_in(site):
    address, port = f"http://kiosk.example:{site[0].rpartition(':')[2]}", site[0].rpartition(":")[2]
    public = (
        "host-resolver-rules=MAP kiosk.example 127.0.0.1",
        f"ip-address-space-overrides=127.0.0.1:{port}=public",
        f"unsafely-treat-insecure-origin-as-secure={address}",
        "no-proxy-server",
    )
    allowed = "disable-features=LocalNetworkAccessChecks"

    with sending_to(site[1], origins=[address]) as outputs:
        with browsing(*public, "deny-permission-prompts") as page:
            page.get(f"{address}/copy.html")
            eventually(lambda: "LocalNetworkAccessAllowedForUrls" in page.value("twintouch.problem"))
            assert "from the internet" in outputs.all[0].why_unheard
        with browsing(*public, allowed) as page:
            page.get(f"{address}/served.html")
            eventually(lambda: is_connected(page, outputs))

    with sending_to(site[1]) as outputs, browsing(*public, allowed) as page:
        page.get(f"{address}/copy.html")
        eventually(lambda: f'List "{address}"' in page.value("twintouch.problem"))
        assert address in outputs.all[0].why_unheard
