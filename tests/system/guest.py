"""Debian's own kernel under QEMU, with a shell on its console, a serial port, and a shared folder."""

import itertools
import re
import shutil
import subprocess

from support.commands import Background, eventually

MODULES = "evdev uinput serport penmount vivid virtio_pci 9pnet_virtio 9p"
BOOT_S = 120

INIT = f"""#!/bin/busybox sh
/bin/busybox --install -s /bin
mkdir -p /proc /sys /dev /tmp /share /host
mount -t proc proc /proc; mount -t sysfs sys /sys; mount -t devtmpfs dev /dev
modprobe -a {MODULES.replace("vivid", "")}
mount -t 9p -o trans=virtio,msize=512000 share /share
mount -t 9p -o trans=virtio,msize=512000,ro,cache=loose host /host
stty -echo
echo booted
while read -r line; do eval "$line"; done
"""


def sh(command, folder):
    return subprocess.check_output(command, shell=True, cwd=folder, text=True)


def build_image(folder, receiver):
    """Return the paths of a kernel and an initramfs."""
    package = re.search(r"Depends: (linux-image-\S+)", sh("apt-cache depends linux-image-amd64", folder))[1]
    sh(f"apt-get -qq download {package} inputattach && for deb in *.deb; do dpkg -x $deb debs; done", folder)
    (kernel,) = folder.glob("debs/boot/vmlinuz-*")
    release = kernel.name.removeprefix("vmlinuz-")
    sh(f"/sbin/depmod -b debs {release}", folder)
    needed = sh(f"/sbin/modprobe -d debs -S {release} -a --show-depends {MODULES}", folder)
    image = folder / "image"
    for module in [*re.findall(r"insmod \S*debs/(\S+)", needed), f"lib/modules/{release}/modules.dep"]:
        (image / module).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(folder / "debs" / module, image / module)
    (image / "bin").mkdir()
    for program in ("/bin/busybox", *folder.glob("debs/usr/*bin/inputattach")):
        shutil.copy(program, image / "bin")
    shutil.copy(receiver, image / "bin/twintouch-receiver")
    for name in ("lib64", "lib/x86_64-linux-gnu"):  # inputattach is not static
        (image / name).symlink_to(f"/host/usr/{name}")
    (image / "init").write_text(INIT)
    (image / "init").chmod(0o755)
    sh("find . | cpio --quiet -o -H newc > ../initramfs", image)
    return kernel, folder / "initramfs"


class Guest(Background):
    def __init__(self, kernel, initramfs, share):
        super().__init__(
            *["qemu-system-x86_64", "-accel", "tcg", "-cpu", "max", "-m", 1024, "-no-reboot"],
            *["-nodefaults", "-nic", "none", "-display", "none", "-serial", "stdio", "-serial", "pty"],
            *["-kernel", kernel, "-initrd", initramfs, "-append", "console=ttyS0 quiet panic=-1"],
            *["-virtfs", f"local,path={share},mount_tag=share,security_model=none"],
            *["-virtfs", "local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap"],
        )
        self.share, self._numbers = share, itertools.count()

    def wait_for_boot(self):
        eventually(lambda: "booted" in self.out or self.process.poll() is not None, BOOT_S)
        assert "booted" in self.out, self.out
        self.port = re.search(r"/dev/pts/\d+", self.out + self.log)[0]  # the guest's ttyS1

    def run(self, command):
        start, mark = len(self.out), f"ended {next(self._numbers)} with "
        self.process.stdin.write(f"{command}\necho {mark}$?.\n".encode())
        status = eventually(lambda: re.search(rf"{mark}(\d+)\.", self.out), BOOT_S)
        output = self.out[start : status.start()]
        assert status[1] == "0", output
        return output
