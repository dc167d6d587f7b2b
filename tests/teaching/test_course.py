"""The page's Teach step, with people who comply, are late, or do something else."""

import pytest
from support.commands import eventually
from support.room import CONFIG, Room
from support.tables import calibration_of, small_table

from tracker import InputError
from tracker.calibration.lesson_file import load_lesson
from tracker.calibration.targets import Grid
from tracker.settings import Settings
from tracker.setup.teach.course import course_for
from tracker.teaching.study import read
from tracker.teaching.take import Filmer
from tracker.tools.demo.pupil import obey
from tracker.types import FrameSet


def spans_of(asks, act):
    """Film these exercises one after another. `act` scripts each."""
    table, prompts, t = small_table(fps=10), [], 1
    for ask in asks:
        exercise = next(each for each in course_for(CONFIG) if each.ask == ask)._replace(seconds=4)
        act(table, prompt := exercise.prompt(t, CONFIG))
        prompts, t = [*prompts, prompt], prompt.end
    table.seconds, filmer = t, Filmer(Settings(CONFIG, calibration_of(table)))
    for frames, t in table.shots():
        filmer.add(FrameSet(frames, [t, t]))
    return table, read(filmer.take(prompts)).spans


def test_somebody_who_is_late_is_labelled_by_what_they_did():
    def late(table, prompt):
        obey(table, prompt.model_copy(update={"end": prompt.end + 2.2}), prompt.start + 1.7)

    table, spans = spans_of(["slide", "hover"], late)

    assert [each.fingers for each in spans if each.end - each.start > 1] == [10, 0]
    assert all(len(table.fingers(t)) == each.fingers for each in spans for t in (each.start, each.end))


def test_a_tap_elsewhere_and_a_touch_in_place_of_a_hover_teach_nothing():
    def otherwise(table, prompt):
        table.press((40, 40), prompt.start).hold(3.9).lift()

    assert spans_of(["tap", "hover"], otherwise)[1] == []


def test_fewer_fingers_than_were_asked_for_are_fingers_and_say_nothing_of_the_rest():
    def fewer(table, prompt):
        obey(table, prompt.model_copy(update={"fingers": 8}), prompt.start)

    assert [(each.fingers, each.is_whole) for each in spans_of(["slide"], fewer)[1]] == [(8, False)]


def test_it_pauses_while_the_page_is_not_full_screen_and_a_cancel_changes_nothing(tmp_path):
    room = Room(tmp_path)
    room.steps.teach("display")
    room.wait(1)
    room.size = None
    room.wait(9)

    assert room.steps.prompter.number == 0 and "full screen" in room.steps.prompter.pause
    with pytest.raises(InputError, match="being taught"):
        room.steps.find_light()
    room.steps.cancel()
    assert not room.loop.snapshot.diverted and not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_whole_lesson_sends_no_touch_and_is_learnt_while_tracking_goes_on(tmp_path):
    room = Room(tmp_path)
    room.go_through_the_course()
    assert not room.touches

    room.table.tap((100, 100), room.t + 1, 0.3)
    room.wait(2)
    assert room.teacher.phase == "working" and room.touches
    room.wait_for_the_work()

    assert room.teacher.messages[-1] == "The lesson is in use." and "less is learnt" not in str(
        room.teacher.messages
    )
    assert room.loop.snapshot.judgement.rig.taught.weights == load_lesson(tmp_path / "c.lesson").weights
    room.steps.undo_a_take()
    room.wait_for_the_work()
    assert not room.loop.snapshot.judgement.rig.taught and not (tmp_path / "c.lesson").exists()


@pytest.mark.slow
def test_nobody_at_the_table_is_no_lesson(tmp_path):
    room = Room(tmp_path)
    room.go_through_the_course(comply=False)
    room.wait_for_the_work()

    assert room.teacher.phase == "failed" and "Fingers were seen" in room.teacher.messages[0]
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_running_table_learns_an_older_lesson_again_and_stores_it(tmp_path, lesson):
    room = Room(tmp_path, load_lesson(lesson)._replace(weights=b""))
    room.wait(0.1)
    assert not room.loop.snapshot.judgement.rig.taught

    room.wait_for_the_work()

    assert room.loop.snapshot.judgement.rig.taught.weights == load_lesson(lesson).weights


def test_the_presses_of_a_calibration_count_too(tmp_path):
    room = Room(tmp_path)
    room.steps.calibrate(Grid(6, 3), None, False, None)
    room.wait(1.5)
    while room.steps.guide.phase == "touching":
        room.table.tap(room.steps.guide.session.targets_mm[room.steps.guide.target], room.t, 0.9)
        room.wait(1.4)
    eventually(lambda: room.wait(0.1) or not room.steps.guide.running)
    reel, filmer = room.steps.guide.reel, Filmer(room.loop.snapshot.settings)
    for each in reel.frame_sets:
        filmer.add(each)

    assert [each.fingers for each in read(filmer.take(reel.prompts)).spans] == [1] * 18
