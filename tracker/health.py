"""How a running loop is doing: what `status`, the page and the log report."""

from collections.abc import Sequence
from typing import Any

from tracker.capture.feed import Feed
from tracker.loop import Loop
from tracker.meters import describe

Health = dict[str, Any]


def health_of(loop: Loop, feeds: Sequence[Feed] = (), other_problems: Sequence[str | None] = ()) -> Health:
    problems = [
        *(feed.problem for feed in feeds),
        *(output.problem for output in loop.outputs.all),
        loop.rig.fault,
        *other_problems,
    ]
    return {
        "degraded": any(problems),
        "problems": [problem for problem in problems if problem],
        "device": loop.rig.backend.name,
        "calibrated": loop.rig.calibration is not None,
        "fps": loop.rate.per_second(),
        "touches": sum(touch.state != "up" for touch in loop.latest.touches),
        "latency_ms": {"capture": loop.waiting.recent_ms(), "tracking": loop.tracking.recent_ms()},
        "cameras": [
            {
                "name": feed.name,
                "device": feed.settings.device,
                "ok": bool(feed.size) and not feed.problem,
                "fps": feed.rate.per_second(),
                "dropped": feed.dropped,
            }
            for feed in feeds
        ],
        "outputs": [
            {
                "name": sender.name,
                "ok": not sender.problem,
                "bytes": sender.bytes_sent,
                "latency_ms": sender.latency.recent_ms(),
            }
            for sender in loop.outputs.senders
        ],
    }


def health_lines(health: Health) -> list[str]:
    return [
        f"Tracking on {health['device']}: {health['fps']} updates a second, "
        f"{describe(health['latency_ms']['tracking'])}.",
        *(
            f'Camera "{each["name"]}": {each["fps"]} fps, {each["dropped"]} dropped.'
            for each in health["cameras"]
        ),
        *(
            f"Latency from frame to {each['name']}: {describe(each['latency_ms'])}."
            for each in health["outputs"]
        ),
    ]


def closing_lines(loop: Loop, feeds: Sequence[Feed] = ()) -> list[str]:
    return [
        f"Tracked {loop.tracking.count} frames on {loop.rig.backend.name}: "
        f"{describe(loop.tracking.overall_ms())}.",
        *(f'Camera "{feed.name}" dropped {feed.dropped} frames.' for feed in feeds),
        *(
            f"Sent {sender.bytes_sent} bytes to {sender.name}. "
            f"Latency from frame to last byte: {describe(sender.latency.overall_ms())}."
            for sender in loop.outputs.senders
        ),
    ]
