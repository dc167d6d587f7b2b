"""A daemon's health, in words."""

import json
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from tracker.support.meters import describe

Health = dict[str, Any]


def health_lines(health: Health) -> list[str]:
    return [
        f"Tracking on {health['device']}: {health['fps']} updates a second, "
        f"{describe(health['latency_ms']['tracking'])}.",
        _use(health),
        *filter(None, [health["cables"], *(health["lesson"] or {}).values()]),
        *(
            f'Camera "{each["name"]}": {each["state"]}, {each["fps"]} fps, {each["dropped"]} dropped, '
            f"{each['damaged']} damaged.{_place(each)}"
            for each in health["cameras"]
        ),
        *(
            f"Latency from frame to {each['name']}: {describe(each['latency_ms'])}."
            for each in health["outputs"]
        ),
        *map(override_text, health["adjustments"]),
    ]


def _use(health: Health) -> str:
    if (age_s := health["last_touch_age_s"]) is None:
        return "No touch since the start."
    ends = "{lift} lifted, {cancel} cancelled".format_map(health["strokes"])
    return f"Strokes since the start: {ends}. The last touch was {timedelta(seconds=age_s)} ago."


def _place(camera: Health) -> str:
    return f" It has moved by {mm} mm, and is realigned." if (mm := camera["realigned_mm"]) else ""


def override_text(override: Mapping[str, Any]) -> str:
    camera = f' of camera "{override["camera"]}"' if override["camera"] else ""
    lost = "none" if override["config"] in (None, [], ()) else json.dumps(override["config"])
    value = json.dumps(override["value"])
    return f"{override['key']}{camera} is {value}, as set on the page. The config has {lost}."
