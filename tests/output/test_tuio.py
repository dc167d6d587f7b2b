import math
import socket

import pytest
from pythonosc.osc_bundle import OscBundle
from pythontuio import TuioClient, TuioListener
from support.sending import finger, sending_to, update

from tracker.config import Surface
from tracker.output.tuio import Tuio
from tracker.types import Touch


def test_tuio_follows_a_finger_when_time_jumps_back():
    tuio = Tuio()
    tuio.encode({0: finger("down")}, t=100)

    *_, placing, _ = OscBundle(tuio.encode({0: finger("move", 0.75)}, t=1))

    assert placing.params[:3] == ["set", 1, 0.75]


def test_tuio_gives_velocity_and_acceleration_in_surfaces_a_second():
    tuio = Tuio()

    def motion(x, y, t):
        *_, placing, _ = OscBundle(tuio.encode({0: Touch(1, "move", x, y, (0,))}, t))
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

    with socket.socket(type=socket.SOCK_DGRAM) as line:
        line.bind(("127.0.0.1", 0))
        line.settimeout(10)
        client = TuioClient(line.getsockname())
        client.add_listener(Listener())
        with sending_to(f"tuio:127.0.0.1:{line.getsockname()[1]}") as outputs:
            outputs.send(update(finger("down"), finger("down", 0.5, id_=2)))
            outputs.send(update(finger("up", 0.3), finger("up", 0.6, id_=2), t=0.1))
        while len(heard) < 4:
            client.call_handlers_for_packet(*line.recvfrom(65_536))

    assert sorted(heard) == [("add", 1), ("add", 2), ("remove", 1, 0.3, 0.5), ("remove", 2, 0.6, 0.5)]


def test_a_blob_has_the_contacts_size_and_turn():
    tuio = Tuio(Surface(width_mm=1000, height_mm=500))
    tuio.encode({0: finger("down", angle=170)}, t=1)

    *_, blob, _ = OscBundle(tuio.encode({0: finger("move", 0.3, angle=8)}, t=1.5))

    outline = [math.radians(8), 0.014, 0.02, math.pi * 7 * 5 / 500_000]
    assert (blob.address, *blob.params[:2]) == ("/tuio/2Dblb", "set", 1)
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
