import json
import shutil
import stat
import zipfile
from pathlib import Path

import pytest
from support.commands import twintouch

from tracker import InputError
from tracker.calibration.exam_file import exams_path
from tracker.daemon.backup import backup_in_use, make_backup
from tracker.daemon.restore import restore_backup
from tracker.settings import load_settings
from tracker.support import places
from tracker.support.system import disk
from tracker.support.writing import make_parent

RELEASED = Path(__file__).parents[1] / "released"
CONFIG = """\ufeff# Caf\u00e9 table\r
[[camera]]\r
device = "rtsp://admin:hunter2@camera/1"\r
lens = "{lens}"  # measured in May\r
"""


class Table:
    def __init__(self, folder):
        self.folder, self.files = folder, (folder / "table.toml", folder / "fitted.json")

    def build(self, lens="left.json"):
        for folder in self.folder, (self.folder / lens).parent:
            folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(RELEASED / "d4dcf45/lens.json", self.folder / lens)
        self.files[0].write_bytes(CONFIG.format(lens=lens).encode())
        for each in (RELEASED / "2ec40c7").glob("calibration*.json"):
            shutil.copy(each, self.folder / each.name.replace("calibration", "fitted"))
        return self

    def backup(self, by_page=False):
        data = (
            backup_in_use(load_settings(*self.files), self.files[0], exams_path(self.files[1]))
            if by_page
            else make_backup(*self.files)
        )
        (path := self.folder.with_suffix(".zip")).write_bytes(data)
        return path

    def contents(self):
        return {each.name: each.read_bytes() for each in self.folder.rglob("*") if each.is_file()}


@pytest.fixture
def old(tmp_path):
    return Table(tmp_path / "old").build()


@pytest.fixture
def new(tmp_path):
    return Table(tmp_path / "card/new")


def repacked(path, change=lambda files: files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in change(files).items():
            archive.writestr(name, data)
    return path


def test_the_commands_bring_every_file_back_byte_for_byte(old, new, tmp_path):
    for command, table in ("backup", old), ("restore", new):
        twintouch(command, tmp_path / "b.zip", "--config", table.files[0], "--calibration", table.files[1])

    assert new.contents() == old.contents() and len(old.contents()) == 5
    assert not any(stat.S_IROTH & disk.mode_of(each) for each in (tmp_path / "b.zip", new.files[0]))


def test_what_is_replaced_is_kept_and_what_the_backup_lacks_is_set_aside(old, new):
    (old.folder / "fitted-adjustments.json").unlink()
    new.build().files[0].write_text("# mine")

    changed = restore_backup(old.backup(), *new.files)

    assert {each.name for each in changed} == {"table.toml", "fitted-adjustments.json"}
    assert new.contents()["table.toml.previous"] == b"# mine"
    assert new.contents().keys() - old.contents().keys() == {f"{each.name}.previous" for each in changed}


@pytest.mark.parametrize(
    "lens", ["../outside.json", ".profile", "lenses/left.json", "notes.txt", "{}/far.json"]
)
def test_a_lens_is_written_only_beside_the_config_and_over_nothing(lens, new, tmp_path):
    old = Table(tmp_path / "old").build(lens := lens.format(tmp_path.as_posix()))
    backup, measured = old.backup(), (old.folder / lens).read_bytes()
    (old.folder / lens).unlink()
    new.folder.mkdir(parents=True)
    (new.folder / "notes.txt").write_text("mine")

    changed = restore_backup(backup, *new.files)

    restored = Path(load_settings(*new.files).config.camera[0].lens)
    assert restored.name.startswith("table.lens-1.") and restored.read_bytes() == measured
    assert {each.parent for each in changed} == {new.folder} and new.contents()["notes.txt"] == b"mine"
    assert "# measured in May" in new.files[0].read_text()


def test_a_backup_that_was_packed_again_with_strangers_in_it_writes_only_ours(old, new, tmp_path):
    strangers = dict.fromkeys(
        ["../evil", f"{tmp_path}/evil", "table/../evil", "__MACOSX/table/._backup.json"], ""
    )
    backup = repacked(
        old.backup(), lambda files: {f"table/{name}": files[name] for name in files} | strangers
    )

    restore_backup(backup, *new.files)

    assert new.contents() == old.contents() and not list(tmp_path.rglob("evil"))


def with_config(more):
    return lambda files: files | {"config.toml": files["config.toml"] + more.encode()}


def without(name):
    return lambda files: {each: data for each, data in files.items() if each != name}


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (without("backup.json"), "one backup.json"),
        (without("calibration.json"), "lacks 'calibration.json'"),
        (lambda files: files | {"calibration.json": b"{"}, r"old.zip.calibration.json is damaged"),
        (lambda files: files | {"config.toml": b"[surface]\nwidth_mm = 99"}, "for a surface of"),
        (with_config('[output]\ntargets = ["future:1"]'), "is not an output"),
        (with_config('[output]\ntargets = ["jsonl:gone/out"]'), "no folder"),
        (with_config('[daemon]\nweb = "203.0.113.9:8080"'), "no address of this machine"),
        (with_config('[[camera]]\ndevice = "second"'), "for 1 camera, not 2"),
        (lambda files: files | {"lens-1": b"?"}, "lens"),
        (lambda files: files | {"backup.json": json.dumps({"version": 3})}, "Upgrade twintouch"),
        (lambda files: files | {"lens-2": bytes(80_000_000)}, "too large"),
    ],
)
def test_a_bad_backup_is_refused_and_changes_nothing(old, new, change, complaint):
    new.build().files[0].write_text("# mine")
    before = new.contents()

    with pytest.raises(InputError, match=complaint):
        restore_backup(repacked(old.backup(), change), *new.files)

    assert new.contents() == before


def test_no_damaged_byte_gets_through(old, new):
    whole = (backup := old.backup()).read_bytes()
    for place in [*range(0, len(whole), 211), *range(len(whole) - 400, len(whole), 3)]:
        backup.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        shutil.rmtree(new.folder, ignore_errors=True)
        try:
            restore_backup(backup, *new.files)
        except InputError:
            assert not new.folder.exists()
        else:
            assert new.contents() == old.contents()


def test_a_disk_that_fills_up_leaves_the_table_as_it_was(old, new, monkeypatch):
    for each in new.build().files:
        each.write_text("mine")
    before, write = new.contents(), disk.write_new

    def fail_at_the_config(path, *rest):
        if new.files[0].name in path.name:
            raise OSError(28, "No space left")
        write(path, *rest)

    monkeypatch.setattr(disk, "write_new", fail_at_the_config)
    with pytest.raises(InputError, match="No space"):
        restore_backup(old.backup(), *new.files)

    assert new.contents() == before


def test_the_pages_backup_has_no_password_and_a_restore_says_so(old, new, caplog):
    restore_backup(old.backup(by_page=True), *new.files)

    assert b"hunter2" not in b"".join(new.contents().values()) and "whole URL" in caplog.text
    assert load_settings(*new.files).calibration == load_settings(*old.files).calibration


def test_a_backup_is_never_written_over_a_config(old):
    assert ".zip" in twintouch("backup", old.files[0], "--config", old.files[0], status=2).stderr


def test_the_pages_backup_leaves_a_table_its_whole_urls(old, caplog):
    before = load_settings(*old.files).config.camera

    restore_backup(old.backup(by_page=True), *old.files)

    assert load_settings(*old.files).config.camera == before and "whole URL" not in caplog.text


def test_a_config_that_all_could_read_gets_no_password_until_they_cannot(old, new):
    new.build().files[0].write_text("# mine")
    new.files[0].chmod(0o644)

    restore_backup(old.backup(), *new.files)

    assert disk.mode_of(new.files[0]) == 0o600


def test_neither_a_report_nor_a_bare_backup_replaces_a_backup(old):
    whole = (backup := old.backup()).read_bytes()

    for command in "backup", "report":
        assert "is a backup with a" in twintouch(command, backup, "--config", old.files[0], status=2).stderr

    assert backup.read_bytes() == whole


def test_a_second_table_is_never_given_the_firsts_calibration(old, new):
    make_parent(usual := places.calibration_for(None))
    usual.write_text("the first table's")
    backup, (config, calibration) = old.backup(), new.files

    for words in ["backup", "b.zip"], ["restore", backup], ["corrections"]:
        assert "--calibration" in twintouch(*words, "--config", config, cwd=old.folder, status=2).stderr
    twintouch("restore", backup, "--config", config, "--calibration", calibration)
    calibration.unlink()
    twintouch("restore", backup, "--config", config)

    assert calibration.exists() and usual.read_text() == "the first table's"
    assert "--out" in twintouch("calibrate", "--config", config, status=2).stderr


@pytest.mark.parametrize("by_page", [False, True])
@pytest.mark.parametrize("by_key", [False, True])
def test_a_lesson_goes_with_its_table(old, tmp_path, lesson, by_page, by_key):
    if by_key:
        old.files[0].write_bytes(
            old.files[0].read_bytes() + f'[detection]\nlesson = "{lesson.as_posix()}"\n'.encode()
        )
    taught = (lesson if by_key else lesson.rename(old.folder / "fitted.lesson")).read_bytes()
    backup, new = old.backup(by_page), Table(tmp_path / "other")
    lesson.unlink(missing_ok=True)

    restore_backup(backup, *new.files)

    assert load_settings(*new.files).lesson.path.read_bytes() == taught
    assert dict(load_settings(*new.files).files())["calibration.lesson"] == taught  # as a report has it


def test_a_lesson_with_a_damaged_picture_is_not_backed_up(old, lesson):
    data = bytearray(lesson.read_bytes())
    data[data.rindex(b"\xff\xd9") - 20] ^= 1
    (old.folder / "fitted.lesson").write_bytes(data)

    with pytest.raises(InputError, match=r"fitted\.lesson is damaged.*\.previous"):
        old.backup()


def test_a_backup_with_no_lesson_sets_the_tables_aside(old, lesson):
    backup, taught = old.backup(), lesson.rename(old.folder / "fitted.lesson").read_bytes()

    restore_backup(backup, *old.files)

    assert not load_settings(*old.files).lesson and old.contents()["fitted.lesson.previous"] == taught
