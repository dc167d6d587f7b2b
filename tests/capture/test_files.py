"""Pictures and videos as other programs write them."""

import shutil
import subprocess

import cv2
import numpy as np
import pytest
from support.tables import small_table, track

from tracker.capture import decoder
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
