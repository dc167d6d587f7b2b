"""What `setup.py` compiles, and whether that is still what the sources say.

`kernels/native.c` becomes a plain C library, without which nothing tracks. Cython compiles each module that
has a .pxd file, if Python has its headers. Once one of those is edited, their sources run instead: all of
them, since compiled modules reach into each other.
"""

import ctypes
import functools
import sys
import zlib
from importlib.machinery import SOURCE_SUFFIXES, FileFinder, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

PACKAGE = Path(__file__).parent
FOLDERS = PACKAGE / "data", PACKAGE / "touches"
KERNEL_FOLDER = (PACKAGE if (PACKAGE / "kernels").is_dir() else PACKAGE.parent) / "kernels"  # or a checkout's
LIBRARY = "tracker.detect._kernels"
FOR_AVX2 = f"{LIBRARY}_avx2"  # a wheel has both. gcc puts them into one library
CV_CPU_AVX2 = 11  # from OpenCV's cvdef.h
UNCOMPILED = (
    "twintouch is only partly compiled, and so slower. On Linux, build it from source, with python3-dev."
)
# Floats may be summed in any order. Else no sum is vectorized, and on 32-bit ARM no float at all.
KERNEL_OPTIONS = ["-O3", "-g0", "-fno-wrapv", "-fno-math-errno", "-funsafe-math-optimizations"]


class Part(NamedTuple):
    """What is built together. Its stamp holds the checksum of the files that it was built from."""

    stamp: str
    files: list[Path]

    def checksum(self) -> str:
        return f"{zlib.crc32(b''.join(each.read_bytes() for each in self.files)):08x}"

    def is_built(self, package: Path = PACKAGE) -> bool:
        return (stamp := package / self.stamp).exists() and stamp.read_text() == self.checksum()


SOURCES = [each.with_suffix(".py") for folder in FOLDERS for each in sorted(folder.glob("*.pxd"))]
MODULES = Part("modules.stamp", [each.with_suffix(end) for each in SOURCES for end in (".py", ".pxd")])
KERNELS = Part("kernels.stamp", sorted(KERNEL_FOLDER.glob("*.c*")))


@functools.cache
def in_use() -> bool:
    return MODULES.is_built() and bool(find_spec(LIBRARY))


def pass_over_if_stale() -> None:
    if not in_use():
        for folder in map(str, FOLDERS):
            sys.path_importer_cache[folder] = FileFinder(folder, (SourceFileLoader, SOURCE_SUFFIXES))


@functools.cache
def kernels() -> ctypes.CDLL:
    if not (KERNELS.is_built() and (spec := find_spec(LIBRARY))):
        from tracker.errors import RunError  # setup.py runs this file by itself

        raise RunError("The kernels are not built, or were edited since. Install twintouch again.")
    if quicker := find_spec(FOR_AVX2):
        import cv2

        spec = quicker if cv2.checkHardwareSupport(CV_CPU_AVX2) else spec
    return ctypes.CDLL(spec.origin)


def zig_command(target: str, processor: str, library: Path) -> list[str]:
    """Return what builds the kernels on any machine, for any other, with PyPI's ziglang."""
    zig = [sys.executable, "-m", "ziglang", "cc", "-target", target, f"-mcpu={processor}", "-shared", "-s"]
    return [*zig, *KERNEL_OPTIONS, str(KERNEL_FOLDER / "native.c"), "-lm", "-lpthread", "-o", str(library)]
