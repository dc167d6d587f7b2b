"""Cameras' passwords and the page's token reach nobody who should not have them."""

import os
import re
import urllib.request

import pytest
from support.commands import eventually, in_background, twintouch
from support.sending import free_port

from tracker.config import parse_config
from tracker.errors import InputError
from tracker.output.kinds import kind_of
from tracker.settings import Settings, load_settings
from tracker.support import places
from tracker.support.addresses import without_secrets
from tracker.support.system import disk
from tracker.support.writing import fill_folder, write_atomically
from tracker.web.access import Access


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtsp://admin:s3cret@127.0.0.1:554/a", "rtsp://127.0.0.1:554"),
        ("rtsp://admin:p@ss w0rd@[::1]:554", "rtsp://[::1]:554"),
        ("http://cam.example/video?psw=s3cret&mail=me@s3cret.example", "http://cam.example"),
        ("rtsp://cam.example:554/user=admin_password=s3cret_channel=1.sdp", "rtsp://cam.example:554"),
        ("rtsps://cam.example/s3cret", "rtsps://cam.example"),
        ("rtsp://admin:p@s3cret/w#rd@127.0.0.1/a", "rtsp://***"),
        ("rtsp://admin:1234/5@127.0.0.1/a", "rtsp://***"),
        ("http://cam.example&pwd=s3cret", "http://***"),
        ("/dev/v4l/by-path/platform-soc@0:usb-0:1:1.0", "/dev/v4l/by-path/platform-soc@0:usb-0:1:1.0"),
    ],
)
def test_a_url_is_shown_as_its_scheme_host_and_port(url, shown):
    assert without_secrets(url) == shown


@pytest.mark.parametrize(
    "line",
    [
        'device = "rtmp://me:s3cret@127.0.0.1"',
        'device = "rtsp:/me:s3cret@127.0.0.1"',
        'device = "me:s3cret@127.0.0.1/stream"',
        'device = "127.0.0.1/video?psw=s3cret"',
        'size = "rtsp://me:s3cret@127.0.0.1"',
    ],
)
def test_a_mistyped_url_is_refused_and_not_repeated(tmp_path, line):
    with pytest.raises(InputError) as refusal:
        parse_config(f"[[camera]]\n{line}", tmp_path / "config.toml")

    assert "s3cret" not in f"{refusal.value} {refusal.value.__cause__}"


def test_a_stored_config_has_its_values_and_no_secret(tmp_path):
    text = """# The password is s3cret.
    camera = [{device = 'http://127.0.0.1:81/v?apikey=s3cret', name = 'a "b"'}, {ignore = [[0, 0, 0.1, 1]]}]
    surface = {width_mm = 500}  # s3cret"""
    config = parse_config(text, tmp_path / "mine.toml")
    fill_folder(tmp_path, Settings(config).files())
    stored = load_settings(tmp_path / "config.toml", None).config

    assert "s3cret" not in (tmp_path / "config.toml").read_text()
    assert stored == parse_config(text.replace("/v?apikey=s3cret", ""), tmp_path / "mine.toml")


@pytest.mark.parametrize(
    "spec",
    [
        "ws://me:s3cret@127.0.0.1:80",
        "tuio:me:s3cret@127.0.0.1:3333",
        "serial:rfc2217://me:s3cret@127.0.0.1:7000",
        "jsonl:https://127.0.0.1/s3cret",
        "rtsp:/me:s3cret@127.0.0.1",
        "mqtt:127.0.0.1?key=s3cret",
    ],
)
def test_a_mistyped_output_is_refused_and_not_repeated(spec):
    with pytest.raises(InputError, match="is not an output") as refusal:
        kind_of(spec)

    assert "s3cret" not in str(refusal.value)


def test_the_secrets_outlive_a_restart_are_private_and_can_be_replaced(own_places):
    first, second = Access("0.0.0.0:1"), Access("0.0.0.0:1")

    assert re.match(r"https://[\d.]+:1/\?token=.{16}", first.link) and first.link == second.link
    assert first.scrape_job() == second.scrape_job()
    assert [disk.mode_of(each) for each in own_places.rglob("*-*") if each.is_file()] == [0o600] * 3
    second.renew("page")
    assert first.link != second.link == Access("0.0.0.0:1").link


def test_two_tables_share_no_secret_and_the_first_keeps_the_token_that_was_there(tmp_path):
    places.state_folder().mkdir(parents=True)
    write_atomically(places.state_folder() / "page-token", b"a" * 16, 0o600)
    for name in "ab":
        (tmp_path / name).touch()

    one, other, again = (Access("0.0.0.0:1", tmp_path / name) for name in "aba")

    assert one.link == again.link != other.link and one.link.endswith("a" * 16)
    assert again.certificate.text == one.certificate.text != other.certificate.text


@pytest.mark.parametrize("name", ["page-token", "page-certificate.pem"])
@pytest.mark.parametrize(
    ("data", "mode"), [(b"", 0o600), (bytes(17), 0o600), (b"\xff" * 17, 0o600), (b"a" * 16, 0o644)]
)
def test_what_is_no_secret_is_replaced(own_places, name, data, mode):
    Access("0.0.0.0:1")
    (path := next(own_places.rglob(name))).unlink()
    disk.write_new(path, data, mode)
    access = Access("0.0.0.0:1")

    assert access.link.partition("=")[2] in path.read_text() or access.certificate.text in path.read_text()
    assert "a" * 16 not in access.link and disk.mode_of(path) == 0o600


def opens(link, port):
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    return b"<html" in browser.open(f"http://127.0.0.1:{port}/?{link.partition('?')[2].strip()}").read()


@pytest.mark.slow
def test_a_log_gets_no_token_and_link_prints_it_for_any_command(film):
    port = free_port()
    with in_background("replay", *film.words, "--backend", "opencv", "--web", f"0.0.0.0:{port}") as replay:
        replay.logs("`twintouch link` prints it")
        done = twintouch("link")

        assert opens(done.stdout, port)
        assert not re.search("token=|[▀▄█]", replay.log + done.stderr)


def test_a_terminal_gets_a_link_that_works(kiosk):
    (screen, terminal), port, shown = os.openpty(), free_port(), bytearray()
    with os.fdopen(screen, "rb", 0) as reader, os.fdopen(terminal):  # noqa: SIM117
        with kiosk.start("run", "--web", f"0.0.0.0:{port}", stderr=terminal):
            eventually(lambda: shown.extend(reader.read(4096)) or "█".encode() in shown)

            assert opens(re.search(rb"https://\S+", shown)[0].decode(), port)
