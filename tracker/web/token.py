"""The secret in the page's link. It is kept, so that a kiosk's bookmark and a monitor outlive a restart."""

import contextlib
import logging
import os
import re
import secrets

from tracker.errors import InputError
from tracker.support import places
from tracker.support.files import make_parent, write_atomically

log = logging.getLogger(__name__)

# A power cut can leave a file short, or full of zero bytes. Neither is a secret.
SOUND = re.compile(rb"\s*([!-~]{16,200})\s*")


def stored_token() -> str:
    try:
        return _private_token() or new_token()
    except InputError as error:
        log.warning("%s The page's link will change at the next start.", error)
        return secrets.token_urlsafe(12)


def _private_token() -> str | None:
    with contextlib.suppress(OSError), places.token_file().open("rb") as file:
        if (sound := SOUND.fullmatch(file.read(256))) and not os.fstat(file.fileno()).st_mode & 0o077:
            return sound[1].decode()
        log.warning("The page's token was damaged, or open to other users. It is replaced.")
    return None


def new_token() -> str:
    make_parent(path := places.token_file())
    write_atomically(path, (token := secrets.token_urlsafe(12)).encode() + b"\n", mode=0o600)
    return token
