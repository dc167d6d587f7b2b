"""A table's tokens and its certificate. They are kept, so that a bookmark and a monitor outlive a restart."""

import contextlib
import logging
import re
import secrets
from collections.abc import Callable
from pathlib import Path

from tracker.errors import InputError
from tracker.support.system import disk
from tracker.support.writing import make_parent, write_atomically

log = logging.getLogger(__name__)

MOST_BYTES = 16_000  # a key with a chain of certificates
# A power cut can leave a file short, or full of zero bytes. Neither is a secret.
SOUND = re.compile(rb"\s*[!-~]{16,200}\s*")


class Token:
    """The secret in a link."""

    def __init__(self, path: Path) -> None:
        self._path, self.text = path, kept_secret(path, SOUND.fullmatch, _new_token).decode().strip()

    def opens(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), self.text.encode())

    def renew(self) -> None:
        """The old one ends even if the new one cannot be stored."""
        self.text = (new := _new_token()).decode().strip()
        _store(self._path, new)


def kept_secret(path: Path, is_sound: Callable[[bytes], object], make: Callable[[], bytes]) -> bytes:
    with contextlib.suppress(OSError), path.open("rb") as file:
        if is_sound(secret := file.read(MOST_BYTES)) and not disk.mode_of(path) & disk.OTHERS:
            return secret
        log.warning("%s was damaged, or open to other users. It is replaced.", path)
    try:
        _store(path, secret := make())
    except InputError as error:
        log.warning("%s The page's link will change at the next start.", error)
    return secret


def _store(path: Path, secret: bytes) -> None:
    make_parent(path)
    write_atomically(path, secret, mode=0o600)


def _new_token() -> bytes:
    return secrets.token_urlsafe(12).encode() + b"\n"
