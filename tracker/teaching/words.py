"""What is said of a lesson, in the terminal and on the page alike."""

from tracker.calibration.lesson_file import Lesson, Marks, Note
from tracker.support.words import counted
from tracker.teaching.study import Study

UNLIKELY = -1.0  # the merit of a finger. Under it, a flat thumb and the glow of a palm cannot be told apart


def outcome_lines(note: Note, study: Study) -> list[str]:
    unused = [each.prompt for each in study.readings if each.objection or not each.spans]
    asks = ", ".join(dict.fromkeys(str(each) if each.ask == "fingers" else each.ask for each in unused))
    told = [each for each in study.readings if each.prompt.ask == "fingers" and not each.objection]
    trusted = ", ".join(str(each.prompt) for each in told if each.spans and each.merit < UNLIKELY)
    return [
        f"Fingers were down for {study.finger_s:.0f} s, and are {note.polarity}.",
        *[f"Some pictures did not show what was asked, so less is learnt from: {asks}."] * bool(asks),
        *[f"Not all look like fingers in {trusted}. If you miscounted, undo this take."] * bool(trusted),
        comparison(note.before, note.after),
        "The lesson is in use." if note.is_used else "The new weights were worse, so the old ones stay.",
    ]


def comparison(before: Marks, after: Marks) -> str:
    return f"{before.seconds:.0f} s were kept back. Before: {marks_text(before)}. After: {marks_text(after)}."


def lesson_line(lesson: Lesson) -> str:
    if not (note := lesson.in_use):
        return "The lesson did not help, so it is not used."
    takes = counted(sum(each.is_used for each in lesson.takes), "take")
    return f"Taught in {takes}, last on {note.made:%Y-%m-%d %H:%M}."


def marks_text(marks: Marks) -> str:
    return f"{counted(marks.stray, 'stray event')}, {marks.share_right:.0%} of frames right"
