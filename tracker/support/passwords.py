"""Keeping the passwords in cameras' URLs out of all that is shown or stored."""

import re

# People paste passwords with no escaping, so it runs to the last @ before the URL's closing quote.
BEFORE_HOST = re.compile(r"""(://[^:/\s]*:)(?:(?!["'](?:\s|$)).)*@""", re.MULTILINE)
IN_PATH = re.compile(
    r"""([?&;_/](?:password|passwd|pass|pwd|pw|loginpas|token|auth|key)=)[^&\s"']*""", re.IGNORECASE
)


def redacted(text: str) -> str:
    return IN_PATH.sub(r"\1***", BEFORE_HOST.sub(r"\1***@", text))
