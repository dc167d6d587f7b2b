"""What is plugged in."""

import contextlib
import re
from dataclasses import dataclass
from pathlib import Path

from tracker.capture.cameras.ribbon import ribbon_cameras
from tracker.capture.cameras.webcam import webcam_devices
from tracker.support.system import IS_LINUX

DEBUG_UART = "ttyAMA10"  # a Raspberry Pi 5's own little socket
BOARD_UARTS = ("ttySAC*", "ttyAMA*", "ttyAML*", "ttyS*")


@dataclass(frozen=True)
class Hardware:
    """The devices that /dev and /sys list under `root`."""

    root: Path = Path("/")

    def cameras(self) -> list[Path]:
        """Return each camera once, by its stable path where it has one."""
        nodes = [
            self.root / "dev" / entry.name
            for entry in sorted(self.root.glob("sys/class/video4linux/video*"))
            if _text(entry / "index") == "0"  # the others carry metadata
        ]
        return [self.stable_path(node) for node in nodes if self._is_camera(node)]

    def devices(self) -> list[str]:
        """Return all the cameras, as the config names them."""
        return [*map(str, self.cameras()), *ribbon_cameras()] if IS_LINUX else webcam_devices()

    def _is_camera(self, path: Path) -> bool:
        from tracker.capture.cameras.node import Node  # only Linux can load it

        try:
            with contextlib.closing(Node(path)) as node:
                return node.is_camera
        except OSError:  # it cannot be asked, and trying it will say why
            return self.usb_bus(path) is not None

    def has_ribbon_sensor(self) -> bool:
        return any(self.root.glob("sys/class/video4linux/v4l-subdev*/device/of_node/port"))

    def stable_path(self, camera: Path) -> Path:
        links = sorted(self.root.glob("dev/v4l/by-path/*"))
        return next((link for link in links if link.resolve() == camera.resolve()), camera)

    def usb_bus(self, camera: Path) -> int | None:
        device = self.root / "sys/class/video4linux" / camera.resolve().name / "device"
        found = re.search(r"/usb(\d+)/", str(device.resolve()))
        return int(found[1]) if found else None

    def ports(self) -> list[Path]:
        """Return the serial ports, adapters first, without consoles and UARTs that are not fitted."""
        if not IS_LINUX:
            from serial.tools.list_ports import comports  # it loads the system's device libraries

            return [Path(each.device) for each in comports()]
        links = {link.resolve(): link for link in self.root.glob("dev/serial/by-id/*")}
        consoles = _text(self.root / "sys/class/tty/console/active").split()
        nodes = [
            self.root / "dev" / entry.name
            for pattern in ("ttyUSB*", "ttyACM*", *BOARD_UARTS)
            for entry in sorted(self.root.glob(f"sys/class/tty/{pattern}"))
            if entry.name not in (*consoles, DEBUG_UART) and _text(entry / "type") != "0"
        ]
        return [links.get(node.resolve(), node) for node in dict.fromkeys(nodes)]

    def mali(self) -> Path | None:
        """Return the node of Arm's driver, or else the Mali that the device tree lists."""
        patterns = ("dev/mali*", "sys/bus/platform/devices/*mali*")
        named = [path for pattern in patterns for path in sorted(self.root.glob(pattern))]
        gpus = self.root.glob("sys/bus/platform/devices/*gpu*")
        return next(iter(named), None) or next(
            (gpu for gpu in gpus if "mali" in _text(gpu / "of_node/compatible")), None
        )


def _text(path: Path) -> str:
    return path.read_text(errors="replace").strip() if path.is_file() else ""
