"""Each wheel is the same Python, with the kernels built for its platform."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tracker import compiled
from tracker.version import commit

ROOT = Path(__file__).parents[1]
TARGETS = {  # by the wheel's tag
    "win_amd64": "x86_64-windows-gnu",
    "macosx_11_0_arm64": "aarch64-macos.11.0",
    "macosx_11_0_x86_64": "x86_64-macos.11.0",
    "manylinux_2_17_x86_64": "x86_64-linux-gnu.2.17",
    "manylinux_2_17_aarch64": "aarch64-linux-gnu.2.17",
}
X86 = {compiled.LIBRARY: "x86_64_v2", compiled.FOR_AVX2: "x86_64_v3"}  # numpy needs the first anyway


def run(module, *words, **options):
    subprocess.run(
        [sys.executable, "-m", module, *map(str, words)], check=True, stdout=subprocess.DEVNULL, **options
    )


def bare_wheel(work):
    """Return it unpacked. It is built from a copy, so that nothing stale gets in."""
    listing = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
    for name in filter(None, listing.split("\0")):
        (work / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, work / "source" / name)
    (work / "source/tracker/commit.txt").write_text(commit())
    run(
        "pip",
        "wheel",
        "-q",
        "--no-deps",
        "-w",
        work,
        work / "source",
        env=os.environ | {"TWINTOUCH_BARE": "1"},
    )
    run("wheel", "unpack", "-d", work / "bare", *work.glob("*.whl"))
    return next((work / "bare").iterdir())


def build(tag, bare, work):
    tree, target = shutil.copytree(bare, work / tag / bare.name), TARGETS[tag]
    for module, processor in (X86 if target.startswith("x86") else {compiled.LIBRARY: "baseline"}).items():
        library = Path(*module.split(".")).with_suffix(".pyd" if "windows" in target else ".so")
        subprocess.run(compiled.zig_command(target, processor, work / tag / library.name), check=True)
        shutil.copy(work / tag / library.name, tree / library)
    (tree / "tracker" / compiled.KERNELS.stamp).write_text(compiled.KERNELS.checksum())
    (facts,) = tree.glob("*.dist-info/WHEEL")
    facts.write_text(facts.read_text().replace("Purelib: true", "Purelib: false").replace("-any", f"-{tag}"))
    run("wheel", "pack", "-d", ROOT / "dist", tree)
    return ROOT / "dist" / f"{bare.name}-py3-none-{tag}.whl"


if __name__ == "__main__":
    if not (tags := [tag for tag in TARGETS if "".join(sys.argv[1:2]) in tag]):
        sys.exit(f"Name a part of one of these tags: {', '.join(TARGETS)}.")
    (ROOT / "dist").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        bare = bare_wheel(Path(folder))
        for tag in tags:
            print(build(tag, bare, Path(folder)))
