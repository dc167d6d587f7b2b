"""What a table's page serves beside its own files: health, counters, archives and certificates."""

import asyncio
import re
from datetime import datetime

from aiohttp import web

from tracker.calibration.exam_file import certificates_in
from tracker.daemon.service import Daemon
from tracker.errors import InputError, RunError
from tracker.runtime.installation import Installation
from tracker.setup.exam.certificate import as_html
from tracker.web.metrics import CONTENT_TYPE, metrics_text
from tracker.web.server import HEADERS

ONE_FILE = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
}


class Downloads:
    """Only a daemon has archives to give."""

    def __init__(self, installation: Installation) -> None:
        self._installation, self._packing = installation, asyncio.Lock()
        self.daemon = installation if isinstance(installation, Daemon) else None

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/health", self._send_health),
            web.get("/metrics", self._send_metrics),
            web.get("/{kind:backup|report}.zip", self._send_archive, allow_head=False),
            web.get(r"/exams/{name:[\w-]+}.{form:html|json}", self._send_certificate),
        ]

    async def _send_health(self, _: web.Request) -> web.StreamResponse:
        health = self._installation.health()
        verdict = {key: health[key] for key in ("degraded", "problems")}
        return web.json_response(verdict, status=503 if health["degraded"] else 200, headers=HEADERS)

    async def _send_metrics(self, _: web.Request) -> web.StreamResponse:
        text = metrics_text(self._installation.health())
        return web.Response(body=text, headers=HEADERS | {"Content-Type": CONTENT_TYPE})

    async def _send_archive(self, request: web.Request) -> web.StreamResponse:
        if not (daemon := self.daemon):
            raise web.HTTPNotFound
        if self._packing.locked():
            raise web.HTTPServiceUnavailable(text="Another file is being made. Try again in a moment.")
        kind, table = request.match_info["kind"], re.sub(r"\W+", "-", daemon.health()["name"], flags=re.ASCII)
        name = f"{table.strip('-') or 'twintouch'}-{kind}-{datetime.now():%Y%m%d-%H%M%S}.zip"
        try:
            async with self._packing:
                body = await asyncio.to_thread(daemon.backup if kind == "backup" else daemon.report)
        except (InputError, RunError) as error:
            raise web.HTTPInternalServerError(text=str(error)) from error
        headers = HEADERS | {"Content-Disposition": f'attachment; filename="{name}"'}
        return web.Response(body=body, content_type="application/zip", headers=headers)

    async def _send_certificate(self, request: web.Request) -> web.StreamResponse:
        stored, name = certificates_in(self._installation.exams_path), request.match_info["name"]
        if not (found := next((each for each in stored if each.name == name), None)):
            raise web.HTTPNotFound
        if request.match_info["form"] == "json":
            return web.Response(body=found.to_json(), content_type="application/json", headers=HEADERS)
        text = as_html(found, stored[: stored.index(found)])
        return web.Response(text=text, content_type="text/html", headers=HEADERS | ONE_FILE)
