"""Files that are whole, private, or point to others."""

import contextlib
import os
import sys
import time
from pathlib import Path

OTHERS = 0o077  # the bits of a mode for all but the owner

if sys.platform == "win32":
    import msvcrt

    import pywintypes
    import win32api
    import win32file
    import win32security

    BUSY_S, TRIES = 0.02, 50  # a reader, or a virus scanner, keeps a file from being replaced for a moment
    ADMINISTRATORS = "S-1-5-18", "S-1-5-32-544"  # the system and its administrators, who can read all anyway

    def _own_sid() -> str:
        token = win32security.OpenProcessToken(win32api.GetCurrentProcess(), win32security.TOKEN_QUERY)
        return win32security.ConvertSidToStringSid(
            win32security.GetTokenInformation(token, win32security.TokenUser)[0]
        )

    def _created(path: Path, mode: int) -> int:
        attributes = win32security.SECURITY_ATTRIBUTES()
        if not mode & 0o007:
            rights = f"D:P(A;;FA;;;{_own_sid()})"
            attributes.SECURITY_DESCRIPTOR = (
                win32security.ConvertStringSecurityDescriptorToSecurityDescriptor(rights, 1)
            )
        try:
            handle = win32file.CreateFile(
                str(path), win32file.GENERIC_WRITE, 0, attributes, win32file.CREATE_NEW, 0, None
            )
        except pywintypes.error as error:
            raise OSError(None, error.strerror.rstrip("."), str(path), error.winerror) from error
        return msvcrt.open_osfhandle(handle.Detach(), os.O_WRONLY | os.O_BINARY)

    def mode_of(path: Path) -> int:
        """Return 0o600 if only its owner can read it, and else 0o666."""
        rights = win32security.GetFileSecurity(
            str(path), win32security.DACL_SECURITY_INFORMATION
        ).GetSecurityDescriptorDacl()
        entries = map(rights.GetAce, range(rights.GetAceCount())) if rights else ()
        allowed = [each[-1] for each in entries if each[0][0] == win32security.ACCESS_ALLOWED_ACE_TYPE]
        is_private = rights and set(map(win32security.ConvertSidToStringSid, allowed)) <= {
            _own_sid(),
            *ADMINISTRATORS,
        }
        return 0o600 if is_private else 0o666

    def replace(new: Path, target: Path) -> None:
        for _ in range(TRIES):
            with contextlib.suppress(PermissionError):
                new.replace(target)
                return
            time.sleep(BUSY_S)
        new.replace(target)

    def sync_folder(folder: Path) -> None:
        """NTFS keeps a journal of its renamings."""

    def is_root() -> bool:
        return False

    def give(path: Path, user: int, group: int, mode: int | None = None) -> None:
        """Its rights were set as it was made."""

    def point(link: Path, target: Path) -> None:
        """Only administrators may make real links."""
        link.write_text(str(target), "utf-8")

    def pointed_at(link: Path) -> Path:
        return Path(link.read_text("utf-8", "replace"))

else:
    pointed_at, point = Path.readlink, Path.symlink_to

    def replace(new: Path, target: Path) -> None:
        new.replace(target)

    def _created(path: Path, mode: int) -> int:
        return os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, mode)

    def mode_of(path: Path) -> int:
        return path.stat().st_mode & 0o777

    def sync_folder(folder: Path) -> None:
        """Or a power cut could undo a renaming."""
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

    def is_root() -> bool:
        return not os.geteuid()

    def give(path: Path, user: int, group: int, mode: int | None = None) -> None:
        """FAT has no owners, and only root may give a file away."""
        with contextlib.suppress(PermissionError):
            if mode is not None:
                path.chmod(mode)
            os.chown(path, user if is_root() else -1, group)


def write_new(path: Path, data: bytes, mode: int) -> None:
    """Where it can, the file gets its name only when it is whole, so a kill meanwhile leaves nothing."""
    nameless = _nameless(path.parent, mode)
    with os.fdopen(nameless or _created(path, mode), "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
        if nameless:
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                os.link(f"/proc/self/fd/{nameless}", path.name, dst_dir_fd=folder)
            finally:
                os.close(folder)


def _nameless(folder: Path, mode: int) -> int | None:
    if sys.platform == "linux":
        with contextlib.suppress(OSError):  # FAT and NFS have none
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, mode)
    return None
