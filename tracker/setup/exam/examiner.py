"""Leads a person through the exam, watches the bare table, and has the recording marked."""

import contextlib
import functools
import re
import shutil
from collections import deque
from datetime import datetime
from pathlib import Path

from tracker.calibration.exam_file import MOST_FAULTS, NAME, Certificate, certificates_in, name_at
from tracker.capture.recording import Recorder
from tracker.data.conditions import CameraState
from tracker.errors import InputError, RunError
from tracker.output.contract import Update
from tracker.runtime.installation import Installation
from tracker.setup.errand import Errand
from tracker.setup.exam.certificate import as_html, headline
from tracker.setup.exam.course import course_for
from tracker.setup.exam.marking import SITTING, Sitting, mark_recording
from tracker.setup.guide.reel import Reel
from tracker.setup.prompter import LONGEST_STEP_S, Prompter
from tracker.support.saving import New, save_together
from tracker.support.writing import fill_folder
from tracker.teaching.apart import CANCELLED
from tracker.teaching.learner import Progress
from tracker.teaching.prompts import prompts_file, since
from tracker.teaching.take import Filmer
from tracker.types import FrameSet

KEPT_RECORDINGS = 2  # each has some hundred megabytes. All certificates stay
ROOM_BYTES = 500_000_000
REACHING_S = 4  # the last touches of a watch are those that end it


class Examiner(Errand):
    """Its work is the marking."""

    _began: float | None  # the time of the film's first frame

    def __init__(self, installation: Installation) -> None:
        super().__init__(installation)
        self.certificates = certificates_in(installation.exams_path)
        self.watched_s, self.ghosts = 0.0, 0
        self._loop.subscribe(self._watch)

    def start(self, screen: str) -> None:
        self._check_calibrated()
        now, self._made = self._loop.snapshot, datetime.now().astimezone().replace(microsecond=0)
        self._folder, self._filmer = self._installation.exams_path / name_at(self._made), Filmer(now.settings)
        self._recorder, self._began = Recorder(self._folder, now.cameras), None
        if shutil.disk_usage(self._folder).free < ROOM_BYTES:
            self._give_up(f"An exam needs {ROOM_BYTES // 10**6} MB of room in {self._folder.parent}.")
            raise InputError(self.messages[0])
        self.prompter = Prompter(
            self._loop, course_for(now.judgement.rig), screen, Reel(), self._film, self._end_film
        )
        self._enter("showing")

    def cancel(self) -> None:
        if self.phase == "watching":
            self._give_up(CANCELLED)
        super().cancel()

    def finish(self) -> None:
        """End the watch of the bare table."""
        if self.phase != "watching":
            return
        watched_s, config = max(self.watched_s - REACHING_S, 0), self._loop.snapshot.config
        ghosts = self.ghosts - sum(each > watched_s for each in self._lately)
        sitting = Sitting(
            table=config.daemon.shown_name,
            made=self._made,
            is_simulated=self._installation.is_simulated,
            watched_s=round(watched_s),
            ghosts=ghosts,
            places=tuple(self._places[:ghosts]),
        )
        self._work(functools.partial(_certify, self._folder, sitting), self._keep)

    def _film(self, frame_set: FrameSet) -> None:
        if small := self._filmer.shrunk(frame_set, 0):
            self._began = max(small.times) if self._began is None else self._began
            with contextlib.suppress(RunError):  # closing raises it again
                self._recorder.add(small)

    def _end_film(self, failure: str | None) -> None:
        assert self.prompter
        try:
            if failure or not (prompts := since(self._began or 0, self.prompter.prompts)):
                raise InputError(failure or "All of it was skipped.")
            self._recorder.close()
            fill_folder(self._folder, [*self._filmer.settings().files(), prompts_file(prompts)])
        except (InputError, RunError, OSError) as error:
            self._give_up(str(error))
            return
        self.watched_s, self.ghosts, self._t = 0.0, 0, self._loop.snapshot.update.t
        self._places, self._lately = list[tuple[float, float]](), deque[float](maxlen=MOST_FAULTS)
        self._enter("watching")

    def _watch(self, _: FrameSet, update: Update) -> None:
        """Time counts only while every camera would see a touch."""
        if self.phase != "watching":
            return
        step_s, self._t = min(max(update.t - self._t, 0), LONGEST_STEP_S), update.t
        if all(each.state is CameraState.TRACKING for each in self._loop.snapshot.judgement.conditions):
            self.watched_s += step_s
        for touch in (each for each in update.touches if each.state == "down"):
            self.ghosts += 1
            self._lately.append(self.watched_s)
            self._places += [(round(touch.x, 4), round(touch.y, 4))] * (len(self._places) < MOST_FAULTS)

    def _give_up(self, why: str) -> None:
        with contextlib.suppress(RunError):
            self._recorder.close()
        shutil.rmtree(self._folder, ignore_errors=True)
        self._enter("failed", [f"{why} There is no new certificate."])

    def _keep(self, certificate: Certificate) -> list[str]:
        self.certificates = [*self.certificates, certificate]
        return [f"{headline(certificate)} Its certificate and its recording are in {self._folder.parent}."]


def _certify(folder: Path, sitting: Sitting, progress: Progress) -> Certificate:
    save_together({folder / SITTING: New(sitting.model_dump_json(indent=1).encode())})
    certificate, earlier = mark_recording(folder, progress), certificates_in(folder.parent)
    page = as_html(certificate, earlier).encode()
    save_together(
        {folder.with_suffix(".html"): New(page), folder.with_suffix(".json"): New(certificate.to_json())}
    )
    recordings = {each for each in folder.parent.iterdir() if each.is_dir() and re.fullmatch(NAME, each.name)}
    certified = sorted(each for each in recordings if each.with_suffix(".json").exists())
    for each in recordings - {folder, *certified[-KEPT_RECORDINGS:]}:  # the rest are old, or were cut off
        shutil.rmtree(each, ignore_errors=True)
    return certificate
