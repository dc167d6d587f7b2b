"""Which twintouch this is. `setup.py` reads it too."""

import functools
import shutil
import subprocess
from pathlib import Path

RELEASE = "0.3.0"
STAMP = Path(__file__).with_name("commit.txt")  # a build leaves it, since what is installed has no git


@functools.cache
def commit() -> str:
    """Return nothing for sources that came without their history."""
    if STAMP.exists():
        return STAMP.read_text("ascii").strip()
    if not ((root := STAMP.parents[1]) / ".git").exists() or not shutil.which("git"):
        return ""
    describe = ["git", "--no-optional-locks", "describe", "--always", "--exclude=*", "--dirty=.changed"]
    return subprocess.run(describe, cwd=root, capture_output=True, text=True).stdout.strip()


def version() -> str:
    """Return the release and the commit, such as 0.2.0+1a2b3c4."""
    return f"{RELEASE}+{commit()}".removesuffix("+")
