"""The Raspberry Pi's tuning files, less what adapts to the scene and has no control to stop it.

libcamera reads them as it first lists its cameras. picamera2's `tuning=` would come after that,
and would serve both cameras, whatever their sensors.
"""

import functools
import json
import os
from pathlib import Path
from typing import Any

import yaml

from tracker.support import places
from tracker.support.files import read_text
from tracker.support.writing import make_parent, write_atomically

SEARCH_PATH = "LIBCAMERA_IPA_CONFIG_PATH"
INSTALLED = ("/etc/libcamera/ipa", "/usr/local/share/libcamera/ipa", "/usr/share/libcamera/ipa")
STEADY = {
    "rpi.contrast": {"ce_enable": 0},  # it stretches each frame's histogram
    "rpi.alsc": {"n_iter": 0},  # lens shading keeps its measured tables, and is not fitted to the scene
}


@functools.cache
def use_steady_tuning() -> None:
    """Copy each sensor's file to our cache, and have libcamera look there first."""
    ours = places.cache_folder() / "libcamera"
    theirs = [each for each in os.environ.get(SEARCH_PATH, "").split(":") if each not in ("", str(ours))]
    files = {
        file.relative_to(folder): file
        for folder in reversed([*theirs, *INSTALLED])  # the first has the last word
        for file in Path(folder).glob("rpi/*/*.json")
    }
    for name, file in files.items():
        data, copy = json.dumps(_steadied(read_text(file, "tuning"))).encode(), ours / name
        if not (copy.is_file() and copy.read_bytes() == data):
            make_parent(copy)
            write_atomically(copy, data)
    os.environ[SEARCH_PATH] = ":".join([str(ours), *theirs])


def _steadied(text: str) -> Any:
    try:
        tuning = json.loads(text)
    except ValueError:  # libcamera reads it as YAML, which forgives more
        try:
            tuning = yaml.load(text.expandtabs(), yaml.BaseLoader)
        except yaml.YAMLError:  # it may be another sensor's, and libcamera will refuse it too
            return None
    for algorithm in tuning.get("algorithms", ()) if isinstance(tuning, dict) else ():
        for name in STEADY.keys() & algorithm:
            algorithm[name] = (algorithm[name] or {}) | STEADY[name]
    return tuning
