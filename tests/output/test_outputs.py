import contextlib
import os
import time
from types import SimpleNamespace

import pytest
from support.commands import eventually
from support.sending import config_with, finger, hold, sending_to, update

from tracker.capture.replay import Pace
from tracker.errors import InputError
from tracker.output import wire
from tracker.output.dialects import Wire
from tracker.output.kinds import KINDS, JsonLinesKind, files_written
from tracker.output.links import LinkError, MockLink, SerialLink
from tracker.output.mock_board import Receiver
from tracker.output.outputs import Outputs
from tracker.output.sender import Sender
from tracker.support.system.ports import MockPort
from tracker.testing import MockBoard
from tracker.types import Touch


def test_a_sender_is_silent_at_first_and_then_repeats_the_state():
    with MockBoard() as board:
        start = time.monotonic()
        with Outputs(config_with([f"serial:{board.port}"])) as outputs:
            hold(outputs, lambda: board.contacts)
            assert board.wait_for("down").t - start >= 0.3
            sent = outputs.all[0].bytes_sent
            eventually(lambda: outputs.send(update()) or outputs.all[0].bytes_sent > sent + 5 * 13)
            assert board.contacts
        assert board.wait_for("cancel").x == pytest.approx(0.25, abs=1e-4)


def test_a_hung_tracker_cannot_hold_a_finger():
    with MockBoard() as board, sending_to(f"serial:{board.port}") as outputs:
        outputs.send(update(finger("down")))

        assert board.wait_for("cancel")
        with pytest.raises(TimeoutError):
            board.wait_for("down", 0.1)


def test_the_sender_itself_cancels_after_250_ms_without_an_update(monkeypatch):
    """The board's own time-out cannot help here, since the sender goes on repeating."""
    now, infos = 100.0, []
    monkeypatch.setattr(
        "tracker.output.sender.time", SimpleNamespace(monotonic=lambda: now, sleep=time.sleep)
    )

    class Line(MockLink):
        quiet_s = 0

        def write(self, data):
            infos.append([contact.info for contact in wire.Decoder().feed(data)[0].contacts])
            return 0

    def next_reports():
        infos.clear()
        return eventually(lambda: len(infos) > 1 and infos[:])

    sender = Sender("line", Line(115_200), Wire())
    eventually(lambda: sender.ready)
    sender.send(update(finger("down")))
    now += 0.24
    assert next_reports()[-1] == [1]
    now += 0.02
    eventually(lambda: [1 | wire.CANCELLED] in infos)
    sender.stop()


def test_at_9600_baud_downs_and_ups_arrive_and_positions_are_fresh():
    board, kinds, ages_s, newest = Receiver(), [], [], 0

    class Line(MockLink):
        def write(self, data):
            line_s = super().write(data)
            events = board.feed(data, 0)
            kinds.extend(event.kind for event in events)
            ages_s.extend(
                (newest - round(each.x * 1000)) / 120 + line_s for each in events if each.kind == "move"
            )
            return line_s

    sender, pace = Sender("slow", Line(9600), Wire()), Pace()
    eventually(lambda: sender.ready)
    start = time.monotonic()
    for newest in range(241):
        pace.wait(newest / 120)
        states = ["down" if not newest else "up" if newest == 240 else "move"] * 9
        touches = [Touch(n, state, newest / 1000, n / 10, (0,)) for n, state in enumerate(states)]
        if newest % 24 < 3:  # the tenth finger taps, each time for less than one report
            touches.append(Touch(100 + newest // 24, ("down", "move", "up")[newest % 24], 0.9, 1, (0,)))
        sender.send(update(*touches[: 9 if newest == 240 else 10]))
    sender.stop()
    sender.close(time.monotonic() + 10)

    assert (kinds.count("down"), kinds.count("up"), kinds.count("cancel")) == (19, 19, 0)
    assert max(ages_s) < 2 * 67 * 10 / 9600
    assert sender.bytes_sent * 10 / 9600 <= time.monotonic() - start


@pytest.mark.linux("pseudo-terminals")
def test_a_full_port_holds_up_no_other_output_and_resumes_with_the_present():
    with (
        contextlib.closing(MockPort()) as full,
        MockBoard() as board,
        sending_to(f"serial:{full.path}", f"serial:{board.port}") as outputs,
    ):
        stuffing = os.open(full.path, os.O_WRONLY | os.O_NONBLOCK)

        def stuff():
            with contextlib.suppress(BlockingIOError):
                while os.write(stuffing, b"\0"):
                    pass
            return outputs.all[0].problem

        hold(outputs, stuff)
        os.close(stuffing)
        assert "is full" in outputs.all[0].problem
        outputs.send(update(finger("up"), finger("down", 0.75, id_=2)))
        board.wait_for("up")

        far = Receiver()
        far.decoder.feed(b"".join(iter(lambda: full.read(0), b"")))
        (first,) = eventually(lambda: outputs.send(update()) or far.feed(full.read(0), time.monotonic()))
        assert (first.kind, round(first.x, 3)) == ("down", 0.75)


def test_a_refused_change_of_outputs_loses_no_line(tmp_path):
    path = tmp_path / "touches"
    with sending_to(f"jsonl:{path}") as outputs:
        outputs.send(update())
        with pytest.raises(InputError):
            outputs.use(config_with(["jsonl:/no/such/folder/x"]))
        outputs.send(update())

    assert len(path.read_text().splitlines()) == 2


@pytest.mark.linux("/dev/full")
def test_a_daemon_outlives_a_full_disk_and_writes_again_after_a_reload(tmp_path):
    (path := tmp_path / "touches").symlink_to("/dev/full")
    settings = config_with([f"jsonl:{path}"])
    with Outputs(settings, live=True) as outputs:
        hold(outputs, lambda: outputs.all[0].problem)
        outputs.send(update())
        path.unlink()
        path.write_text("{}\n")
        outputs.use(settings)
        outputs.send(update())

    assert len(path.read_text().splitlines()) == 2


def test_a_new_kind_is_one_class_and_one_entry(monkeypatch, tmp_path):
    class Diary(JsonLinesKind):
        form = "diary:PATH"

    monkeypatch.setitem(KINDS, "diary", Diary)
    specs = [f"diary:{tmp_path}/lines"]
    with sending_to(*specs) as outputs:
        outputs.send(update(finger("down")))

    assert files_written(specs) == [tmp_path / "lines"] and '"down"' in (tmp_path / "lines").read_text()


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("uart:/dev/ttyS0", "is not an output. Use serial:PORT"),
        ("usb:1", "is not an output"),
        ("ws:http", "is not an output"),
        ("tuio:3333", "is not an output"),
        ("tuio:localhost", "is not an output"),
        ("serial:/no/such/port", "No such file or directory. Check the cable"),
        ("serial:/dev/null", "Check that it is a serial port"),
        ("serial:nonsense://x", "Check the port"),
        ("jsonl:/no/such/folder/x", "its folder is missing"),
    ],
)
def test_an_output_that_cannot_be_opened(spec, cause):
    with pytest.raises(InputError, match=cause):
        Outputs(config_with([spec]))


@pytest.mark.parametrize("unit", [1280, 10_240])
def test_a_pending_write_on_ttyacm_is_no_stopped_line(monkeypatch, unit):
    port = SimpleNamespace(out_waiting=0, write=len, reset_output_buffer=list)
    monkeypatch.setattr("tracker.output.links.open_port", lambda *_: port)
    (link := SerialLink("/dev/ttyACM0", 115_200)).open()

    def write_with(*pending):
        for count in pending:
            port.out_waiting = unit * count
            link.write(b"report")

    write_with(0, 1, 1, 1, 2, 1, 2, 3, 1, 1, 1, 1, 0)
    with pytest.raises(LinkError, match="is full"):
        write_with(1, 2, 3, 4)


def test_it_says_when_more_fingers_are_down_than_it_carries():
    with sending_to("mock") as outputs:
        outputs.send(update(*(finger("down", id_=n) for n in range(18))))
        assert outputs.all[0].overflow == "mock carries 16 fingers at once, and leaves out 2 more."

        outputs.send(update(finger("up", id_=16), finger("up", id_=17)))
        assert outputs.all[0].overflow is None
