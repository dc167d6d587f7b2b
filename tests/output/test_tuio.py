import math
import runpy
import socket
import time

import pytest
from pythonosc.osc_bundle import OscBundle
from pythontuio import TuioListener
from support.sending import finger, sending_to, update
from support.tuio_client import tuio_client

from tracker.config import Surface
from tracker.output import tuio as tuio_module
from tracker.output.ledger import Ledger
from tracker.output.tuio import Tuio
from tracker.types import Touch


def test_tuio_follows_a_finger_when_time_jumps_back():
    tuio = Tuio(Surface())
    tuio.encode({0: finger("down")}, t=100)

    *_, placing, _ = OscBundle(*tuio.encode({0: finger("move", 0.75)}, t=1))

    assert placing.params[2] == 0.75


def test_tuio_gives_velocity_and_acceleration_in_surfaces_a_second():
    tuio = Tuio(Surface())

    def motion(x, y, t):
        *_, placing, _ = OscBundle(*tuio.encode({0: Touch(1, "move", x, y, (0,))}, t))
        return placing.params[4:]

    assert motion(0.2, 0.5, t=1) == [0, 0, 0]
    assert motion(0.23, 0.46, t=1.1) == pytest.approx([0.3, -0.4, 5], rel=1e-4)
    assert motion(0.23, 0.46, t=1.1) == pytest.approx([0.3, -0.4, 5], rel=1e-4)  # a repeat is no stop
    assert motion(0.23, 0.5, t=1.3) == pytest.approx([0, 0.2, -1.5], rel=1e-4)


def test_someone_elses_tuio_client_gets_the_cursors_and_the_last_lift():
    heard = []

    class Listener(TuioListener):
        def add_tuio_cursor(self, cursor):
            heard.append(("add", cursor.session_id))

        def remove_tuio_cursor(self, cursor):
            heard.append(("remove", cursor.session_id, round(cursor.position[0], 4), cursor.position[1]))

    with tuio_client(Listener()) as (target, receive):
        with sending_to(target) as outputs:
            outputs.send(update(finger("down"), finger("down", 0.5, id_=2)))
            outputs.send(update(finger("up", 0.3), finger("up", 0.6, id_=2), t=0.1))
        while len(heard) < 4:
            receive()

    a, b = sorted(id_ for _, id_ in heard[:2])
    assert sorted(heard) == [("add", a), ("add", b), ("remove", a, 0.3, 0.5), ("remove", b, 0.6, 0.5)]


def test_a_blob_has_the_contacts_size_and_turn():
    tuio = Tuio(Surface(width_mm=1000, height_mm=500), finger_blobs=True)
    tuio.encode({0: finger("down", angle=170)}, t=1)

    *_, blob, _ = OscBundle(*tuio.encode({0: finger("move", 0.3, angle=8)}, t=1.5))

    outline = [math.radians(8), 0.014, 0.02, math.pi * 7 * 5 / 500_000]
    assert (blob.address, blob.params[0]) == ("/tuio/2Dblb", "set")
    assert blob.params[2:] == pytest.approx([0.3, 0.5, *outline, 0.1, 0, 0.1, 0.2, 0.2], rel=1e-4)


@pytest.mark.parametrize(
    ("settings", "profiles"), [({}, {"2Dcur"}), ({"tuio_blobs": True}, {"2Dcur", "2Dblb"})]
)
def test_udp_carries_blobs_only_on_request(settings, profiles):
    with socket.socket(type=socket.SOCK_DGRAM) as line:
        line.bind(("127.0.0.1", 0))
        line.settimeout(10)
        with sending_to(f"tuio:127.0.0.1:{line.getsockname()[1]}", **settings):
            assert {each.address[-5:] for each in OscBundle(line.recv(65_536))} == profiles


def cursors(tuio, listed, t=0):
    """Return each one's place and velocity, by its session id."""
    (bundle,) = tuio.encode(listed, t)
    return {each.params[1]: each.params[2:6] for each in OscBundle(bundle) if each.params[0] == "set"}


@pytest.mark.parametrize(
    ("landed", "cancelled", "lifts"),
    [
        ((0.3, 0.2), (0.32, 0.2), (0.32, -0.03)),
        ((0.3, 0.9), (0.3, 0.9), (0.3, 1.03)),
        ((0.3, 0.2), (0.5, 0.2), (0.5, 0.2)),
    ],
    ids=["a press near the top", "a press near the bottom", "a drag"],
)
def test_a_cancelled_touch_comes_to_rest_away_from_where_it_landed(landed, cancelled, lifts):
    tuio = Tuio(Surface())
    (session,) = cursors(tuio, {0: Touch(1, "down", *landed, (0,))})

    last = cursors(tuio, {0: Touch(1, "up", *cancelled, (0,), True)}, t=0.1)

    assert last == {session: pytest.approx([*lifts, 0, 0])}


def test_a_touch_that_is_cancelled_before_it_was_told_never_is():
    assert cursors(Tuio(Surface()), {0: finger("up", cancelled=True)}) == {}


def test_a_finger_that_is_sent_again_has_a_new_session_id():
    ledger, tuio, sessions = Ledger(Tuio.capacity, Tuio.slots), Tuio(Surface()), set()
    for _ in range(2):
        ledger.update([finger("move")])
        sessions |= cursors(tuio, ledger.report()).keys()
        ledger.cancel_all()

    assert len(sessions) == 2


def test_no_reload_or_restart_repeats_a_session_id(monkeypatch):
    def started_at(t):
        monkeypatch.setattr(time, "time", lambda: t)
        return runpy.run_path(tuio_module.__file__)["Tuio"]

    first, restarted = started_at(1.8e9), started_at(1.8e9 + 1)
    hands = {n: finger("down", id_=n) for n in range(40)}

    sessions = {id_ for dialect in (first, first, restarted) for id_ in cursors(dialect(Surface()), hands)}

    assert len(sessions) == 120 and max(sessions) < 1 << 24


@pytest.mark.parametrize("display", [None, Surface()])
@pytest.mark.parametrize("count", [1, 10, 23, Tuio.capacity])
def test_a_frame_is_split_into_datagrams_that_each_have_the_whole_alive_list(monkeypatch, count, display):
    monkeypatch.setattr(socket, "gethostname", lambda: "h" * 64)
    tuio, hands = (
        Tuio(Surface(), bool(display), datagrams=True),
        {n: finger("down", id_=n) for n in range(count)},
    )
    landing, held = tuio.encode(hands, 0), tuio.encode(hands, 1)

    def said(datagram, word, profile="2Dcur"):
        messages = [each.params for each in OscBundle(datagram) if each.address.endswith(profile)]
        return [params[1:] for params in messages if params[0] == word]

    assert max(map(len, landing + held)) <= 1472
    (alive,), (fseq,) = said(held[0], "alive"), said(held[0], "fseq")
    assert len(alive) == count
    for profile in ["2Dcur", "2Dblb"] if display else ["2Dcur"]:
        parts = [each for each in held if said(each, "set", profile)]
        assert sorted(id_ for each in parts for id_, *_ in said(each, "set", profile)) == alive
        assert all(
            said(each, "alive", profile) + said(each, "fseq", profile) == [alive, fseq] for each in parts
        )
    placed = set()
    for each in landing:  # Qt would press in its corner for one that has no place yet
        placed |= {id_ for id_, *_ in said(each, "set")}
        assert all(placed.issuperset(ids) for ids in said(each, "alive"))
