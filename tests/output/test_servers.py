import asyncio
import contextlib
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import pytest
from pythonosc.osc_bundle import OscBundle
from support.commands import eventually, in_background
from support.sending import config_with, finger, free_port, hold, sending_to, update

from tracker.errors import InputError
from tracker.output.outputs import Outputs

UPGRADE = (
    b"GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


def websocket_messages(port, origin=None):
    async def listen():
        async with aiohttp.ClientSession() as client:
            connection = await client.ws_connect(f"http://127.0.0.1:{port}/", origin=origin)
            return [message.data async for message in connection]

    return asyncio.run(asyncio.wait_for(listen(), 60))


def tcp_messages(port):
    with socket.create_connection(("127.0.0.1", port), 60) as client, client.makefile("rb") as stream:
        return [stream.read(int.from_bytes(length)) for length in iter(lambda: stream.read(4), b"")]


def in_records(messages):
    return [
        {touch["id"] for touch in json.loads(each)["touches"] if touch["state"] != "up"} for each in messages
    ]


def in_bundles(messages):
    return [set(list(OscBundle(each))[1].params[1:]) for each in messages]


SERVERS = {
    "ws": (websocket_messages, in_records, UPGRADE),
    "tuio-ws": (websocket_messages, in_bundles, UPGRADE),
    "tuio-tcp": (tcp_messages, in_bundles, b""),
}


@contextlib.contextmanager
def serving(kind, **settings):
    """Yield the outputs, the port, and a function that adds a client and returns its future messages."""
    port = free_port()
    with ThreadPoolExecutor() as threads, sending_to(f"{kind}:{port}", **settings) as outputs:

        def join(*arguments):
            before, messages = outputs.all[0].clients, threads.submit(SERVERS[kind][0], port, *arguments)
            eventually(lambda: outputs.all[0].clients > before or messages.done())
            return messages

        yield outputs, port, join


def test_a_client_that_joins_late_is_given_the_downs_and_no_click_for_them():
    with serving("ws") as (outputs, _, join):
        outputs.send(update(finger("down"), finger("down", id_=2)))
        messages = join()
        outputs.send(update(finger("move", 0.5), finger("up", id_=2), finger("down", 0.1, id_=3)))
        outputs.send(update(finger("up", 0.6), finger("up", 0.1, id_=3)))

    touches = [json.loads(each)["touches"] for each in messages.result()]
    assert [
        [(each["id"], each["state"], each["x"], each["major_mm"], "cancelled" in each) for each in frame]
        for frame in touches
    ] == [
        [(1, "down", 0.5, 14, False), (3, "down", 0.1, 14, False)],
        [(1, "up", 0.6, 14, True), (3, "up", 0.1, 14, False)],
    ]


@pytest.mark.parametrize("kind", SERVERS)
def test_a_client_that_never_reads_is_dropped_and_another_misses_nothing(kind):
    _, ids_in, greeting = SERVERS[kind]
    with serving(kind) as (outputs, port, join), socket.socket() as deaf:
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        deaf.connect(("127.0.0.1", port))
        deaf.sendall(greeting)
        eventually(lambda: outputs.all[0].clients == 1)
        messages, hands = join(), []

        def press_and_lift():
            hands.append(ids := range(40 * len(hands), 40 * len(hands) + 40))
            for state in ("down", "up"):
                outputs.send(update(*(finger(state, id_ / 1e5 + len(hands) % 2 / 2, id_) for id_ in ids)))
            return outputs.all[0].clients == 1

        eventually(press_and_lift)

    heard = ids_in(messages.result())
    assert len(set().union(*heard)) == 40 * len(hands) and not heard[-1]


@pytest.mark.parametrize("kind", ["tuio-tcp", "tuio-ws"])
def test_a_tuio_server_withdraws_the_finger_that_is_down_when_it_closes(kind):
    with serving(kind) as (outputs, _, join):
        messages = join()
        hold(outputs, lambda: outputs.all[0].latency.count)

    sets = [
        each.params for bundle in messages.result() for each in OscBundle(bundle) if each.params[0] == "set"
    ]
    assert [sets[0][3], sets[-1][3]] == pytest.approx([0.5, 1.03]) and not in_bundles(messages.result())[-1]


@pytest.mark.parametrize("kind", ["ws", "tuio-ws"])
def test_only_loopback_and_listed_origins_are_let_in(kind):
    welcome = [None, "http://localhost:5173", "http://[::1]", "https://127.0.0.2", "https://kiosk.example"]
    refused = [
        "null",
        "https://kiosk.example.org",
        "http://kiosk.example",
        "http://localhost.example",
        "http://[",
    ]
    with serving(kind, origins=["HTTPS://Kiosk.example:443/"]) as (_, _, join):
        clients = {origin: join(origin) for origin in welcome + refused}

    assert [origin for origin, messages in clients.items() if not messages.exception()] == welcome
    assert {clients[origin].exception().status for origin in refused} == {403}


@pytest.mark.parametrize("origin", ["kiosk.example", "https://kiosk.example/app", "*", "https://*.example"])
def test_an_origin_that_no_browser_sends_is_refused(origin):
    with pytest.raises(ValueError, match="a scheme and a host"):
        config_with([], origins=[origin])


@pytest.mark.parametrize("kind", SERVERS)
def test_a_reload_takes_the_same_port_again_and_a_second_server_cannot(kind):
    with serving(kind) as (outputs, port, join):
        first = join()
        outputs.use(config_with([f"{kind}:{port}"], baud=9600))
        assert outputs.all[0].clients == 1

        outputs.use(config_with([f"{kind}:127.0.0.1:{port}"]))
        assert first.exception(10) is None and not join().done()
        with pytest.raises(InputError, match=r"(?i)Cannot serve .*in use"):
            Outputs(config_with([f"{kind}:{port}"]))


def test_send_test_waits_for_a_client_and_spans_the_display(tmp_path):
    (config := tmp_path / "config.toml").write_text("[output]\nregion = [0.4, 0.4, 0.6, 0.6]\n")
    with in_background(
        "send-test", "corners", "--config", config, "--output", f"ws:{(port := free_port())}"
    ) as test:
        test.logs("Waiting for a client")
        touches = [touch for each in websocket_messages(port) for touch in json.loads(each)["touches"]]

    assert touches[0]["x"] < 0.1 and touches[0]["y"] < 0.1 and touches[0]["major_mm"] == 11
