import json
import math

import pytest
from pythonosc.osc_bundle import OscBundle
from pythontuio import TuioListener
from support.commands import json_lines, twintouch
from support.sending import finger, sending_to, update
from support.tables import small_table
from support.tuio_client import tuio_client

from tracker import TaggedObject
from tracker.config import Surface
from tracker.output.jsonl import json_record
from tracker.output.tuio import Tuio


def puck(state, x=0.5, angle=90.0, cancelled=False):
    return TaggedObject(4, 7, state, x, 0.25, angle, cancelled)


def test_json_has_objects_only_with_markers():
    assert "objects" not in json.loads(json_record(update()))
    assert json.loads(json_record(update()._replace(objects=[puck("move", angle=359.99)])))["objects"] == [
        {"id": 4, "marker": 7, "state": "move", "x": 0.5, "y": 0.25, "angle": 0}
    ]


def test_someone_elses_tuio_client_gets_objects_and_cursors_together():
    heard = []

    class Listener(TuioListener):
        def add_tuio_cursor(self, cursor):
            heard.append("finger down")

        def remove_tuio_cursor(self, cursor):
            heard.append("finger up")

        def add_tuio_object(self, one):
            heard.append("object down")

        def remove_tuio_object(self, one):
            heard.append((one.class_id, one.position, one.angle))

    with tuio_client(Listener()) as (target, receive):
        with sending_to(target) as outputs:
            outputs.send(update(finger("down"))._replace(objects=[puck("down")]))
            while len(heard) < 2:
                receive()
            outputs.send(update(finger("up"), t=0.1)._replace(objects=[puck("up")]))
        while len(heard) < 4:
            receive()

    assert sorted(heard[:2]) == ["finger down", "object down"] and "finger up" in heard
    assert (7, (0.5, 0.25), pytest.approx(math.pi / 2)) in heard


def test_a_replay_has_the_objects_and_its_end_cancels_them(tmp_path):
    table = small_table(fps=20)
    table.tag(7, (100, 130)).hold(0.3)
    config, calibration = table.save_settings(tmp_path)

    done = twintouch("replay", *table.save(tmp_path), "--config", config, "--calibration", calibration)

    first, *_, last = (one for line in json_lines(done.stdout) for one in line["objects"])
    assert (first["marker"], first["state"], last["state"], last["cancelled"]) == (7, "down", "up", True)


def test_over_tcp_an_update_is_one_bundle_since_the_reference_client_drops_two_that_come_together():
    (bundle,) = Tuio(Surface()).encode_with_objects({0: finger("down")}, [puck("down")], 0)

    sets = [each.address for each in OscBundle(bundle) if each.params[0] == "set"]
    assert sets == ["/tuio/2Dcur", "/tuio/2Dblb", "/tuio/2Dobj"]
