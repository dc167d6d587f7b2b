"""Kiosks have the WebView of Android 11, which is Chrome 83."""

import shutil
import subprocess
from pathlib import Path

import pytest

TOO_NEW = {
    "a.js": "list.at(-1)",
    "b.js": "node.replaceChildren()",
    "c.js": "class Pen { #paint() {} }",
    "d.js": "structuredClone(x)",
    "e.css": "body:has(p) { color: red }",
    "f.css": "nav { display: flex; gap: 4px }",
    "g.css": "div { inset: 0 }",
}


@pytest.fixture(scope="module")
def lint(tmp_path_factory):
    folder = shutil.copytree(Path(__file__).with_name("webview"), tmp_path_factory.mktemp("lint") / "tool")
    subprocess.run(["npm", "install", "--no-audit", "--no-fund"], cwd=folder, check=True)
    return lambda files: subprocess.run(
        ["node", "lint.js", *files], cwd=folder, capture_output=True, text=True
    )


def test_the_pages_need_nothing_newer(lint, root):
    files = [path for kind in ("js", "css") for path in (root / "tracker").rglob(f"*.{kind}")]
    done = lint(files)

    assert len(files) > 10 and (done.stdout, done.stderr, done.returncode) == ("", "", 0)


def test_the_lint_finds_what_is_newer(lint, tmp_path):
    for name, text in TOO_NEW.items():
        (tmp_path / name).write_text(text)
    lines = lint(sorted(tmp_path.iterdir())).stdout.splitlines()

    assert [Path(line.partition(":")[0]).name for line in lines] == list(TOO_NEW)
