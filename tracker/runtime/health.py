"""Would a touch arrive, in the right place? `status`, the page, systemd and `doctor` all ask here."""

import time
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any

from tracker.calibration.adjustments import override_text
from tracker.capture.feed import Feed
from tracker.capture.liveliness import is_slow
from tracker.runtime.concerns import concern_text
from tracker.runtime.loop import Loop
from tracker.runtime.snapshot import Damage, OutputFigures, Snapshot
from tracker.settings import Settings
from tracker.support.meters import describe

Health = dict[str, Any]

VERSION = version("twintouch")
GARBLED_FRAMES = 10  # in a row. A busy USB bus loses a packet now and then
CROWDED_S = 10  # they soon sink into the background. By then it is known that they hide the scene
SILENT_S = 1  # the loop turns 25 times a second even with no frames
CALIBRATING = "It is being calibrated, and sends no touches meanwhile."
NO_OUTPUT = "The touches go nowhere. Give --output, or set output.targets in the config."


def health_of(
    loop: Loop,
    feeds: Sequence[Feed] = (),
    other_problems: Sequence[str | None] = (),
    swapped: str | None = None,
) -> Health:
    now, figures = loop.snapshot, loop.figures(recent=True)
    damage = [figures.damaged.get(index, Damage()) for index in range(len(feeds))]
    faults = [
        feed.problem or _garbled(feed, each) or feed.slowness or _crowded(feed, figures.crowded_at.get(index))
        for index, (feed, each) in enumerate(zip(feeds, damage, strict=True))
    ]
    down = {index for index, feed in enumerate(feeds) if feed.problem}  # what it last saw is old news
    concerns = [each for each in now.standing.concerns if not swapped and down.isdisjoint(each.cameras)]
    troubled = {*now.settings.masked, *(index for each in concerns for index in each.cameras)}
    silence = _silence(now)
    problems = [
        silence,
        CALIBRATING if now.diverted and not silence else None,
        _starved(figures.slow_hz, feeds),
        *faults,
        *settings_problems(now.settings),
        swapped,
        *(concern_text(each, now.config) for each in concerns),
        *(output.problem for output in figures.outputs),
        _unheard(figures.outputs),
        now.backend.fault,
        *other_problems,
    ]
    return {
        "degraded": any(problems),
        "problems": [problem for problem in dict.fromkeys(problems) if problem],
        "silent": bool(silence),
        "version": VERSION,
        "device": now.backend.name,
        "calibrated": now.calibration is not None,
        "fps": figures.fps,
        "touches": sum(touch.state != "up" for touch in now.update.touches),
        "latency_ms": {"capture": figures.capture_ms, "tracking": figures.tracking_ms},
        "cameras": [
            {
                "name": now.config.camera_name(index),
                "device": feed.settings.shown_device,
                "ok": bool(feed.size) and not fault and index not in troubled,
                "live": bool(feed.size) and not feed.problem,
                "frames": feed.frames,
                "fps": feed.rate.per_second(),
                "dropped": feed.dropped,
                "damaged": feed.damaged + garbled.total,
                "watched": index in now.standing.watched,
                "realigned_mm": round(now.standing.realigned_mm.get(index, 0), 1),
            }
            for index, (feed, garbled, fault) in enumerate(zip(feeds, damage, faults, strict=True))
        ],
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


def settings_problems(settings: Settings) -> Iterator[str]:
    """Yield what is wrong before any frame is seen."""
    name = settings.config.camera_name
    for index, share in settings.masked.items():
        yield (
            f'Camera "{name(index)}" ignores so much that {share:.0%} of its part is dead. '
            "Remove regions in the page's Mask step, or from `ignore` in the config."
        )
    for index in settings.in_other_light:
        yield (
            f'The light has changed: camera "{name(index)}" was calibrated with another exposure, gain or '
            "polarity, so fingers may be missed. Calibrate again, or set it back."
        )


def _starved(turns_hz: float, feeds: Sequence[Feed]) -> str | None:
    if not (feeds and is_slow(turns_hz, max(feed.settings.fps for feed in feeds))):
        return None
    return (
        f"The tracker makes only {turns_hz:.1f} updates a second, so quick taps are lost. "
        "Stop what else takes the processor, or lower the cameras' size."
    )


def _crowded(feed: Feed, at: float | None) -> str | None:
    if at is None or time.monotonic() - at > CROWDED_S:
        return None
    return f'Camera "{feed.name}" sees more spots than can be followed. Clear the surface, or lower its gain.'


def _silence(now: Snapshot) -> str | None:
    if (silent_s := time.monotonic() - now.turned_at) > SILENT_S:
        return f"The tracker has been silent for {silent_s:.0f} s. If that lasts, restart it."
    return None


def _unheard(outputs: Sequence[OutputFigures]) -> str | None:
    if outputs and all(each.clients == 0 for each in outputs):
        return (
            f"The touches go nowhere: no client is connected to {' or '.join(each.name for each in outputs)}."
        )
    return None


def _garbled(feed: Feed, damage: Damage) -> str | None:
    if damage.in_a_row < GARBLED_FRAMES:
        return None
    return f'Camera "{feed.name}" sends only damaged frames. Check its cable, or move it to another USB bus.'


def health_lines(health: Health) -> list[str]:
    return [
        f"Tracking on {health['device']}: {health['fps']} updates a second, "
        f"{describe(health['latency_ms']['tracking'])}.",
        *(
            f'Camera "{each["name"]}": {each["fps"]} fps, {each["dropped"]} dropped, '
            f"{each['damaged']} damaged.{_place(each)}"
            for each in health["cameras"]
        ),
        *(
            f"Latency from frame to {each['name']}: {describe(each['latency_ms'])}."
            for each in health["outputs"]
        ),
        *map(override_text, health.get("adjustments", ())),
    ]


def _place(camera: Health) -> str:
    return f" It has moved by {mm} mm, and is realigned." if (mm := camera.get("realigned_mm")) else ""


def closing_lines(loop: Loop, feeds: Sequence[Feed] = ()) -> list[str]:
    figures = loop.figures()
    return [
        f"Tracked {figures.frames} frames on {loop.snapshot.backend.name}: {describe(figures.tracking_ms)}.",
        *(f'Camera "{feed.name}" dropped {feed.dropped} frames.' for feed in dict.fromkeys(feeds)),
        *(
            f"Sent {line.bytes_sent} bytes to {line.name}. "
            f"Latency from frame to last byte: {describe(line.latency_ms or {})}."
            for line in figures.lines
        ),
    ]
