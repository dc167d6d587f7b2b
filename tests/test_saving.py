"""A slip of a name loses nothing."""

import contextlib
import os
import shutil
from pathlib import Path

import pytest
from support.commands import json_lines, twintouch

from tracker import InputError
from tracker.support.claims import Claims
from tracker.support.contents import Contents
from tracker.support.saving import New, finish_saving, save, save_together

RELEASED = Path(__file__).parent / "released"


def contents(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir() if each.is_file()}


def test_the_first_file_that_was_replaced_stays_with_the_latest(tmp_path):
    for n in *range(10), 9:
        save(tmp_path / "a", b"%d" % n)

    older = {"a.previous-1": b"0", "a.previous-6": b"5", "a.previous-7": b"6", "a.previous-8": b"7"}
    assert contents(tmp_path) == {"a": b"9", "a.previous": b"8", **older}


@pytest.mark.linux("links and modes")
def test_a_link_stays_and_a_file_keeps_its_mode(tmp_path):
    (tmp_path / "link").symlink_to(real := tmp_path / "real")
    real.touch(0o640)

    save(tmp_path / "link", b"new")

    assert real.read_bytes() == b"new" and real.stat().st_mode & 0o777 == 0o640


@pytest.mark.linux("nameless files")
def test_a_disk_with_no_links_keeps_it_too(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    save(tmp_path / "a", b"old")
    monkeypatch.setattr(os, "O_TMPFILE", os.O_DIRECTORY)  # it fails as on FAT
    monkeypatch.setattr(os, "link", refuse)
    save(tmp_path / "a", b"new")

    assert contents(tmp_path) == {"a": b"new", "a.previous": b"old"}


def test_a_damaged_calibration_gives_way_to_a_new_one(tmp_path):
    (path := tmp_path / "calibration.json").write_bytes(bytes(99))

    save(path, b"{}", Contents.CALIBRATION)

    assert contents(tmp_path)["calibration.json.previous"] == bytes(99)


@pytest.mark.parametrize("name", ["calibration.json", "calibration-adjustments.json", "config.toml"])
def test_no_command_puts_another_thing_in_the_place_of_a_tables_file(tmp_path, film, name):
    path = Path(shutil.copy(RELEASED / "2ec40c7" / name, tmp_path))
    before = contents(tmp_path)

    for words in (
        ["lens", RELEASED / "d4dcf45/lens.json", "--out", path],
        ["send-test", "--output", f"jsonl:{path}"],
    ):
        assert "so it is not replaced" in twintouch(*words, status=2).stderr

    assert contents(tmp_path) == before


def killed_at(step, files):
    """Save them in a child that dies before this many of its changes to a folder. Return whether it did."""
    if not (child := os.fork()):
        steps = iter(range(99))
        for name in "rename", "replace", "link", "unlink":
            call = getattr(os, name)
            setattr(
                os, name, lambda *a, call=call, **k: os._exit(9) if next(steps) == step else call(*a, **k)
            )
        save_together(files)
        os._exit(0)
    return os.waitpid(child, 0)[1] != 0


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.linux("fork")
def test_after_a_kill_at_any_step_all_are_old_or_all_are_new(tmp_path):
    outcomes, step = set(), 0
    while True:
        (folder := tmp_path / str(step)).mkdir()
        for name in "abc":
            (folder / name).write_text("old")
        killed = killed_at(
            step, {folder / "a": New(b"new"), folder / "b": New(None), folder / "c": New(b"new")}
        )
        finish_saving(folder / "c")
        now = contents(folder)
        outcomes.add(tuple(map(now.get, "abc")))
        assert all(b"old" in (now.get(name), now.get(f"{name}.previous")) for name in "abc")
        if not killed:
            break
        step += 1

    assert outcomes == {(b"old",) * 3, (b"new", None, b"new")}


def test_a_file_that_cannot_be_renamed_leaves_the_others_as_they_were(tmp_path, monkeypatch):
    def replace(path, target):
        if target.name == "c" and path.name == ".c.new":
            raise OSError(16, "Device or resource busy")  # as a file that is mounted into a container
        return os.replace(path, target)  # noqa: PTH105

    for name in "ac":
        (tmp_path / name).write_text("old")
    monkeypatch.setattr(Path, "replace", replace)

    with pytest.raises(InputError, match="busy"):
        save_together({tmp_path / name: New(b"new") for name in "abc"})

    assert {
        name: data for name, data in contents(tmp_path).items() if "previous" not in name
    } == dict.fromkeys("ac", b"old")


def test_markers_names_every_page_sets_old_ones_aside_and_spares_a_drawing(tmp_path):
    log = twintouch("markers", "--ids", "0-49", cwd=tmp_path).stderr
    assert len(pages := contents(tmp_path)) == 9 and all(name in log for name in pages)

    twintouch("markers", "--ids", "10-17", cwd=tmp_path)
    assert {each.name for each in tmp_path.glob("*.svg")} == {"markers.svg", "markers-2.svg"}
    assert all(contents(tmp_path)[f"{name}.previous"] == data for name, data in pages.items())

    (tmp_path / "markers-3.svg").write_text("<svg/>")
    assert "no sheet of tags" in twintouch("markers", "--ids", "0-20", cwd=tmp_path, status=2).stderr


def test_a_configs_json_lines_lie_beside_it_and_the_last_runs_are_kept(tmp_path):
    (folder := tmp_path / "table").mkdir()
    (folder / "c.toml").write_text('[output]\ntargets = ["jsonl:out.jsonl"]')
    (folder / "out.jsonl").write_text("mine")

    twintouch("send-test", "--config", "table/c.toml", cwd=tmp_path)

    assert (
        json_lines((folder / "out.jsonl").read_text()) and contents(folder)["out.jsonl.previous"] == b"mine"
    )


def test_a_replay_keeps_clear_of_a_running_daemons_outputs(tmp_path, film):
    config, lines = tmp_path / "c.toml", tmp_path / "out.jsonl"
    config.write_text('[output]\ntargets = ["jsonl:out.jsonl", "serial:nowhere"]')
    lines.write_text("the daemon's")
    words = "replay", *film.videos, "--config", config, "--backend", "opencv"

    with contextlib.closing(Claims()) as daemons:
        daemons.take([config, lines])
        assert '"down"' in twintouch(*words).stdout
        assert "daemon is writing" in twintouch(*words, "--output", f"jsonl:{lines}", status=2).stderr

    assert contents(tmp_path).keys() == {"c.toml", "out.jsonl"} and lines.read_text() == "the daemon's"
