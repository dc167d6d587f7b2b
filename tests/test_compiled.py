"""The compiled modules against their sources."""

import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np
import pytest

from tracker import touches

PLAY = """
import json, sys
sys.path[:0] = sys.argv[1:]
from support.tables import small_table, track
from tracker import compiled

table = small_table(fps=30)
table.press((60, 100), 0.5).slide((400, 130), 900).lift()
table.press((400, 116), 0.5).slide((60, 120), 900).lift()
table.press((235, 200), 0.6, radius_mm=12).hold(0.3).lift()
touches = sum(track(table, tracking={"predict_ms": 8}).lives.values(), [])
rows = [(t, it.id, it.x, it.y, it.major_mm, len(it.cameras), it.cancelled) for t, it in touches]
print(json.dumps([compiled.in_use(), rows]))
"""


def play(folder):
    command = [sys.executable, "-c", PLAY, folder, Path(__file__).parent]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


# With the headers at hand, an uncompiled install means that a .pxd file no longer fits its module.
@pytest.mark.skipif(not Path(sysconfig.get_path("include"), "Python.h").exists(), reason="no Python.h")
@pytest.mark.linux("build, which compiles the modules")
def test_an_edited_source_runs_as_it_is_and_gives_the_same_touches(tmp_path):
    package = Path(touches.__file__).parents[1]
    shutil.copytree(package, tmp_path / "tracker")
    shutil.copytree(package.with_name("kernels"), tmp_path / "kernels")
    with (tmp_path / "tracker/touches/motion.py").open("a") as source:
        source.write("# edited\n")

    (was_compiled, fast), (is_compiled, slow) = play(package.parent), play(tmp_path)

    assert was_compiled and not is_compiled
    assert {row[1] for row in fast} == {1, 2, 3}
    np.testing.assert_allclose(fast, slow, rtol=1e-3, atol=1e-5)
