"""Planes and videos as other programs write them."""

import os
import shutil
import struct
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest
from support.tables import small_table, track

from tracker.capture import decoder
from tracker.capture.cameras import open_grabber
from tracker.capture.clips import images_in, open_clip
from tracker.capture.images import read_image
from tracker.config import Camera
from tracker.errors import InputError
from tracker.testing import Simulator

GREY = np.arange(48, dtype=np.uint8).reshape(6, 8) * 5
HALVES = [{"part": [0, 0, 0.5, 1]}, {"part": [0.5, 0, 1, 1]}]


@pytest.fixture
def table():
    table = small_table(fps=30)
    table.press((100, 100)).slide((400, 150), 800).lift()
    return table


@pytest.mark.parametrize(
    "names",
    [
        ["0.0", "0.033", "0.1", "0.967", "1", "1.033", "10.5"],
        ["t_1700000000.999999999", "t_1700000001.05", "t_1700000001.5"],
        ["cam1.1", "cam1.2", "cam1.10"],
        ["2", "10", "a2", "a10"],
    ],
)
def test_numbered_names_sort_as_numbers(tmp_path, names):
    for name in names:
        (tmp_path / f"{name}.png").touch()

    assert [file.stem for file in images_in(tmp_path)] == names


@pytest.mark.parametrize("white", [63, 255, 1023, 4095])
@pytest.mark.parametrize("text", [False, True])
def test_a_pgms_maximum_is_white(tmp_path, white, text):
    values = np.rint(GREY * (white / 255)).astype(">u2" if white > 255 else "u1")
    body = " ".join(map(str, values.ravel())).encode() + b"\n" if text else values.tobytes()
    (path := tmp_path / "0.pgm").write_bytes(
        b"P%d\n# by a camera\n8 6\n%d\n" % (2 if text else 5, white) + body
    )

    np.testing.assert_allclose(read_image(path), GREY, atol=2)


def test_ten_bits_in_sixteen_are_asked_about_and_then_tracked(table):
    def times(factor):
        return lambda frames, t: [frame.astype(np.uint16) * factor for frame in frames]

    with pytest.raises(InputError, match="bits = 10"):
        track(table, spoil=times(4))

    assert track(table, spoil=times(4), camera=[{"bits": 10}] * 2).worst_mm() < 1.5
    assert track(table, spoil=times(257)).worst_mm() < 1.5


@pytest.mark.parametrize("jpeg", [False, True])
def test_a_stereo_modules_halves_are_two_cameras_and_decoded_once(table, jpeg, monkeypatch):
    decoded, decode = [], decoder.decode_into
    monkeypatch.setattr(decoder, "decode_into", lambda *arguments: decoded.append(1) or decode(*arguments))

    def side_by_side(frames, t):
        return [cv2.imencode(".jpg", np.hstack(frames))[1].tobytes() if jpeg else np.hstack(frames)] * 2

    result = track(table, spoil=side_by_side, camera=[half | {"shrink": 2} for half in HALVES])

    assert result.cameras_of(1) == [{0}, {0, 1}, {1}] and result.worst_mm() < 1.5
    assert len(decoded) == jpeg * len(list(table.shots()))


@pytest.fixture
def ffmpeg(tmp_path):
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")
    corner = np.zeros((48, 64), np.uint8)
    corner[:16, :16] = 255
    cv2.imwrite(str(tmp_path / "corner.png"), corner)
    return lambda words: subprocess.run(f"ffmpeg -v error {words}".split(), cwd=tmp_path, check=True)


@pytest.mark.parametrize("codec", ["ffv1", "mjpeg"])
def test_a_video_keeps_its_own_times_unless_it_is_given_a_rate(ffmpeg, tmp_path, codec, caplog):
    ffmpeg(f"-loop 1 -r 30 -i corner.png -vf select=mod(n\\,3) -frames 5 -fps_mode vfr -c:v {codec} a.mkv")

    def times(fps=None):
        return [t for t, _ in open_clip(tmp_path / "a.mkv", Camera(), fps).frames()]

    assert times() == pytest.approx(np.array([0, 1, 3, 4, 6]) / 30, abs=1e-9) and not caplog.text
    assert times(10) == pytest.approx([0, 0.1, 0.2, 0.3, 0.4])


@pytest.mark.parametrize("degrees", [90, 180, 270])
@pytest.mark.parametrize("codec", ["mpeg4", "mjpeg"])
def test_a_video_is_turned_as_a_player_turns_it(ffmpeg, tmp_path, degrees, codec):
    ffmpeg(f"-loop 1 -i corner.png -frames:v 2 -q:v 1 -c:v {codec} flat.mov")
    modern = b"-display_rotation" in subprocess.run(["ffmpeg", "-h", "full"], capture_output=True).stdout
    turn = "-display_rotation {} -i flat.mov" if modern else "-i flat.mov -metadata:s:v rotate={}"
    ffmpeg(f"{turn.format(degrees)} -c copy turned.mov")
    ffmpeg("-i turned.mov -frames:v 1 shown.png")

    _, frame = next(open_clip(tmp_path / "turned.mov", Camera()).frames())

    assert frame[:8, :8].max() < 100
    np.testing.assert_array_equal(frame > 128, read_image(tmp_path / "shown.png") > 128)


def test_undecoded_jpegs_keep_their_rate(tmp_path):
    (path,) = Simulator(cameras=1, size=(64, 48), fps=20).save(tmp_path)

    assert [t for t, _ in open_clip(path, Camera()).frames()] == pytest.approx(np.arange(20) / 20)


def times_of(path, camera=None, fps=None):
    return [t for t, _ in open_clip(path, camera or Camera(), fps).frames()]


@pytest.mark.parametrize("name", ["a.h264", "a.hevc", "a.mjpeg"])
def test_a_bare_stream_is_given_no_made_up_rate(ffmpeg, tmp_path, name):
    ffmpeg(f"-loop 1 -r 50 -i corner.png -frames 6 -pix_fmt yuvj420p {name}")
    path, right = (tmp_path / name).rename(tmp_path / "video"), pytest.approx(np.arange(6) / 50)

    try:
        assert times_of(path) == right  # some releases of OpenCV find the rate in the stream
    except InputError as error:
        assert "--fps" in str(error)
    assert times_of(path, fps=50) == right and times_of(path, Camera(fps=50)) == right
    assert open_grabber(Camera(device=str(path), fps=50)).fps == 50


def test_a_matroska_file_with_no_length_keeps_its_25_fps(ffmpeg, tmp_path):
    ffmpeg("-loop 1 -r 25 -i corner.png -frames 3 -c:v ffv1 -live 1 a.mkv")

    assert times_of(tmp_path / "a.mkv", Camera(fps=60)) == pytest.approx([0, 0.04, 0.08])


@pytest.mark.parametrize("clock", [60, 600, 3000])
def test_an_avi_has_the_rate_of_its_frames_and_not_of_its_clock(ffmpeg, tmp_path, clock, caplog):
    ffmpeg(f"-loop 1 -r 30 -i corner.png -frames 9 -c:v ffv1 -enc_time_base 1/{clock} -fps_mode vfr a.avi")
    clip = open_clip(tmp_path / "a.avi", Camera())

    assert (clip.fps, clip.length) == (30, 9)
    assert [t for t, _ in clip.frames()] == pytest.approx(np.arange(9) / 30) and not caplog.text


@pytest.mark.parametrize(("suffix", "factor"), [(".BMP", 1), (".tif", 1), (".Tiff", 257)])
def test_a_folder_of_bitmaps_or_tiffs(tmp_path, suffix, factor):
    picture = GREY if factor == 1 else GREY.astype(np.uint16) * factor
    (tmp_path / f"Image1{suffix}").write_bytes(cv2.imencode(suffix.lower(), picture)[1])

    ((_, frame),) = open_clip(tmp_path, Camera()).frames()

    np.testing.assert_array_equal(frame, picture, strict=True)


def tiff(order, *sides):
    """Of GREY, with these tags before the rest."""
    tags = [*sides, (258, 8), (262, 1), (273, 8), (279, 48)]
    entries = b"".join(struct.pack(order + "HHIH2x", tag, 3, 1, value) for tag, value in tags)
    start = {"<": b"II", ">": b"MM"}[order] + struct.pack(order + "HI", 42, 56)
    return start + GREY.tobytes() + struct.pack(order + "H", len(tags)) + entries + bytes(4)


def test_a_big_endian_tiff_is_read_and_one_of_floats_is_named(tmp_path):
    (path := tmp_path / "a.tif").write_bytes(tiff(">", (256, 8), (257, 6)))
    np.testing.assert_array_equal(read_image(path), GREY)

    cv2.imwrite(str(path), GREY.astype(np.float32))
    with pytest.raises(InputError, match=r"a\.tif has pixels of type float32"):
        read_image(path)


def claiming(suffix, true, claimed):
    return cv2.imencode(suffix, GREY)[1].tobytes().replace(true, claimed, 1)


HUGE = {
    "png": claiming(".png", struct.pack(">II", 8, 6), struct.pack(">II", 20_000, 20_000)),
    "jpg": claiming(".jpg", struct.pack(">HH", 6, 8), struct.pack(">HH", 20_000, 20_000)),
    "bmp": claiming(".bmp", struct.pack("<ii", 8, 6), struct.pack("<ii", 20_000, -20_000)),
    "pgm": b"P5\n# 8 6\n20000\t20000 255\n",
    "tif": tiff("<", (256, 20_000), (257, 20_000)),
    "tif that says both": tiff(">", (256, 20_000), (257, 20_000), (256, 8), (257, 6)),
    "tif with one huge tile": tiff("<", (256, 8), (257, 6), (322, 20_000), (323, 20_000)),
}


@pytest.mark.parametrize("form", HUGE)
def test_a_huge_picture_is_refused_by_its_header_whatever_its_name(tmp_path, form):
    (path := tmp_path / "huge.png").write_bytes(HUGE[form])
    for source in (tmp_path, path):
        with pytest.raises(InputError, match=r"huge\.png is 20000x20000 pixels"):
            open_clip(source, Camera())


def test_a_picture_with_less_than_its_header_says_is_damaged_and_one_with_far_more_is_refused(tmp_path):
    for data in (b"P5 8000 8000 255\n", b"P5 " + b"9" * 5000 + b" 6 255\n", b"II*\0\xff\xff\xff\xff", b"BM"):
        (path := tmp_path / "a.pgm").write_bytes(data)
        assert read_image(path) is None

    path.write_bytes(b"P5 8 6 255\n")
    os.truncate(path, 1 << 33)
    with pytest.raises(InputError, match=r"a\.pgm is far too long"):
        read_image(path)


@pytest.mark.linux("named pipes")
def test_what_is_no_file_is_refused_at_once(tmp_path):
    os.mkfifo(pipe := tmp_path / "0.png")
    for path in (pipe, Path("/dev/zero"), tmp_path / f"{'9' * 5000}.png"):
        for read in (read_image, times_of):
            with pytest.raises(InputError, match=path.name):
                read(path)
    with pytest.raises(InputError, match="is a device or a pipe"):
        times_of(tmp_path)
