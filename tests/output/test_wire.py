import re
import struct
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.streams import damaged, reports

from tracker.output import wire
from tracker.output.dialects import PenMount, Wire
from tracker.output.mock_board import Receiver
from tracker.types import Touch


def report(sequence, *contacts):
    return wire.encode(wire.Report(sequence, [wire.Contact(*each) for each in contacts]))


def kinds(receiver, data, t):
    return [(event.kind, event.id) for event in receiver.feed(data, t)]


@given(st.lists(reports, max_size=4), st.integers(1, 50))
def test_reports_arrive_in_pieces_of_any_size(sent, piece):
    data, decoder = b"".join(map(wire.encode, sent)), wire.Decoder()

    assert [each for n in range(0, len(data), piece) for each in decoder.feed(data[n : n + piece])] == sent
    assert not decoder.damaged


@given(damaged(), reports)
def test_the_decoder_is_right_again_by_the_next_whole_report(harm, whole):
    decoder = wire.Decoder()
    decoder.feed(harm)

    assert decoder.feed(wire.encode(whole))[-1] == whole


@given(reports, st.integers(0), st.integers(1, 255))
def test_a_changed_byte_never_makes_another_report(sent, place, change):
    data = bytearray(wire.encode(sent))
    data[1 + place % (len(data) - 2)] ^= change

    assert wire.Decoder().feed(bytes(data)) == []


def test_ten_fingers_take_67_bytes():
    assert len(report(0, *[(n, 9, 9, 1) for n in range(10)])) == 67


def test_the_worked_bytes_in_the_docs():
    text = (Path(__file__).parents[2] / "docs/wire-format.md").read_text()
    examples = dict(re.findall(r"^    (\w[\w ]*): +((?:[0-9a-f]{2} ?)+)$", text, re.MULTILINE))
    finger, penmount = Touch(1, "down", 0.25, 0.5, (0,)), PenMount()
    ours = Wire()

    assert {name: bytes.fromhex(digits) for name, digits in examples.items()} == {
        "nothing down": ours.encode({}, 0)[0],
        "one finger": ours.encode({0: finger}, 0)[0],
        "cancelled": ours.encode({0: finger._replace(cancelled=True)}, 0)[0],
        "PenMount": penmount.encode({0: finger}, 0)[0][:6],
    }


def test_the_board_tells_lifts_from_cancels_and_counts_gaps():
    board = Receiver()

    assert kinds(board, report(0, (1, 5, 5, 1), (2, 9, 9, 2)), 1.0) == [("down", 1), ("down", 2)]
    assert kinds(board, report(2, (2, 9, 9, 0x82), (3, 9, 9, 2)), 1.1) == [
        ("up", 1),
        ("cancel", 2),
        ("down", 3),
    ]
    assert kinds(board, report(3, (2, 9, 9, 0x82), (3, 8, 9, 2)), 1.2) == [("move", 3)]
    assert kinds(board, b"\0noise\0", 1.44) == []
    assert kinds(board, b"", 1.46) == [("cancel", 3)]
    assert (board.gaps, board.decoder.damaged) == (1, 1)


# How Android's TouchInputMapper turns a panel's position into the display's.
ANDROID = {0: lambda x, y: (x, y), 90: lambda x, y: (y, 1 - x), 180: lambda x, y: (1 - x, 1 - y)}
ANDROID[270] = lambda x, y: (1 - y, x)


@pytest.mark.parametrize("rotation", ANDROID)
def test_touches_land_right_in_every_display_rotation(rotation):
    (event,) = Receiver().feed(*Wire(rotation).encode({0: Touch(1, "down", 0.1, 0.3, (0,))}, 0), 0)

    assert ANDROID[rotation](event.x, event.y) == pytest.approx((0.1, 0.3), abs=1e-4)


@pytest.mark.parametrize("rotation", ANDROID)
def test_penmount_takes_a_cancelled_touch_off_the_display_before_it_lifts(rotation):
    penmount, touch = PenMount(rotation), Touch(1, "down", 0.1, 0.3, (0,))
    penmount.encode({0: touch}, 0)

    (withdrawn,), (lifted,) = (penmount.encode(each, 0) for each in ({0: touch._replace(cancelled=True)}, {}))

    kind, *place = struct.unpack_from("<BHH", withdrawn)
    x, y = ANDROID[rotation](*(each / 1023 for each in place))
    assert (kind, lifted[0]) == (0x70, 0x30)
    assert (x, abs(y - 0.5)) == pytest.approx((0.1, 0.53), abs=1e-3)
