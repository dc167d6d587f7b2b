"""The secret in the page's link. It is kept, so that a kiosk's bookmark and a monitor outlive a restart."""

import logging
import secrets

from tracker.errors import InputError
from tracker.runtime import places
from tracker.support.files import make_parent, read_text, write_atomically

log = logging.getLogger(__name__)

SHORTEST = 16  # characters. A file that was cut short must not open the page to all


def stored_token() -> str:
    path = places.token_file()
    try:
        token = read_text(path, "page's token").strip() if path.exists() else ""
        return token if len(token) >= SHORTEST else new_token()
    except (InputError, OSError) as error:
        log.warning("%s The page's link will change at the next start.", error)
        return secrets.token_urlsafe(12)


def new_token() -> str:
    make_parent(path := places.token_file())
    write_atomically(path, (token := secrets.token_urlsafe(12)).encode() + b"\n", mode=0o600)
    return token
