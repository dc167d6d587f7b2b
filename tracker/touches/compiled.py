"""Where the compiled forms of this package's modules are, if the install had a C compiler.

Cython compiles each module that has a .pxd file, which gives the C types of its constants and attributes.
What that file does not call public is then out of Python's reach.
The folder is named after the sources, so an edited module is never hidden by an older compiled one.
"""

import zlib
from pathlib import Path

_PACKAGE = Path(__file__).parent
_SOURCES = [file for each in sorted(_PACKAGE.glob("*.pxd")) for file in (each, each.with_suffix(".py"))]

FOLDER = _PACKAGE / f"compiled_{zlib.crc32(b''.join(map(Path.read_bytes, _SOURCES))):08x}"
UNCOMPILED = (
    "twintouch is not compiled, and so slower. Install gcc and python3-dev, and then twintouch again."
)


def in_use() -> bool:
    from tracker.touches import data

    return Path(data.__file__).parent == FOLDER
