"""`support/system` is the one place that knows the operating system."""

import re
import socketserver
import threading
from pathlib import Path

import tracker
from tracker.support.system import channel, disk, locks
from tracker.support.writing import linked, point_link, write_atomically

NOT_EVERYWHERE = (
    r"sys\.platform|os\.name\b|AF_UNIX|/proc\b|signal\.SIG(HUP|TT|USR|BREAK)|^import (fcntl|termios|tty|pwd)"
    r"|os\.(geteuid|chown|sched_|sysconf|nice|kill|openpty|mkfifo|O_TMPFILE)|symlink_to"
)
OF_LINUX = (
    "support/system",
    "output/usb/gadget.py",
    "capture/cameras/node.py",
    "daemon/systemd.py",
    "tools/bench/delays.py",
)


def test_nothing_else_asks_which_it_is_or_uses_what_only_some_have():
    package = Path(tracker.__file__).parent
    sources = {
        each.relative_to(package).as_posix(): each.read_text("utf-8") for each in package.rglob("*.py")
    }

    knowing = [name for name, text in sources.items() if re.search(NOT_EVERYWHERE, text, re.MULTILINE)]

    assert len(knowing) > 5 and [each for each in knowing if not each.startswith(OF_LINUX)] == []


def test_a_lock_has_one_holder_until_it_is_let_go(tmp_path):
    name = f"twintouch-test-{abs(hash(tmp_path))}"
    release = locks.take(name)

    assert locks.is_held(name) and not locks.take(name)
    release()
    assert not locks.is_held(name)


def test_a_private_file_is_its_owners_alone(tmp_path):
    write_atomically(tmp_path / "secret", b"a\nb", mode=0o600)
    write_atomically(tmp_path / "plain", b"")

    assert (tmp_path / "secret").read_bytes() == b"a\nb" and disk.mode_of(tmp_path / "secret") == 0o600
    assert disk.mode_of(tmp_path / "plain") & disk.OTHERS


def test_a_link_can_be_pointed_elsewhere(tmp_path):
    assert linked(tmp_path / "link") is None
    for name in "ab":
        point_link(tmp_path / "link", tmp_path / name)
        assert linked(tmp_path / "link") == tmp_path / name


def test_a_channel_is_found_by_its_path(own_places):
    class Echo(socketserver.StreamRequestHandler):
        def handle(self):
            self.wfile.write(self.rfile.readline())

    with channel.listen(own_places / "line", Echo) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        with channel.connect(own_places / "line", 5) as line:
            line.sendall(b"hello\n")
            assert line.recv(9) == b"hello\n"
