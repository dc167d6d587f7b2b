"""The page's server. The system tests put a browser in front of it."""

import asyncio
import contextlib
import http.client
import re
import socket
from unittest.mock import Mock

import aiohttp
import pytest
from aiohttp.test_utils import make_mocked_request
from support.commands import twintouch
from support.kiosk import LEFT

from tracker.web.access import Access


@pytest.fixture
def page(kiosk):
    with kiosk.start("run", "--web", "0") as daemon:
        daemon.logs("The page is at")
        yield re.search(r"http://(127\.0\.0\.1:\d+)/\n", daemon.log)[1]


def status_of(page, path="/", **headers):
    with contextlib.closing(http.client.HTTPConnection(page)) as line:
        line.request("GET", path, headers=headers)
        return line.getresponse().status


def converse(page, talk):
    async def run():
        async with aiohttp.ClientSession() as session:
            await talk(lambda: session.ws_connect(f"http://{page}/socket"))

    asyncio.run(run())


def test_only_the_pages_own_requests_are_served(page, film):
    assert status_of(page) == status_of(page, "/main.js", Origin=f"http://{page}") == 200
    assert status_of(page, Host="elsewhere.example") == 403
    assert status_of(page, "/socket", Origin="http://elsewhere.example") == 403
    assert status_of(page, "/../server.py") == 404
    assert "Choose another address" in twintouch("replay", *film.words, "--web", page, status=2).stderr


def test_off_loopback_the_token_is_needed():
    access = Access("0.0.0.0:8080")
    link = access.link.split("8080")[1]

    line = Mock(get_extra_info=lambda name, default=None: ("127.0.0.1", 1) if name == "peername" else default)

    def check(path, host):
        access.check(make_mocked_request("GET", path, {"Host": f"{host}:8080"}, transport=line))

    check(link, socket.gethostname())
    for path, host in (("/", socket.gethostname()), ("/?token=é", "localhost"), (link, "elsewhere.example")):
        with pytest.raises(aiohttp.web.HTTPForbidden):
            check(path, host)


def test_requests_and_viewers_are_bounded(page):
    async def talk(connect):
        viewers = [await connect() for _ in range(8)]
        with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
            await connect()
        for wrong in ("{", '{"ask": "reboot"}', '{"ask": "calibrate", "rows": 9999}'):
            await viewers[0].send_str(wrong)
            assert (await viewers[0].receive_json())["error"]
        await viewers[0].send_str(" " * 5000)
        assert (await viewers[0].receive()).type != aiohttp.WSMsgType.TEXT

    converse(page, talk)


def test_a_viewer_that_never_reads_delays_no_touch_and_another_can_steer(kiosk, page):
    async def talk(connect):
        deaf, other = await connect(), await connect()
        for _ in range(300):
            await deaf.send_json({"ask": "cameras"})
        kiosk.settle()
        kiosk.touch(LEFT)
        kiosk.board_has(LEFT)

        async def ask(**question):
            await other.send_json(question)
            return await other.receive_json()

        left, right = (await ask(ask="cameras", layer="mask"))["cameras"]
        assert ([spot["label"] for spot in left["spots"]], right["spots"]) == ([None], [])
        assert (await ask(ask="calibrate"))["calibration"]["phase"] == "touching"
        kiosk.board_has()
        assert (await ask(ask="cancel"))["calibration"]["phase"] == "cancelled"
        assert kiosk.endings() == ["cancel"]

    converse(page, talk)
