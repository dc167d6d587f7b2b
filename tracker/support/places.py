"""Where the files are when nobody says: the user's folders, then the service's."""

import os
from pathlib import Path

import platformdirs

NAME = "twintouch"
USERS = platformdirs.PlatformDirs(NAME, appauthor=False)
SERVICE_CONFIG = Path("/etc/twintouch/config.toml")
SERVICE_CALIBRATION = Path("/var/lib/twintouch/calibration.json")
SERVICE_SOCKETS = Path("/run/twintouch")


def user_config() -> Path:
    return USERS.user_config_path / "config.toml"


def find_config() -> Path | None:
    return next((path for path in (user_config(), SERVICE_CONFIG) if os.access(path, os.F_OK)), None)


def calibration_for(config: Path | None) -> Path:
    """Return where the calibration that goes with this config is, or will be."""
    if config and config.resolve() == SERVICE_CONFIG.resolve():
        return SERVICE_CALIBRATION
    return USERS.user_data_path / "calibration.json"


def state_folder() -> Path:
    return Path(os.environ.get("STATE_DIRECTORY") or USERS.user_state_path)


def cache_folder() -> Path:
    return USERS.user_cache_path


def last_targets() -> Path:
    """Return the link to the picture that `twintouch targets` drew last."""
    return state_folder() / "targets.png"


def socket_folder() -> Path:
    return Path(os.environ.get("RUNTIME_DIRECTORY") or state_folder())
