"""A file of lines that a full disk does not tear."""

import contextlib
import os
from io import FileIO


def append_lines(file: FileIO, text: str) -> None:
    """If that fails, the part of a line that did fit is taken back."""
    data, written = text.encode(), 0
    try:
        while written < len(data):
            written += os.write(file.fileno(), data[written:])
    except OSError:
        if torn := written - (data.rfind(b"\n", 0, written) + 1):
            with contextlib.suppress(OSError):  # a pipe cannot take anything back
                file.truncate(file.seek(-torn, os.SEEK_CUR))
        raise
