"""The product, run as a user runs it."""

import subprocess
import sys

from tracker.errors import InputError


def twintouch(*words: object) -> str:
    """Return what it prints as data."""
    command = [sys.executable, "-m", "tracker", *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise InputError(f"`twintouch {words[0]}` failed: {done.stderr.strip()}")
    return done.stdout
