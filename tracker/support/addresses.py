"""Reading and showing addresses."""

import re

HIDDEN = "***"
HOST_AND_PORT = re.compile(r"(?:[\w.-]+|\[[\w:.%]+\])(?::\d{1,5})?")
RIBBON, WEBCAM = "picamera:", "webcam:"


def may_hold_secret(text: str) -> bool:
    """Whether an output's name has a user and a password in it, or is a URL of the web or of a camera."""
    return bool(re.search(r"://.*@|^[^/]*:[^/]*@|\b(https?|rtsps?|wss?)://", text, re.IGNORECASE))


def without_secrets(text: str) -> str:
    """Return a URL as its scheme, host and port, since makers put secrets anywhere else.

    Other text loses only what stands before an @, or in a query.
    """
    scheme, mark, rest = text.partition("://")
    if not mark:
        return re.sub(r"\?.*=.*", f"?{HIDDEN}", re.sub(r"^[^/]*:.*@", f"{HIDDEN}@", text, flags=re.DOTALL))
    authority = re.split("[/?#]", rest, maxsplit=1)[0]
    host = authority.rpartition("@")[2]
    # People paste passwords with no escaping. With an @ further on, this "host" may be a piece of one.
    doubtful = "@" in rest[len(authority) :] and ":" in authority
    return f"{scheme}://{host if HOST_AND_PORT.fullmatch(host) and not doubtful else HIDDEN}"


def listening_address(text: str) -> tuple[str, int] | None:
    """Read [HOST:]PORT. A port alone means loopback."""
    host, _, port = text.rpartition(":")
    if not (port.isdecimal() and int(port) < 65_536) or re.search("[@/?]", host):
        return None
    return host.strip("[]") or "127.0.0.1", int(port)
