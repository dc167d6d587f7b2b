"""The Debian package, through its life on a clean system. The tests follow each other."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from container import booted, bootstrapped
from support.commands import eventually, twintouch

from tracker.version import version

TABLE = """
[daemon]
name = "Lobby"
web = "0.0.0.0:8080"
keep_last_s = 3
[output]
targets = ["jsonl:/var/lib/twintouch/touches.jsonl"]
""" + "".join(f'[[camera]]\ndevice = "/srv/gestures-{n}.avi"\n' for n in (1, 2))
FILES = "cat /etc/twintouch/config.toml /var/lib/twintouch/calibration.json /var/lib/twintouch/page-token"
FETCH = (
    "python3 -c 'import ssl, sys, urllib.request as r; "
    "print(r.urlopen(sys.argv[1], context=ssl._create_unverified_context()).read().decode())' '{}'"
)
CODENAMES = {12: "bookworm", 13: "trixie"}
APT = "apt-get --yes --quiet --no-install-recommends --allow-downgrades"


def sh(command, **options):
    return subprocess.run(
        command, shell=True, check=True, stdout=subprocess.PIPE, text=True, **options
    ).stdout


@pytest.fixture(scope="module", params=CODENAMES)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def package(root, release):
    if not (root / ".git").exists():
        pytest.skip("this is not a git checkout")
    return Path(sh(f"scripts/package amd64 {release}", cwd=root).strip())


@pytest.fixture(scope="module")
def debian(package, release, tmp_path_factory):
    if os.geteuid():
        pytest.skip("a container needs root")
    with bootstrapped(tmp_path_factory.mktemp("debian"), CODENAMES[release]) as folder:
        shutil.copy(package, folder / "srv/now.deb")
        sh(
            "dpkg-deb -R now.deb later && sed -i 's/^Version: .*/&.1/' later/DEBIAN/control"
            " && echo later > later/usr/lib/twintouch/tracker/commit.txt && dpkg-deb -Znone -b later",
            cwd=folder / "srv",
        )
        sh(f"chroot {folder} {APT} install --download-only /srv/now.deb")
        with booted(folder) as container:
            yield container


def status(debian):
    return json.loads(debian.attempt("twintouch status --json").stdout or "{}")


def tracks(debian):
    eventually(lambda: status(debian)["strokes"]["lift"] >= 2, 60, lambda: status(debian))
    return status(debian)


def test_lintian_finds_no_error(package):
    assert "E: " not in sh(f"lintian --fail-on error {package}")


def test_two_commands_lead_from_a_bare_system_to_the_page(debian):
    assert "sudo twintouch link" in debian.run(f"{APT} install /srv/now.deb")
    link = debian.run("twintouch link").strip()

    assert (
        link.startswith("https://")
        and "token=" in link
        and "Find the light" in debian.run(FETCH.format(link))
    )
    assert any("/dev/video0" in each for each in status(debian)["problems"])


def test_its_compiled_code_is_used(debian):
    debian.run("cd /usr/lib/twintouch; python3 -c 'from tracker import compiled; assert compiled.kernels()'")


def test_having_no_opencl_is_no_fault(debian):
    findings = json.loads(debian.attempt("twintouch doctor --json").stdout)

    assert [each["level"] for each in findings if "pyopencl" in str(each)] == ["ok"]


def test_the_service_tracks_the_demos_videos(debian, tmp_path):
    twintouch("demo", "--save", sample := tmp_path / "sample", "--backend", "opencv")
    for video in sample.glob("gestures-*.avi"):
        shutil.copy(video, debian.folder / "srv")
    shutil.copy(sample / "calibration.json", debian.folder / "var/lib/twintouch")
    (debian.folder / "etc/twintouch/config.toml").write_text(TABLE)
    debian.run("systemctl reload twintouch")

    now = tracks(debian)
    assert (now["name"], now["version"]) == ("Lobby", version())
    assert debian.run(f"stat -c %U /proc/{now['pid']}") == "twintouch\n"
    assert re.search(
        '"state": "down"', debian.run("twintouch report /srv/bug.zip; twintouch replay /srv/bug.zip")
    )


def test_an_upgrade_a_downgrade_and_a_removal_lose_nothing(debian):
    before = debian.run(FILES)

    debian.run(f"{APT} install /srv/later.deb")
    assert tracks(debian)["version"].endswith("+later")
    debian.run(f"{APT} install /srv/now.deb")
    assert tracks(debian)["version"] == version()
    debian.run(f"twintouch backup /srv/table.zip; {APT} remove twintouch")

    assert debian.attempt("systemctl is-active twintouch || test -e /usr/lib/twintouch").returncode
    assert debian.run(FILES) == before


def test_a_backup_brings_the_table_back_after_a_purge(debian):
    debian.run(f"{APT} purge twintouch; test ! -e /etc/twintouch; {APT} install /srv/now.deb")

    debian.run("twintouch restore /srv/table.zip")

    assert tracks(debian)["name"] == "Lobby"
    assert debian.attempt("runuser -u nobody cat /etc/twintouch/config.toml").returncode


def test_the_alert_rules_do_what_their_tests_say(root, tmp_path):
    # Installed, it would start a server.
    sh("apt-get -qq download prometheus && dpkg -x *.deb .", cwd=tmp_path)

    assert "SUCCESS" in sh(f"{tmp_path}/usr/bin/promtool test rules tests/system/alerts.yml", cwd=root)
