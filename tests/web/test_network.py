"""The page as another machine meets it. This machine's own address on its network stands in for one."""

import asyncio
import contextlib
import http.client
import socket
import ssl
from types import SimpleNamespace

import aiohttp
import pytest

from tracker.config import Config
from tracker.detect.binarize.native import NativeBackend
from tracker.output.outputs import Outputs
from tracker.runtime.installation import Installation
from tracker.runtime.loop import Loop
from tracker.settings import Settings
from tracker.support.network import is_loopback, own_address
from tracker.web import port
from tracker.web.access import Access
from tracker.web.server import Server
from tracker.web.service import Service


@pytest.fixture
def page():
    if is_loopback(own_address()):
        pytest.skip("needs an address that is not loopback")
    loop, access = Loop(Settings(), NativeBackend(), Outputs(Config())), Access("0.0.0.0:0")
    with Server(access, Service(Installation(loop, None), None)):
        job = access.scrape_job()
        tls = ssl.create_default_context(cadata=job["tls_config"]["ca"])
        yield SimpleNamespace(access=access, job=job, tls=tls, token=access.link.partition("=")[2])


def get(page, path, token=None, secure=True, host=None):
    line = http.client.HTTPConnection(host or own_address(), page.access.port, timeout=10)
    with contextlib.closing(line):
        line.connect()
        if secure:
            line.sock = page.tls.wrap_socket(line.sock, server_hostname=page.job["tls_config"]["server_name"])
        line.request("GET", path, headers={"Authorization": f"Bearer {token}"} if token else {})
        return line.getresponse()


def test_the_link_is_https_and_its_cookie_never_goes_in_the_clear(page):
    answer = get(page, f"/?token={page.token}")

    assert page.access.link.startswith(f"https://{own_address()}:") and answer.status == 200
    assert "Secure" in answer.headers["Set-Cookie"] and get(page, "/").status == 403


def test_the_pages_socket_opens_over_tls_for_its_own_origin_alone(page):
    async def opens(scheme):
        origin = page.access.address.rstrip("/").replace("https", scheme)
        pinned = aiohttp.Fingerprint(bytes.fromhex(page.access.certificate.fingerprint))
        async with aiohttp.ClientSession() as session:
            with contextlib.suppress(aiohttp.WSServerHandshakeError):
                async with session.ws_connect(
                    page.access.link.replace("/?", "/socket?"), origin=origin, ssl=pinned
                ):
                    return True
        return False

    assert asyncio.run(opens("https")) and not asyncio.run(opens("http"))


def test_plain_http_serves_only_this_machine(page):
    answer = get(page, "/health?token=wrong", secure=False)

    assert (answer.status, answer.headers["Location"]) == (307, f"{page.access.address}health")
    assert get(page, "/", page.token, secure=False, host="127.0.0.1").status == 200


def test_a_token_that_has_crossed_the_network_in_the_clear_opens_nothing(page):
    assert get(page, "/", page.token, secure=False).status == get(page, "/", page.token).status == 403
    assert get(page, "/", page.access.link.partition("=")[2]).status == 200


def test_the_monitors_token_can_only_read_the_counters(page):
    token = page.job["static_configs"][0]["labels"]["__param_token"]

    assert [get(page, path, token).status for path in ("/metrics", "/health")] == [200, 503]
    assert {get(page, path, token).status for path in ("/", "/socket", "/backup.zip", "/report.zip")} == {403}


def test_connections_that_say_nothing_lock_nobody_out(page):
    with contextlib.ExitStack() as stack:
        for _ in range(port.MOST_SILENT + 9):
            stack.enter_context(socket.create_connection(("127.0.0.1", page.access.port)))

        assert get(page, "/", page.token).status == 200
