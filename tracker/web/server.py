"""The page's server, on its own thread. Viewers ask and it answers, so nothing piles up for a slow one."""

import asyncio
import contextlib
import html
from collections.abc import Awaitable, Callable
from importlib.resources import files
from typing import Any, Protocol, Self

from aiohttp import WSMsgType, web

from tracker.errors import InputError
from tracker.support.network import STRANGERS, EventThread
from tracker.web.access import Access
from tracker.web.port import Port

MOST_VIEWERS = 8  # each costs the tracker time
LONGEST_REQUEST = 1024  # bytes
PAUSE_S = 0.015  # after each answer, so that no viewer can keep the interpreter busy
HEARTBEAT_S = 10  # a phone that has left frees its place
TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}

REFUSAL = (
    '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width, initial-scale=1">'
    '<meta name="color-scheme" content="dark light"><title>twintouch</title><h1>twintouch</h1><p>{}</p>'
)

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


class Site(Protocol):
    """A page, and what stands behind it."""

    home: str  # the name of its file

    def routes(self) -> list[web.RouteDef]: ...

    async def answer(self, text: str) -> dict[str, Any]: ...


class Server:
    """Serves the page's files and its socket."""

    def __init__(self, access: Access, site: Site) -> None:
        self.access, self._site = access, site
        self._files = {file.name: file.read_bytes() for file in (files("tracker.web") / "page").iterdir()}
        self._viewers: set[web.WebSocketResponse] = set()

    def __enter__(self) -> Self:
        try:
            self._thread = EventThread("page", self._start())
        except (OSError, UnicodeError) as error:
            place = f"{self.access.host}:{self.access.port}"
            cause = getattr(error, "strerror", error)
            raise InputError(f"Cannot serve the page at {place}: {cause}. Choose another address.") from error
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.end(self._stop(), 0.15)

    async def _start(self) -> None:
        @web.middleware
        async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
            try:
                self.access.check(request)
            except web.HTTPForbidden as refusal:
                if "text/html" in request.headers.get("Accept", ""):  # a phone shows plain text far too small
                    page = REFUSAL.format(html.escape(refusal.text or ""))
                    return web.Response(
                        status=refusal.status, text=page, content_type="text/html", headers=HEADERS
                    )
                raise
            return await handler(request)

        app = web.Application(middlewares=[guard], client_max_size=LONGEST_REQUEST)
        app.add_routes(self._site.routes())
        app.add_routes([web.get("/socket", self._converse), web.get("/{name:.*}", self._send_file)])
        self._runner = web.AppRunner(app, access_log=None, logger=STRANGERS)
        await self._runner.setup()
        access = self.access
        tls = access.certificate.context if access.certificate else None
        assert self._runner.server
        self._port = Port(access.host, access.port, self._runner.server, tls)
        access.port = self._port.number

    async def _stop(self) -> None:
        await self._port.close()
        await asyncio.gather(*(viewer.close() for viewer in self._viewers))
        await self._runner.cleanup()

    async def _send_file(self, request: web.Request) -> web.StreamResponse:
        name = request.match_info["name"] or self._site.home
        if name not in self._files:
            raise web.HTTPNotFound
        kind = TYPES[name.rpartition(".")[2]]
        response = web.Response(body=self._files[name], content_type=kind, charset="utf-8", headers=HEADERS)
        self.access.remember(request, response)
        return response

    async def _converse(self, request: web.Request) -> web.StreamResponse:
        if len(self._viewers) >= MOST_VIEWERS:
            raise web.HTTPServiceUnavailable(text=f"{MOST_VIEWERS} viewers are watching already.")
        viewer = web.WebSocketResponse(max_msg_size=LONGEST_REQUEST, heartbeat=HEARTBEAT_S, compress=False)
        self._viewers.add(viewer)
        try:
            await viewer.prepare(request)
            with contextlib.suppress(ConnectionError, TimeoutError):
                async for message in viewer:
                    if not self.access.has_token(request):  # it has been replaced
                        break
                    if message.type == WSMsgType.TEXT:
                        answer = await self._site.answer(message.data)
                        await asyncio.wait_for(viewer.send_json(answer), HEARTBEAT_S)
                        await asyncio.sleep(PAUSE_S)
        finally:
            self._viewers.discard(viewer)
        return viewer
