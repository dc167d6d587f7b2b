"""The WebSocket server, and the rule for which pages may connect to it."""

import asyncio
import logging
from collections.abc import Sequence
from importlib.resources import files
from urllib.parse import urlsplit

from aiohttp import web

from tracker.output.script import script
from tracker.output.servers import CLOSING_S, Client, Server
from tracker.support.network import STRANGERS, is_loopback

log = logging.getLogger(__name__)

LONGEST_REQUEST = 1024  # bytes. Clients have nothing to say
SCRIPT, PAGES = "/twintouch.js", {"/": "draw.html", "/exhibit": "exhibit.html"}
NO_PAGE = (
    "No page has asked for the script. One that loaded before twintouch must load again, and Chromium "
    "keeps one from the internet away until a policy allows it: see docs/web-pages.md."
)
NO_SOCKET = "A page loaded the script, and is not connected. It was closed, or its console says why."


def is_welcome(origin: str | None, listed: Sequence[str]) -> bool:
    """Any site that a browser has open could otherwise read what is typed on the table."""
    if origin is None or origin.lower() in listed:
        return True
    try:
        return is_loopback(urlsplit(origin).hostname or "")
    except ValueError:
        return False


class WebSocketServer(Server):
    """One that sends text also serves the example pages and their script."""

    def __init__(self, name: str, host: str, port: int, origins: Sequence[str], text: bool) -> None:
        self._origins, self._text = origins, text
        self.why_unheard = NO_PAGE if text else None
        super().__init__(name, host, port)

    async def _listen(self) -> None:
        app = web.Application(client_max_size=LONGEST_REQUEST)
        app.add_routes(web.get(path, self._answer) for path in (SCRIPT, *PAGES))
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
            self.why_unheard = f"It refused a page from {str(origin)[:100]!r}. List that in output.origins."
            raise web.HTTPForbidden(text="This origin is not listed in output.origins.")

        async def send(data: bytes) -> None:
            await (client.send_str(data.decode()) if self._text else client.send_bytes(data))

        await client.prepare(request)
        if transport := request.transport:
            listening = asyncio.create_task(_ignore(client))
            self.why_unheard = None
            await self._feed(transport, send, Client(wants_display="display" in request.query))
            await client.close()
            await listening
        return client

    def _file(self, path: str) -> web.Response:
        if not self._text:
            raise web.HTTPBadRequest(text="This is TUIO over a WebSocket, and no page.")
        if path == SCRIPT:
            self.why_unheard = NO_SOCKET
            return web.Response(text=script(), content_type="text/javascript")
        page = (files("tracker.output") / "browser" / PAGES[path]).read_text("utf-8")
        return web.Response(text=page, content_type="text/html")


async def _ignore(client: web.WebSocketResponse) -> None:
    """Reading is what answers a client's pings and its goodbye."""
    async for _ in client:
        pass
