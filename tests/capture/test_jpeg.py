"""JPEGs as webcams send them, through both decoders and through `Tracker.process`."""

import ctypes.util
import tracemalloc

import cv2
import numpy as np
import pytest
from support.tables import Result, pipeline_for, small_table, track

from tracker import InputError, Tracker
from tracker.capture import jpeg, turbojpeg
from tracker.types import FrameSet


def encoded(frame, *options):
    return cv2.imencode(".jpg", cv2.cvtColor(frame, cv2.COLOR_GRAY2BGR), options)[1].tobytes()


def without_tables(data):
    return data[: data.index(b"\xff\xc4")] + data[data.index(b"\xff\xda") :]


def claiming(data, side):
    at = data.index(b"\xff\xc0") + 5
    return data[:at] + side.to_bytes(2) * 2 + data[at + 4 :]


FRAME = small_table().frames(0)[0]
WHOLE = {
    "no end marker": lambda data: data[:-2],
    "no Huffman tables": without_tables,
    "padding before the end": lambda data: data[:-2] + bytes(40) + data[-2:],
    "padding after the end": lambda data: data + bytes(400),
    "padding in the header": lambda data: data.replace(b"\xff\xdb", b"\0\0\0\xff\xdb", 1),
}
DAMAGED = {
    "a lost packet": lambda data: data[:3000] + data[4012:],
    "a lost packet and no end marker": lambda data: data[:3000] + data[4012:-2],
    "cut short": lambda data: data[:-500],
    "cut in its header": lambda data: data[:100],
    "empty": lambda data: b"",
    "another size": lambda data: claiming(data, 2000),
    "enormous": lambda data: claiming(data, 60_000),
}


@pytest.fixture(params=["usual", "libturbojpeg"])
def decoder(request, monkeypatch):
    if request.param == "libturbojpeg":
        if not ctypes.util.find_library("turbojpeg"):
            pytest.skip("libturbojpeg0 is not installed")
        monkeypatch.setattr(jpeg, "libjpeg", turbojpeg)


@pytest.mark.parametrize("shrink", [1, 2, 8])
@pytest.mark.parametrize("form", WHOLE)
def test_a_whole_picture_reads_as_the_clean_one(decoder, form, shrink):
    data = encoded(FRAME[:233, :317])
    clean = jpeg.picture_of(data, shrink)

    np.testing.assert_array_equal(jpeg.picture_of(WHOLE[form](data), shrink), clean)
    assert clean.mean() == pytest.approx(FRAME.mean(), abs=1)


@pytest.mark.parametrize("options", [(), (cv2.IMWRITE_JPEG_RST_INTERVAL, 20)], ids=["plain", "restarts"])
@pytest.mark.parametrize("harm", DAMAGED)
def test_a_damaged_one_is_nothing_new(decoder, harm, options):
    pipeline, data = pipeline_for(small_table()), encoded(FRAME, *options)
    first, _, last = [
        pipeline.process(FrameSet([each, encoded(small_table().frames(0)[1])], [0, 0]))
        for each in (DAMAGED[harm](data), data, DAMAGED[harm](data))
    ]

    assert first.decoded.damaged == last.decoded.damaged == [0]
    assert [each.camera for each in last.observations] == [1]


def test_an_enormous_header_takes_no_memory(decoder):
    data = claiming(encoded(FRAME), 60_000)
    tracemalloc.start()
    picture, (_, peak) = jpeg.picture_of(data), tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert picture is None and peak < 100_000


def test_jpegs_are_tracked_at_the_size_that_a_fingertip_needs(backend):
    table = small_table()
    table.press((100, 100)).slide((380, 150), 500).lift()
    pipeline = pipeline_for(table, backend)
    tracker, frames = Tracker(pipeline), []
    for number, (pictures, t) in enumerate(table.shots()):
        sent = pictures if number % 7 == 6 else [encoded(each) for each in pictures]
        frames.append((t, tracker.process(sent, t)))

    assert pipeline.decoder.views.known[0].frame_size == (160, 120)
    assert Result(table, frames).endings() == ["lift"]
    assert Result(table, frames).worst_mm() < 1.5


def test_lost_packets_make_no_ghost():
    table = small_table()
    table.press((100, 100)).hold(0.6).lift()

    def spoil(frames, t):
        return [
            DAMAGED["a lost packet"](encoded(each)) if round(60 * t) % 5 == 4 else encoded(each)
            for each in frames
        ]

    assert track(table, spoil=spoil).endings() == ["lift"]


def test_a_whole_jpeg_of_another_size_is_an_error():
    with pytest.raises(InputError, match="calibrated at 320x240 pixels, and its frames are 320x100"):
        Tracker(pipeline_for(small_table())).process([encoded(FRAME[:100]), None], 0)


def test_no_scrambled_byte_raises(decoder):
    random, data = np.random.default_rng(0), encoded(FRAME[:48, :64])
    pictures = []
    for at in random.integers(len(data), size=1500).tolist():
        pictures.append(jpeg.picture_of(data[:at] + random.bytes(2) + data[at + random.integers(40) :], 8))

    assert {picture is None for picture in pictures} == {True, False}
