"""How a running loop is doing: what `status`, the page and the log report."""

from collections.abc import Sequence
from typing import Any

from tracker.capture.feed import Feed
from tracker.runtime.loop import Loop
from tracker.runtime.snapshot import Damage
from tracker.support.meters import describe

Health = dict[str, Any]

GARBLED_FRAMES = 10  # in a row. A busy USB bus loses a packet now and then


def health_of(loop: Loop, feeds: Sequence[Feed] = (), other_problems: Sequence[str | None] = ()) -> Health:
    now, figures = loop.snapshot, loop.figures(recent=True)
    damage = [figures.damaged.get(index, Damage()) for index in range(len(feeds))]
    faults = [feed.problem or _garbled(feed, each) for feed, each in zip(feeds, damage, strict=True)]
    problems = [
        *faults,
        *(output.problem for output in figures.outputs),
        now.backend.fault,
        *other_problems,
    ]
    return {
        "degraded": any(problems),
        "problems": [problem for problem in dict.fromkeys(problems) if problem],
        "device": now.backend.name,
        "calibrated": now.calibration is not None,
        "fps": figures.fps,
        "touches": sum(touch.state != "up" for touch in now.update.touches),
        "latency_ms": {"capture": figures.capture_ms, "tracking": figures.tracking_ms},
        "cameras": [
            {
                "name": now.config.camera_name(index),
                "device": feed.settings.shown_device,
                "ok": bool(feed.size) and not fault,
                "fps": feed.rate.per_second(),
                "dropped": feed.dropped,
                "damaged": feed.damaged + each.total,
            }
            for index, (feed, each, fault) in enumerate(zip(feeds, damage, faults, strict=True))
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
            f"{each['damaged']} damaged."
            for each in health["cameras"]
        ),
        *(
            f"Latency from frame to {each['name']}: {describe(each['latency_ms'])}."
            for each in health["outputs"]
        ),
    ]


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
