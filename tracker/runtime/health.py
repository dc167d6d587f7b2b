"""Would a touch arrive, in the right place? `status`, the page, systemd and `doctor` all ask here."""

import time
from collections.abc import Sequence

from tracker.capture.feed import Feed
from tracker.capture.liveliness import is_slow
from tracker.condition.faults import cable_news
from tracker.data.conditions import CameraState, Condition, Placement
from tracker.runtime.loop import Loop
from tracker.runtime.snapshot import Figures, OutputFigures, Snapshot
from tracker.support.health_words import Health
from tracker.support.meters import describe
from tracker.teaching.staleness import stale_line
from tracker.teaching.words import lesson_line
from tracker.version import version

VERSION = version()  # of the code that was loaded, whatever is installed later
SILENT_S = 1  # a live loop makes 25 updates a second even with no frames
CALIBRATING = "It is being calibrated, taught or examined, and sends no touches meanwhile."
NO_OUTPUT = "The touches go nowhere. Give --output, or set output.targets in the config."


def health_of(loop: Loop, feeds: Sequence[Feed] = (), other_problems: Sequence[str | None] = ()) -> Health:
    now, figures = loop.snapshot, loop.figures(recent=True)
    silence = _silence(now)
    problems = [
        silence,
        CALIBRATING if now.diverted and not silence else None,
        _starved(figures.slow_hz, feeds),
        *(fault.text for each in conditions_of(now, feeds) for fault in each.faults),
        *(output.problem for output in figures.outputs),
        _unheard(figures.outputs),
        now.backend.fault,
        now.hint,
        *other_problems,
    ]
    return {
        "degraded": any(problems),
        "problems": [problem for problem in dict.fromkeys(problems) if problem],
        "cables": cable_news(now.judgement.rig),
        "silent": bool(silence),
        "name": now.config.daemon.shown_name,
        "version": VERSION,
        "device": now.backend.name,
        "calibrated": now.calibration is not None,
        "lesson": _lesson(loop),
        "fps": figures.fps,
        "touches": sum(touch.state != "up" for touch in now.update.touches),
        "strokes": figures.strokes,
        "last_touch_age_s": figures.last_touch_age_s,
        "latency_ms": {"capture": figures.capture_ms, "tracking": figures.tracking_ms},
        "cameras": [_camera(n, feeds, now, figures) | loop.wear.of(n)._asdict() for n in range(len(feeds))],
        "outputs": [
            {
                "name": line.name,
                "ok": not line.problem,
                "bytes": line.bytes_sent,
                "latency_ms": line.latency_ms,
            }
            for line in figures.lines
        ],
    }


def conditions_of(now: Snapshot, feeds: Sequence[Feed]) -> list[Condition]:
    """A camera that has started afresh, and whose frames are coming, is not absent."""
    conditions = list(now.judgement.conditions)
    for index, (state, faults, *_) in enumerate(conditions):
        is_sending = not feeds or (index < len(feeds) and feeds[index].rate.per_second())
        if state is CameraState.ABSENT and faults[0].kind == "starting" and is_sending:
            conditions[index] = Condition(CameraState.SETTLING, faults[1:])
    return conditions


def _lesson(loop: Loop) -> Health | None:
    now = loop.snapshot
    if not (lesson := now.settings.lesson):
        return None
    if now.settings.must_relearn:
        return {
            "text": "The lesson is from another twintouch, and is used once it is learnt again.",
            "stale": None,
        }
    return {"text": lesson_line(lesson), "stale": stale_line(lesson, now.config, loop.glances())}


def _camera(index: int, feeds: Sequence[Feed], now: Snapshot, figures: Figures) -> Health:
    feed, placement = feeds[index], now.judgement.placements.get(index, Placement())
    conditions = conditions_of(now, feeds)
    state, faults, *_ = conditions[index] if index < len(conditions) else Condition()
    return {
        "name": now.config.camera_name(index),
        "device": feed.settings.shown_device,
        "state": state,
        "ok": state is not CameraState.ABSENT and not faults,
        "live": state is not CameraState.ABSENT,
        "frames": feed.frames,
        "fps": feed.rate.per_second(),
        "dropped": feed.dropped,
        "damaged": feed.damaged + figures.damaged.get(index, 0),
        "watched": placement.watched,
        "realigned_mm": round(placement.realigned_mm, 1),
    }


def _starved(updates_hz: float, feeds: Sequence[Feed]) -> str | None:
    if not (feeds and is_slow(updates_hz, max(feed.settings.fps for feed in feeds))):
        return None
    return (
        f"The tracker makes only {updates_hz:.1f} updates a second, so quick taps are lost. "
        "Stop what else takes the processor, or lower the cameras' size."
    )


def _silence(now: Snapshot) -> str | None:
    if (silent_s := time.monotonic() - now.updated_at) > SILENT_S:
        return f"The tracker has been silent for {silent_s:.0f} s. If that lasts, restart it."
    return None


def _unheard(outputs: Sequence[OutputFigures]) -> str | None:
    if outputs and all(each.clients == 0 for each in outputs):
        names, causes = " or ".join(each.name for each in outputs), (each.why_unheard for each in outputs)
        return " ".join(
            [f"The touches go nowhere: no client is connected to {names}.", *filter(None, causes)]
        )
    return None


def closing_lines(loop: Loop, feeds: Sequence[Feed] = ()) -> list[str]:
    figures = loop.figures()
    return [
        f"Tracked {figures.frames} frames on {loop.snapshot.backend.name}: {describe(figures.tracking_ms)}.",
        *filter(None, [(_lesson(loop) or {}).get("stale")]),
        *(f'Camera "{feed.name}" dropped {feed.dropped} frames.' for feed in dict.fromkeys(feeds)),
        *(
            f"Sent {line.bytes_sent} bytes to {line.name}. "
            f"Latency from frame to last byte: {describe(line.latency_ms or {})}."
            for line in figures.lines
        ),
    ]
