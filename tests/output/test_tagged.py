import json
import math
import time

import pytest
from pythonosc.osc_bundle import OscBundle
from pythontuio import TuioListener
from support.commands import json_lines, twintouch
from support.sending import finger, sending_to, update
from support.tables import small_table
from support.tuio_client import tuio_client, tuio_tcp_client

from tracker import Blob, TaggedObject
from tracker.config import Surface
from tracker.output.jsonl import json_record
from tracker.output.tuio import Tuio
from tracker.types import Things


def puck(state, x=0.5, angle=90.0, cancelled=False):
    return TaggedObject(4, 7, state, x, 0.25, angle, cancelled)


def test_json_has_objects_only_with_markers():
    assert "objects" not in json.loads(json_record(update()))
    assert json.loads(json_record(update()._replace(things=Things([puck("move", angle=359.99)]))))[
        "objects"
    ] == [{"id": 4, "marker": 7, "state": "move", "x": 0.5, "y": 0.25, "angle": 0}]


def card(state):
    return Blob(4, state, 0.75, 0.5, 94, 53, 30)


def test_json_has_blobs_with_a_touchs_fields():
    assert json.loads(json_record(update()._replace(things=Things(blobs=[card("down")]))))["blobs"] == [
        {"id": 4, "state": "down", "x": 0.75, "y": 0.5, "major_mm": 94, "minor_mm": 53, "angle": 30}
    ]


class Listener(TuioListener):
    def __init__(self):
        self.added, self.removed = [], []
        self.add_tuio_cursor = self.add_tuio_object = self.add_tuio_blob = self.added.append
        self.remove_tuio_cursor = self.remove_tuio_object = self.remove_tuio_blob = self.removed.append


@pytest.mark.parametrize("client", [tuio_client, tuio_tcp_client])
def test_someone_elses_tuio_client_gets_cursors_objects_and_blobs_together(client):
    heard = Listener()

    with client(heard) as (target, receive), sending_to(target, tuio_blobs=False) as outputs:
        while len(heard.added) < 3:
            outputs.send(update(finger("down"))._replace(things=Things([puck("down")], [card("down")])))
            receive()
        assert not heard.removed
        outputs.send(update(finger("up"), t=0.1)._replace(things=Things([puck("up")], [card("up")])))
        while len(heard.removed) < 3:
            receive()

    blob, cursor, one = sorted(heard.removed, key=lambda each: type(each).__name__)
    assert (cursor.position, one.class_id, one.position, blob.position) == (
        (0.25, 0.5),
        7,
        (0.5, 0.25),
        (0.75, 0.5),
    )
    assert (one.angle, blob.angle, *blob.dimension) == pytest.approx((math.pi / 2, math.pi / 6, 0.1, 0.1))
    assert len({each.session_id for each in heard.added}) == len(heard.added) == 3


def test_a_thing_at_rest_is_only_repeated_as_an_empty_table_is():
    def bundles(things):
        with tuio_client(Listener()) as (target, _), sending_to(target) as outputs:
            sent = outputs.all[0]._dialect._frames
            first = next(sent)
            for n in range(40):
                outputs.send(update(t=n / 200)._replace(things=things(n)))
                time.sleep(0.005)
            return next(sent) - first

    assert 2 * bundles(lambda _: Things([puck("move")])) < bundles(lambda n: Things([puck("move", n / 99)]))


def test_a_replay_has_the_objects_and_its_end_cancels_them(tmp_path):
    table = small_table(fps=20)
    table.tag(7, (100, 130)).hold(0.3)
    config, calibration = table.save_settings(tmp_path)

    done = twintouch("replay", *table.save(tmp_path), "--config", config, "--calibration", calibration)

    first, *_, last = (one for line in json_lines(done.stdout) for one in line["objects"])
    assert (first["marker"], first["state"], last["state"], last["cancelled"]) == (7, "down", "up", True)


def test_over_tcp_an_update_is_one_bundle_since_the_reference_client_drops_two_that_come_together():
    (bundle,) = Tuio(Surface(), True).encode_with_things({0: finger("down")}, Things([puck("down")]), 0)

    sets = [each.address for each in OscBundle(bundle) if each.params[0] == "set"]
    assert sets == ["/tuio/2Dcur", "/tuio/2Dblb", "/tuio/2Dobj"]
