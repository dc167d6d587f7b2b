"""The system's errors, as POSIX would name them."""

import errno
import os
import re
import sys

if sys.platform == "win32":
    import win32api

    FIRST_OF_SOCKETS = 10_000
    OF_PORTS = {2: errno.ENOENT, 3: errno.ENOENT, 5: errno.EAGAIN}  # "access denied" means that it is in use

    def wording(code: int) -> str:
        if code == errno.EADDRINUSE:
            return "Address already in use"
        return win32api.FormatMessage(code).strip(".\r\n") if code > FIRST_OF_SOCKETS else os.strerror(code)

    def of_pipe(error: OSError) -> OSError:
        return BrokenPipeError() if error.errno == errno.EINVAL else error

    def of_port(error: Exception) -> int:
        """pyserial keeps the number only in its text."""
        found = re.search(r"None, (\d+)\)$", str(error))
        return OF_PORTS.get(int(found[1]), 0) if found else 0

else:
    wording = os.strerror

    def of_pipe(error: OSError) -> OSError:
        return error

    def of_port(error: Exception) -> int:
        return getattr(error, "errno", None) or 0
