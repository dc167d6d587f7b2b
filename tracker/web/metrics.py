"""The health, as Prometheus reads it. `docs/upkeep.md` lists the names."""

from collections.abc import Iterable, Iterator

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily as Counter
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.core import InfoMetricFamily, Metric
from prometheus_client.registry import Collector

from tracker.support.health_words import Health

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"

# A metric's name and help, by its key in the health.
WHOLE = {
    "touches": ("touches", "Fingers that are down"),
    "last_touch_age_s": ("last_touch_age_seconds", "Time since a finger was down, if one has been"),
    "uptime_s": ("uptime_seconds", "Time since the daemon started"),
    "calibration_age_s": ("calibration_age_seconds", "Time since the calibration was written"),
}
CAMERAS = {
    "ok": ("camera_up", "Whether nothing is wrong with the camera"),
    "fps": ("camera_frames_per_second", "Its rate, lately"),
    "frames": ("camera_frames_total", "Frames that it has sent"),
    "dropped": ("camera_dropped_frames_total", "Frames that were lost or overtaken"),
    "damaged": ("camera_damaged_frames_total", "Frames that were not whole"),
    "realigned_mm": (
        "camera_realigned_millimetres",
        "How far it has moved since calibration, and is corrected",
    ),
    "finger_contrast": ("camera_finger_contrast_ratio", "How far fingers stand out, against calibration"),
    "brightness": ("camera_brightness_ratio", "How bright its empty view is, against calibration"),
    "added_blur_mm": ("camera_added_blur_millimetres", "The blur that it has gained since calibration"),
}
OUTPUTS = {
    "ok": ("output_up", "Whether the line takes touches"),
    "bytes": ("output_bytes_total", "Bytes sent on it"),
}


def metrics_text(health: Health) -> bytes:
    registry = CollectorRegistry()
    registry.register(_Health(health))
    ProcessCollector(registry=registry)
    return generate_latest(registry)


class _Health(Collector):
    """One moment's."""

    def __init__(self, health: Health) -> None:
        self._health = health

    def collect(self) -> Iterator[Metric]:
        health = self._health
        yield Gauge(
            "twintouch_healthy", "Whether a touch would arrive in the right place", not health["degraded"]
        )
        yield InfoMetricFamily(
            "twintouch", "What runs", {key: health[key] for key in ("name", "version", "device")}
        )
        for key, (name, text) in WHOLE.items():
            if health.get(key) is not None:
                yield Gauge(f"twintouch_{name}", text, health[key])
        strokes = Counter("twintouch_strokes_total", "Touches that have ended", labels=["end"])
        for end, count in health["strokes"].items():
            strokes.add_metric([end], count)
        yield strokes
        yield from _labelled(CAMERAS, "camera", health["cameras"])
        yield from _labelled(OUTPUTS, "output", health["outputs"])
        latency = Gauge("twintouch_latency_seconds", "Lately, by stage", labels=["stage", "statistic"])
        stages = health["latency_ms"] | {each["name"]: each["latency_ms"] for each in health["outputs"]}
        for stage, figures in stages.items():
            for statistic, ms in figures.items():
                latency.add_metric([stage, statistic], ms / 1000)
        yield latency


def _labelled(table: dict[str, tuple[str, str]], label: str, parts: Iterable[Health]) -> Iterator[Metric]:
    for key, (name, text) in table.items():
        family = (Counter if name.endswith("_total") else Gauge)(f"twintouch_{name}", text, labels=[label])
        for part in (each for each in parts if each[key] is not None):
            family.add_metric([part["name"]], part[key])
        yield family
