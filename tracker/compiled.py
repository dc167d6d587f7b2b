"""What `setup.py` compiles, and whether it may be used.

Cython compiles each module that has a .pxd file, which gives the C types of its constants and attributes.
The result lies beside its source, and Python prefers it. `kernels/native.c` becomes a plain C library.
The build stamps what it compiled, and once any of that is edited, Python's sources run instead: all of them,
since compiled modules reach into each other.
"""

import ctypes
import functools
import sys
import sysconfig
import zlib
from importlib.machinery import SOURCE_SUFFIXES, FileFinder, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path

PACKAGE = Path(__file__).parent
FOLDERS = PACKAGE / "data", PACKAGE / "detect/binarize", PACKAGE / "touches"
KERNEL_FOLDERS = PACKAGE / "kernels", PACKAGE.parent / "kernels"  # once installed, and in a checkout
LIBRARY = "tracker.detect._kernels"
STAMP = "compiled.stamp"
UNCOMPILED = (
    "twintouch is not compiled, and so slower. Install gcc and python3-dev, and then twintouch again."
)
AT_HWCAP, HWCAP_NEON = 16, 1 << 12  # from Linux's auxvec.h, and its hwcap.h for 32-bit ARM


def sources() -> list[Path]:
    return [each.with_suffix(".py") for folder in FOLDERS for each in sorted(folder.glob("*.pxd"))]


def checksum() -> str:
    modules = [each.with_suffix(suffix) for each in sources() for suffix in (".py", ".pxd")]
    in_c = sorted(next(filter(Path.is_dir, KERNEL_FOLDERS), PACKAGE).glob("*.c*"))
    return f"{zlib.crc32(b''.join(each.read_bytes() for each in modules + in_c)):08x}"


@functools.cache
def in_use() -> bool:
    return (
        (stamp := PACKAGE / STAMP).exists() and stamp.read_text() == checksum() and bool(find_spec(LIBRARY))
    )


def pass_over_if_stale() -> None:
    if not in_use():
        for folder in map(str, FOLDERS):
            sys.path_importer_cache[folder] = FileFinder(folder, (SourceFileLoader, SOURCE_SUFFIXES))


def is_32_bit_arm() -> bool:
    return str(sysconfig.get_config_var("HOST_GNU_TYPE")).startswith("arm")


@functools.cache
def kernels() -> ctypes.CDLL | None:
    """Return the C library, if it can run. On 32-bit ARM it needs NEON, which a Pi 1 or Zero lacks."""
    if is_32_bit_arm() and not ctypes.CDLL(None).getauxval(AT_HWCAP) & HWCAP_NEON:
        return None
    spec = find_spec(LIBRARY) if in_use() else None
    return ctypes.CDLL(spec.origin) if spec else None
