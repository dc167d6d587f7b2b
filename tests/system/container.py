"""A clean Debian, booted by systemd-nspawn with a network of its own. It needs root."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

from support.commands import Background, eventually

HIERARCHIES = [Path("/sys/fs/cgroup", name) for name in ("", "systemd", "unified")]


@contextlib.contextmanager
def bootstrapped(folder, release):
    """It lies in memory, where apt takes half the time. With the package that is 2 GB."""
    options = ["--variant=apt", "--include=systemd", "--skip=cleanup/apt/lists"]
    subprocess.run(["mount", "--types", "tmpfs", "--options", "mode=755", "debian", folder], check=True)
    try:
        subprocess.run(["mmdebstrap", "--quiet", *options, release, folder], check=True)
        yield folder
    finally:
        subprocess.run(["umount", "--recursive", folder], check=True)


class Container:
    def __init__(self, folder, leader):
        self.folder, self._leader = folder, leader

    def attempt(self, command):
        enter = [
            "nsenter",
            "--target",
            self._leader,
            "--mount",
            "--uts",
            "--ipc",
            "--net",
            "--pid",
            "--root",
            "--wd",
        ]
        env = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "HOME": "/root", "DEBIAN_FRONTEND": "noninteractive"}
        return subprocess.run([*enter, "sh", "-ec", command], env=env, capture_output=True, text=True)

    def run(self, command):
        done = self.attempt(command)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout


@contextlib.contextmanager
def _own_cgroups():
    """Yield the start of a command. With no systemd here to make a scope, it needs one made."""
    groups = [
        each / f"twintouch-test-{os.getpid()}" for each in HIERARCHIES if (each / "cgroup.procs").exists()
    ]
    for each in groups:
        each.mkdir()
    try:
        yield ["sh", "-c", "".join(f"echo $$ >{each}/cgroup.procs; " for each in groups) + 'exec "$@"', "-"]
    finally:
        for each in groups:
            subprocess.run(["find", each, "-depth", "-type", "d", "-delete"])


@contextlib.contextmanager
def booted(folder):
    options = ["--quiet", "--boot", "--private-network", "--register=no", "--keep-unit", "--console=passive"]
    options += ["--timezone=off", "--resolv-conf=off"]  # or dpkg could not replace those files
    with _own_cgroups() as start, Background(*start, "systemd-nspawn", *options, "-D", folder) as nspawn:

        def leader():
            assert nspawn.process.poll() is None, nspawn.log
            find = ["pgrep", "--exact", "--parent", str(nspawn.process.pid), "systemd"]
            return subprocess.run(find, capture_output=True, text=True).stdout.strip()

        container = Container(folder, eventually(leader))
        try:
            eventually(lambda: container.attempt("systemctl is-active multi-user.target").returncode == 0, 60)
            yield container
        finally:
            nspawn.end(signal.SIGTERM, 60)
