"""Whether the compiled modules may be used.

Cython compiles each module that has a .pxd file, which gives the C types of its constants and attributes.
The result lies beside its source, and Python prefers it. So the build stamps what it compiled, and once any
of that is edited, the sources run instead: all of them, since compiled modules reach into each other.
"""

import sys
import zlib
from importlib.machinery import SOURCE_SUFFIXES, ExtensionFileLoader, FileFinder, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path

PACKAGE = Path(__file__).parent
FOLDERS = PACKAGE / "data", PACKAGE / "touches"
STAMP = "compiled.stamp"
UNCOMPILED = (
    "twintouch is not compiled, and so slower. Install gcc and python3-dev, and then twintouch again."
)


def sources() -> list[Path]:
    return [each.with_suffix(".py") for folder in FOLDERS for each in sorted(folder.glob("*.pxd"))]


def checksum() -> str:
    texts = (each.with_suffix(suffix).read_bytes() for each in sources() for suffix in (".py", ".pxd"))
    return f"{zlib.crc32(b''.join(texts)):08x}"


def pass_over_if_stale() -> None:
    if not ((stamp := PACKAGE / STAMP).exists() and stamp.read_text() == checksum()):
        for folder in map(str, FOLDERS):
            sys.path_importer_cache[folder] = FileFinder(folder, (SourceFileLoader, SOURCE_SUFFIXES))


def in_use() -> bool:
    spec = find_spec(".".join(sources()[0].relative_to(PACKAGE.parent).with_suffix("").parts))
    return spec is not None and isinstance(spec.loader, ExtensionFileLoader)
