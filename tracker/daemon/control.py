"""The channels on which a running daemon, and a page, answer other commands."""

import contextlib
import json
import logging
import os
import shutil
import socketserver
import threading
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any

from tracker.errors import InputError, RunError
from tracker.support import places
from tracker.support.addresses import RIBBON, WEBCAM
from tracker.support.system import IS_LINUX, channel

log = logging.getLogger(__name__)

Answer = dict[str, Any]
ANSWER_S = 2  # it answers within a frame, unless it is stuck
DAEMON, PAGE = "control", "page"  # the sockets' names
STOP = "sudo systemctl stop twintouch" if IS_LINUX else "twintouch stop"


def ask(
    command: str, config: Path | None = None, timeout_s: float | None = ANSWER_S, whom: str = DAEMON
) -> Answer | None:
    """Return the answer of the one with this config, or of the first. None says that none is running."""
    for path in _sockets(whom):
        if config and (_ask_at(path, "status") or {}).get("config") != str(config.resolve()):
            continue
        if (answer := _ask_at(path, command, timeout_s)) is not None:
            return answer
    return None


def _sockets(whom: str = DAEMON) -> list[Path]:
    folders = dict.fromkeys((places.socket_folder(), places.SERVICE_SOCKETS))
    return [path for folder in folders for path in (folder / whom, *sorted(folder.glob(f"{whom}-[0-9]*")))]


def _ask_at(path: Path, command: str, timeout_s: float | None = ANSWER_S) -> Answer | None:
    try:
        line = channel.connect(path, timeout_s)
    except PermissionError as error:
        raise InputError(f"The daemon at {path} is another user's. Join its group, or use sudo.") from error
    except OSError:
        return None
    with line:
        try:
            line.sendall(command.encode() + b"\n")
            with line.makefile("rb") as reply:
                answer: Answer = json.loads(reply.readline())
                if size := answer.get("file_bytes"):
                    answer["file"] = reply.read(size)
                    if len(answer["file"]) < size:
                        raise ValueError("cut short")
        except (OSError, ValueError) as error:
            raise RunError(f"The daemon at {path} does not answer. Restart it.") from error
    if "error" in answer:
        raise RunError(answer["error"])
    return answer


def outputs_in_use() -> set[str]:
    """Return those of every daemon that will say."""
    names = set[str]()
    for path in _sockets():
        with contextlib.suppress(InputError, RunError):
            names |= {each["name"] for each in (_ask_at(path, "status") or {}).get("outputs", ())}
    return names


def refuse_held(devices: list[str | None]) -> None:
    """Stop here if the daemon holds one of these cameras."""
    wanted = {
        _identity(each)
        for each in devices
        if each and (each.startswith((RIBBON, WEBCAM)) or Path(each).is_char_device())
    }
    try:
        statuses = [_ask_at(path, "status") for path in _sockets() if wanted]
    except (InputError, RunError):
        log.warning("A twintouch daemon is running, and may hold the cameras. To stop it: %s.", STOP)
        return
    for status in filter(None, statuses):
        if wanted & {_identity(camera["device"]) for camera in status["cameras"]}:
            raise InputError(
                f"The twintouch daemon (process {status['pid']}) holds the cameras. Stop it first: "
                f"{STOP}" + f", or kill {status['pid']} if it was started by hand" * IS_LINUX + "."
            )


def _identity(device: str) -> str:
    return device if device.startswith((RIBBON, WEBCAM)) else str(Path(device).resolve())


@contextlib.contextmanager
def serving(path: Path, commands: Mapping[str, Callable[[], Answer | IO[bytes]]]) -> Iterator[None]:
    """An answer is a line of JSON. A file follows a line that gives its size."""

    class Handler(socketserver.StreamRequestHandler):
        """Answers one command."""

        timeout = ANSWER_S

        def handle(self) -> None:
            with contextlib.suppress(OSError):  # the asker has left
                command = self.rfile.readline(64).decode(errors="replace").strip()
                try:
                    answer = commands[command]() if command in commands else {"error": "Unknown command."}
                except (InputError, RunError) as error:
                    answer = {"error": str(error)}
                if isinstance(answer, dict):
                    self._say(answer)
                    return
                with answer as file:
                    self._say({"file_bytes": os.fstat(file.fileno()).st_size})
                    shutil.copyfileobj(file, self.wfile)

        def _say(self, answer: Answer) -> None:
            self.wfile.write(json.dumps(answer).encode() + b"\n")

    try:
        server = channel.listen(path, Handler)
    except OSError as error:
        log.warning("Other commands will not find this one: %s: %s.", path, error.strerror or error)
        yield
        return
    threading.Thread(target=server.serve_forever, args=(0.1,), name="control", daemon=True).start()
    try:
        yield
    finally:
        path.unlink(missing_ok=True)
        server.shutdown()
        server.server_close()
