"""The WebSocket server, and the rule for which pages may connect to it."""

import asyncio
import logging
from collections.abc import Sequence
from importlib.resources import files
from urllib.parse import urlsplit

from aiohttp import web

from tracker.output.servers import CLOSING_S, Server
from tracker.support.network import STRANGERS, is_loopback

log = logging.getLogger(__name__)

LONGEST_REQUEST = 1024  # bytes. Clients have nothing to say
FILES = {"/": ("draw.html", "text/html"), "/twintouch.js": ("twintouch.js", "text/javascript")}


def is_welcome(origin: str | None, listed: Sequence[str]) -> bool:
    """Any site that a browser has open could otherwise read what is typed on the table."""
    if origin is None or origin.lower() in listed:
        return True
    try:
        return is_loopback(urlsplit(origin).hostname or "")
    except ValueError:
        return False


class WebSocketServer(Server):
    """One that sends text also serves the example page and its script."""

    def __init__(self, name: str, host: str, port: int, origins: Sequence[str], text: bool) -> None:
        self._origins, self._text = origins, text
        super().__init__(name, host, port)

    async def _listen(self) -> None:
        app = web.Application(client_max_size=LONGEST_REQUEST)
        app.add_routes(web.get(path, self._answer) for path in FILES)
        self._runner = web.AppRunner(app, access_log=None, logger=STRANGERS)
        await self._runner.setup()
        await web.TCPSite(self._runner, self._host, self._port).start()

    async def _stop_listening(self) -> None:
        await asyncio.gather(*(site.stop() for site in self._runner.sites))

    async def _answer(self, request: web.Request) -> web.StreamResponse:
        client = web.WebSocketResponse(timeout=CLOSING_S, max_msg_size=LONGEST_REQUEST, compress=False)
        if not client.can_prepare(request).ok:
            return self._file(request.path)
        if not is_welcome(origin := request.headers.get("Origin"), self._origins):
            log.warning(
                "%s refused a page from %r. To let it in, list that in output.origins.", self._name, origin
            )
            raise web.HTTPForbidden(text="This origin is not listed in output.origins.")

        async def send(data: bytes) -> None:
            await (client.send_str(data.decode()) if self._text else client.send_bytes(data))

        await client.prepare(request)
        if transport := request.transport:
            listening = asyncio.create_task(_ignore(client))
            await self._feed(transport, send)
            await client.close()
            await listening
        return client

    def _file(self, path: str) -> web.Response:
        if not self._text:
            raise web.HTTPBadRequest(text="This is TUIO over a WebSocket, and no page.")
        name, kind = FILES[path]
        body = (files("tracker.output") / "browser" / name).read_bytes()
        return web.Response(body=body, content_type=kind, charset="utf-8")


async def _ignore(client: web.WebSocketResponse) -> None:
    """Reading is what answers a client's pings and its goodbye."""
    async for _ in client:
        pass
