"""Teaching from a recording, and the life of a lesson's file."""

import functools
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from support.commands import json_lines, twintouch
from support.lessons import CONFIG, COUNTS, frame_sets, hands, settings_of, teach

from tracker import InputError, Tracker
from tracker.calibration.lesson_file import MOST_TAKES, load_lesson
from tracker.config import Config
from tracker.detect.binarize.native import NativeBackend
from tracker.detect.scorer import trained_scorer
from tracker.errors import RunError
from tracker.output.outputs import Outputs
from tracker.pipeline import Weights
from tracker.runtime.health import health_of
from tracker.runtime.loop import Loop
from tracker.settings import Settings
from tracker.teaching import learner, lessons, study
from tracker.teaching.apart import Apart
from tracker.teaching.layers import forwards
from tracker.teaching.prompts import told
from tracker.teaching.refit import remembered
from tracker.teaching.take import film


def config_with(lesson):
    (path := lesson.with_name("config.toml")).write_text(f'{CONFIG}[detection]\nlesson = "{lesson.name}"\n')
    return path


def downs(config, table):
    with Tracker.open(config, backend="opencv") as tracker:
        return sum(each.state == "down" for shot in table.shots() for each in tracker.process(*shot))


def edit(lesson, change):
    with zipfile.ZipFile(lesson) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(lesson, "w") as archive:
        for name, data in change(files).items():
            archive.writestr(name, data)


def with_header(change):
    return lambda files: files | {"lesson.json": json.dumps(change(json.loads(files["lesson.json"])))}


def test_a_finger_that_was_never_found_is_found_in_other_strokes_and_a_palm_still_is_none(lesson):
    (untaught := lesson.with_name("untaught.toml")).write_text(CONFIG)
    other = {"thumb_mm": 18, "shift_mm": 15, "seed": 1}

    assert downs(untaught, hands(**other)) == 2
    assert downs(config_with(lesson), hands(**other)) == 3


def test_it_does_not_forget_what_it_was_not_shown(lesson):
    taught = Weights.of(replace(settings_of(), lesson=load_lesson(lesson)).rig()).scorer
    old, new = (forwards(each.layers, remembered())[-1][:, 1] for each in (trained_scorer(), taught))

    assert np.mean(new[old > 3] > 0) > 0.99 and np.mean(new[old < -3] < 0) > 0.99


def test_weights_that_are_worse_are_not_used(tmp_path, monkeypatch):
    shipped = trained_scorer()
    blind = replace(shipped, layers=(*shipped.layers[:-1], 0 * shipped.layers[-1] - 1))
    monkeypatch.setattr(learner, "refit", lambda *_: blind)

    lesson, lines = teach(tmp_path / "bad.lesson", hands(thumb_mm=6))

    assert "the old ones stay" in lines[-1] and not replace(settings_of(), lesson=lesson).rig().taught


def test_a_fresh_take_that_does_worse_replaces_no_lesson(lesson, monkeypatch):
    shipped, stored = trained_scorer(), lesson.read_bytes()
    blind = replace(shipped, layers=(*shipped.layers[:-1], 0 * shipped.layers[-1] - 1))
    monkeypatch.setattr(learner, "refit", lambda *_: blind)
    take = film(frame_sets(hands(thumb_mm=6)), settings_of(), told(COUNTS))

    with pytest.raises(RunError, match="worse than no lesson"):
        lessons.add_take(take, settings_of(), lesson, lambda share: None, afresh=True)
    assert lesson.read_bytes() == stored


def test_a_take_with_the_other_polarity_is_not_added(lesson):
    stored, settings = lesson.read_bytes(), replace(settings_of(), lesson=load_lesson(lesson))

    with pytest.raises(InputError, match="These fingers are dark"):
        teach(lesson, hands(6, polarity="dark"), settings=settings)
    assert lesson.read_bytes() == stored


def test_it_remembers_a_surface_that_the_config_does_not_give(lesson):
    taught, given = load_lesson(lesson), Config(surface={"width_mm": 500, "height_mm": 300})

    assert Settings(lesson=taught).config.surface == settings_of().config.surface
    assert Settings(given, lesson=taught).config.surface == given.surface


def test_a_count_that_is_taken_on_trust_is_named(tmp_path):
    lines = teach(tmp_path / "table.lesson", hands(thumb_mm=19)).lines

    assert any("Not all look like fingers in 1.2-3.8:3" in each for each in lines)


def test_a_take_is_added_and_undone(lesson):
    first = load_lesson(lesson)
    second = teach(lesson, hands(thumb_mm=20, seed=2), settings=replace(settings_of(), lesson=first)).lesson

    assert len(second.takes) == 2 and second.weights != first.weights
    assert lessons.undo(second).lesson == first
    assert lessons.undo(first).lesson is None and not lesson.exists()
    assert load_lesson(lesson.with_name("table.lesson.previous")).weights == first.weights


def test_a_full_lesson_takes_no_more(lesson):
    edit(lesson, with_header(lambda header: header | {"takes": header["takes"] * MOST_TAKES}))

    with pytest.raises(InputError, match="is full"):
        teach(lesson, settings=replace(settings_of(), lesson=load_lesson(lesson)))


@pytest.mark.parametrize(
    "change",
    [
        with_header(lambda header: header | {"takes": [header["takes"][0] | {"base": "an older one"}]}),
        lambda files: files | {"take-1/score.f32": b"of another size"},
    ],
)
def test_after_an_upgrade_it_is_learnt_again_from_its_pictures(lesson, change):
    edit(lesson, change)
    stored = lesson.read_bytes()

    assert downs(config_with(lesson), hands(seed=1)) == 3 and lesson.read_bytes() == stored


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (with_header(lambda header: header | {"version": 2}), "Upgrade twintouch"),
        (with_header(lambda header: header | {"takes": []}), "is damaged"),
        (lambda files: {"other.txt": b""}, "Is it the right file"),
    ],
)
def test_a_lesson_that_cannot_be_read_is_refused(lesson, change, cause):
    edit(lesson, change)

    with pytest.raises(InputError, match=cause):
        Tracker.open(config_with(lesson))


@pytest.mark.parametrize(
    ("counts", "cause"),
    [
        (["0-0.9:1", "1.2-3.8:3"], "0-0.9:1 has at most 0"),
        (["1.2-3.8:4"], "has at most 3"),
        (["1.2-3.8:1"], "has more"),
        (["0-0.9:0"], "needs fingers too"),
        (["1.2-1.6:3"], "1 s or more"),
        (["1.2-3.8:3", "40-90:1"], "ends at 5.9 s"),
    ],
)
def test_counts_that_the_pictures_contradict_write_nothing(tmp_path, counts, cause):
    with pytest.raises(InputError, match=cause):
        teach(tmp_path / "table.lesson", hands(thumb_mm=6), counts)

    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "spans", [["1-2"], ["2-1:1"], ["1-2:41"], ["a-b:1"], ["1-3:1", "2-4:1"], ["0-181:1"]]
)
def test_a_mistyped_count_is_named(spans):
    with pytest.raises(InputError, match="--fingers"):
        told(spans)


def test_the_polarity_comes_from_the_fingers_unless_the_config_has_one(tmp_path):
    taught = teach(tmp_path / "table.lesson", hands(6, polarity="dark")).lesson

    assert replace(settings_of(), lesson=taught).config.detection.polarity == "dark"
    assert not replace(settings_of(polarity="bright"), lesson=taught).rig().taught
    with pytest.raises(InputError, match='polarity = "dark"'):
        teach(tmp_path / "other.lesson", hands(6, polarity="dark"), settings=settings_of(polarity="bright"))


def test_a_surface_that_the_fingers_contradict_is_questioned(tmp_path):
    settings = settings_of()
    large = settings.written.model_copy(
        update={"surface": settings.config.surface.model_copy(update={"width_mm": 1500, "height_mm": 1000})}
    )

    with pytest.raises(InputError, match=r"Is it about [234]\d0 mm wide"):
        teach(tmp_path / "table.lesson", hands(6), settings=replace(settings, written=large))


def test_broad_fingers_do_not_put_the_surface_in_doubt(monkeypatch):
    first = study.read(film(frame_sets(hands(6)), settings_of(), told(COUNTS)))
    monkeypatch.setattr(study.Study, "merit", property(lambda own: 0 if own is first else 8))
    monkeypatch.setattr(study, "read", lambda take: first._replace(take=take))

    found = study._looked_at_otherwise(first, any_polarity=True)

    assert found.take.settings.config.detection.finger_mm == first.take.settings.config.detection.finger_mm


@pytest.mark.parametrize(("gain", "width_mm", "cause"), [(1, 300, None), (3, 300, "light"), (1, 500, "lens")])
def test_it_says_when_it_is_stale(lesson, gain, width_mm, cause):
    table, settings = hands(), replace(settings_of(), lesson=load_lesson(lesson))
    table.gain, table.seconds = (lambda t: gain), 0.9
    surface = settings.config.surface.model_copy(update={"width_mm": width_mm})
    settings = replace(settings, written=settings.written.model_copy(update={"surface": surface}))
    (loop := Loop(settings, NativeBackend(), Outputs(settings.config))).run(frame_sets(table))

    stale = health_of(loop)["lesson"]["stale"]

    assert cause in stale if cause else stale is None


def test_the_command_and_a_take_as_a_recording(tmp_path):
    (video,) = hands().save(tmp_path)
    config, path = config_with(tmp_path / "table.lesson"), tmp_path / "table.lesson"

    told = twintouch("teach", video, *(f"--fingers={each}" for each in COUNTS), "--config", config).stdout
    zipfile.ZipFile(path).extractall(tmp_path / "unpacked")
    twintouch("teach", tmp_path / "unpacked/take-1", "--out", tmp_path / "again.lesson")
    frames = json_lines(twintouch("replay", video, "--config", config).stdout)

    assert "Before: 0 stray events, 0% of frames right. After: 0 stray events, 100%" in told
    assert load_lesson(tmp_path / "again.lesson").in_use and max(len(each["touches"]) for each in frames) == 3
    assert "a config" in twintouch("teach", video, "--fingers=1.2-3.8:3", "--out", config, status=2).stderr
    assert "untaught" in twintouch("teach", "--undo", "--config", config).stdout


def test_what_another_command_taught_meanwhile_is_not_lost(lesson):
    known = load_lesson(lesson)
    teach(lesson, hands(thumb_mm=20, seed=2))

    assert len(load_lesson(lesson).takes) == 2
    with pytest.raises(InputError, match="Reload first"):
        lessons.undo(known)


def test_work_apart_has_the_callers_folder_and_names_its_failure(lesson, monkeypatch):
    monkeypatch.chdir(lesson.parent)
    relative = load_lesson(lesson.relative_to(lesson.parent))

    assert Apart(functools.partial(lessons.undo, relative)).result().lesson is None and not lesson.exists()
    with pytest.raises(RunError, match="It failed: TypeError"):
        Apart(len).result()
