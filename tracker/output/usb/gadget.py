"""The kernel's side: a USB gadget with one FunctionFS function, which an ordinary user may then serve."""

import contextlib
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tracker.errors import InputError

NAME = "twintouch"
SETTINGS = {
    "idVendor": "0x1d6b",  # Linux's own composite gadget. Hosts know a touchscreen by its class
    "idProduct": "0x0104",
    "strings/0x409/manufacturer": NAME,
    "strings/0x409/product": "touchscreen",
    "configs/c.1/bmAttributes": "0xc0",  # self-powered: few hosts could feed a board with two cameras
    "configs/c.1/MaxPower": "0",  # mA from the bus
}
NO_PORT = (
    "This board has no USB device port, or it is off. On a Raspberry Pi, put "
    "dtoverlay=dwc2,dr_mode=peripheral into config.txt and reboot. A PC or an ODROID-XU4 has none."
)


@dataclass(frozen=True)
class Gadget:
    """Its files, under `root`."""

    root: Path = Path("/")

    @property
    def folder(self) -> Path:
        return self.root / "sys/kernel/config/usb_gadget" / NAME

    @property
    def endpoints(self) -> Path:
        return self.root / f"dev/ffs-{NAME}"

    def controllers(self) -> list[str]:
        return sorted(entry.name for entry in self.root.glob("sys/class/udc/*"))

    def lack(self) -> str | None:
        """Say what this board lacks, and the remedy."""
        needed = self.endpoints / "ep0", self.folder / "UDC"
        if not self.controllers():
            return NO_PORT
        if not all(path.exists() for path in needed):
            return "The USB gadget is not prepared. Run: sudo twintouch gadget"
        if not all(os.access(path, os.W_OK) for path in needed):
            return 'The USB gadget was prepared for another user. Run: sudo twintouch gadget --user "$USER"'
        for other in self.folder.parent.glob("*/UDC"):
            if other.parent != self.folder and other.read_text().strip() == self.controllers()[0]:
                return f'The gadget "{other.parent.name}" holds the USB device port. Turn that one off.'
        return None

    def bind(self) -> None:
        (self.folder / "UDC").write_text(self.controllers()[0])

    def unbind(self) -> None:
        with contextlib.suppress(OSError):  # it was not bound
            (self.folder / "UDC").write_text("\n")

    def prepare(self, user: str) -> None:
        """This needs root, and lasts until the next boot."""
        import pwd  # Windows has none

        try:
            owner = pwd.getpwnam(user)
        except KeyError:
            raise InputError(f'There is no user "{user}". Name the one who runs twintouch.') from None
        if not self.controllers():
            raise InputError(NO_PORT)
        if not (self.root / "sys/module/libcomposite").exists():
            _run("modprobe", "libcomposite")
        if not self.folder.parent.exists():
            _run("mount", "-t", "configfs", "configfs", self.folder.parents[1])
        self.remove()
        for name, value in SETTINGS.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(value)
        (function := self.folder / f"functions/ffs.{NAME}").mkdir(parents=True)
        (self.folder / "configs/c.1" / function.name).symlink_to(function)
        self.endpoints.mkdir()
        _run(
            "mount", "-t", "functionfs", "-o", f"uid={owner.pw_uid},gid={owner.pw_gid}", NAME, self.endpoints
        )
        os.chown(self.folder / "UDC", owner.pw_uid, owner.pw_gid)

    def remove(self) -> None:
        if self.endpoints.is_mount():
            _run("umount", self.endpoints)  # it fails, and nothing is changed, while a tracker uses it
        (self.folder / f"configs/c.1/ffs.{NAME}").unlink(missing_ok=True)
        parts = (self.folder / name for name in ("configs/c.1", f"functions/ffs.{NAME}", "strings/0x409"))
        for folder in (self.endpoints, *parts, self.folder):
            if folder.exists():
                folder.rmdir()


def _run(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise OSError(done.stderr.strip().rstrip("."))
