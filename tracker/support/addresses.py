"""Showing a camera's URL without its secrets. Makers put them anywhere but in the scheme, host and port."""

import re

HIDDEN = "***"
HOST_AND_PORT = re.compile(r"(?:[\w.-]+|\[[\w:.%]+\])(?::\d{1,5})?")


def without_secrets(text: str) -> str:
    """Return a URL as its scheme, host and port, and any other text as it is."""
    scheme, mark, rest = text.partition("://")
    if not mark:
        return text
    authority = re.split("[/?#]", rest, maxsplit=1)[0]
    host = authority.rpartition("@")[2]
    # People paste passwords with no escaping. With an @ further on, this "host" may be a piece of one.
    doubtful = "@" in rest[len(authority) :] and ":" in authority
    return f"{scheme}://{host if HOST_AND_PORT.fullmatch(host) and not doubtful else HIDDEN}"
