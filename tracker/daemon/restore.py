"""Putting a backup in its place: all of it, or nothing."""

import logging
import os
import re
from collections.abc import Collection
from pathlib import Path

import tomlkit

from tracker.backends.choice import choose_backend
from tracker.calibration import exam_file, lesson_file
from tracker.calibration.lens_file import load_lens
from tracker.capture.live import check_cameras
from tracker.config import Config, load_config
from tracker.daemon.backup import HEADER, Header, beside, check_coherent, lens_name
from tracker.errors import InputError, RunError
from tracker.output.kinds import kind_of, output_beside
from tracker.settings import CALIBRATION, CONFIG, LESSON, Settings, load_settings
from tracker.support.addresses import listening_address
from tracker.support.archives import unpacked
from tracker.support.contents import Contents
from tracker.support.files import read_bytes, read_text, read_versioned
from tracker.support.network import check_own_host
from tracker.support.saving import New, save_together
from tracker.support.writing import make_parent

log = logging.getLogger(__name__)

NAMES = r"backup\.json|config\.toml|calibration(?:-adjustments|-corrections)?\.json|lens-[1-7]"
NAMES += rf"|{re.escape(LESSON)}|{exam_file.NAME}\.json"
# A calibration has about 100 kB, and a lens file a few MB at most.
MOST_BYTES = 64_000_000 + lesson_file.MOST_BYTES
COMPANIONS = Contents.CALIBRATION, Contents.ADJUSTMENTS, Contents.CORRECTIONS
PLAIN_LENS_NAME = re.compile(r"\w[\w -]{0,99}(\.(?:json|ya?ml|xml|txt))")


def restore_backup(backup: Path, config: Path, calibration: Path) -> list[Path]:
    """Return the files that it has changed."""
    if len({os.path.realpath(each) for each in (backup, config, *beside(calibration))}) < 5:
        raise InputError("The backup, the config and the calibration must be different files.")
    with unpacked(backup, "backup", HEADER, NAMES, MOST_BYTES) as folder:
        header = read_versioned(folder / HEADER, Header, "backup", "Copy it again.")
        if lacking := {CONFIG, *header.files} - {each.name for each in folder.iterdir()}:
            raise InputError(f"The backup {backup} is damaged: it lacks {min(lacking)[:80]!r}.")
        settings = load_settings(folder / CONFIG, folder / CALIBRATION, "optional", taught=False)
        _check_startable(settings, config, backup)
        files = {
            target: New(read_bytes(source, "file") if source.exists() else None, contents)
            for target, source, contents in zip(
                beside(calibration), beside(folder / CALIBRATION), COMPANIONS, strict=True
            )
        }
        text = read_bytes(folder / CONFIG, "config")
        document = tomlkit.parse(written := read_text(folder / CONFIG, "config"))
        lenses = _lenses(document, folder, config, files)
        files |= _lesson(document, folder / LESSON, config, calibration)
        exams = exam_file.exams_path(calibration)  # those that it has besides stay
        files |= {
            exams / f"{each.name}.json": New(each.to_json()) for each in exam_file.certificates_in(folder)
        }
    stubs = [] if header.with_secrets else _complete_urls(document, _in_place(config))
    text = text if (edited := tomlkit.dumps(document)) == written else edited.encode()
    files |= {path: New(data, Contents.LENS) for path, data in lenses.items()}
    files[config] = New(text, Contents.CONFIG, private_to=calibration.parent)  # the daemon owns that folder
    for path in files:
        make_parent(path)
    changed = save_together(files)
    for stub in stubs:
        log.warning("This backup is from the page. In %s, replace %s by the whole URL.", config, stub)
    return changed


def _check_startable(settings: Settings, config: Path, backup: Path) -> None:
    """A table that works is not given files from which its daemon would not start."""
    new, folder = settings.config, config.absolute().parent
    try:
        check_coherent(settings)
        if any(camera.device for camera in (*new.camera, *_in_place(config).camera)):
            check_cameras(new)
        for spec in new.output.targets:
            kind_of(output_beside(folder, spec)).check_place(made=folder)
        if address := listening_address(new.daemon.web or ""):
            check_own_host(address[0])
        if new.detection.backend == "opencl" or new.detection.device:
            choose_backend(settings.rig())
    except (InputError, RunError) as error:
        raise InputError(
            f"No daemon could start from {backup} here, so nothing is restored. {error}\n"
            f"To correct it: unpack it, edit its {CONFIG}, and zip it again."
        ) from error


def _in_place(config: Path) -> Config:
    """One that is missing or broken is about to be replaced."""
    try:
        return load_config(config)
    except InputError:
        return Config()


def _complete_urls(document: tomlkit.TOMLDocument, present: Config) -> list[str]:
    """Give each stub of a URL the whole one that the table has for it. Return the stubs that are left."""
    stubs, known = [], dict(enumerate(present.camera))
    for index, camera in enumerate(document.get("camera", ())):
        if "://" not in (stub := camera.get("device", "")):
            continue
        alike = [n for n, each in known.items() if each.shown_device == stub]
        if alike:
            best = max(alike, key=lambda n: (known[n].name == camera.get("name"), n == index))
            camera["device"] = known[best].device
        else:
            stubs.append(str(stub))
    return stubs


def _lenses(
    document: tomlkit.TOMLDocument, folder: Path, config: Path, taken: Collection[Path]
) -> dict[Path, bytes]:
    """A backup may name any path for a lens. That name stays only where it can do no harm."""
    files = dict[Path, bytes]()
    for index, camera in enumerate(document.get("camera", ())):
        if not (name := camera.get("lens")):
            continue
        load_lens(source := folder / lens_name(index), index)
        lens, path = read_bytes(source, "lens"), config.parent / name
        if _holds(path, lens) and path not in taken:
            continue
        is_free = not (
            os.path.lexists(path) or path in taken or path == config or files.get(path, lens) != lens
        )
        if not (PLAIN_LENS_NAME.fullmatch(name) and is_free):
            suffix = found[1] if (found := PLAIN_LENS_NAME.fullmatch(Path(name).name)) else ".txt"
            path = config.with_name(f"{config.stem}.{lens_name(index)}{suffix}")
            camera["lens"] = path.name
        files[path] = lens
    return files


def _lesson(document: tomlkit.TOMLDocument, source: Path, config: Path, calibration: Path) -> dict[Path, New]:
    """A backup may name any path for it. Unless that holds it already, it goes beside the calibration."""
    lesson = None
    if source.exists():
        lesson_file.load_lesson(source)
        lesson = read_bytes(source, "lesson", lesson_file.MOST_BYTES)
    if name := document.get("detection", {}).get("lesson"):
        if lesson and _holds(config.parent / name, lesson):
            return {}
        del document["detection"]["lesson"]
    return {lesson_file.lesson_path(calibration): New(lesson, Contents.LESSON)}


def _holds(path: Path, data: bytes) -> bool:
    return (
        os.access(path, os.R_OK)
        and path.is_file()
        and path.stat().st_size == len(data)
        and path.read_bytes() == data
    )
