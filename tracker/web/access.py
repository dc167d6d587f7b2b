"""Who may see the page: this machine, or whoever has the link. Nothing crosses a network in the clear."""

import contextlib
import logging
import socket
from pathlib import Path
from typing import NoReturn
from urllib.parse import quote

from aiohttp import web

from tracker.errors import InputError
from tracker.support.addresses import listening_address, without_secrets
from tracker.support.network import is_loopback, own_address
from tracker.support.scraping import Job, job_for
from tracker.support.tables import own_folder
from tracker.web.certificate import NAME, Certificate
from tracker.web.keys import Token

log = logging.getLogger(__name__)

MONITORED = "/health", "/metrics"  # all that the monitor's token opens


class Access:
    """The page's address and secrets, and the check of each request. On loopback it has no secrets."""

    def __init__(self, address: str, config: Path | None = None) -> None:
        if not (place := listening_address(address)):
            given = without_secrets(address)
            raise InputError(f'--web takes PORT or HOST:PORT, such as 8080 or 0.0.0.0:8080, not "{given}".')
        self.host, self.port = place
        self._tokens: dict[str, Token] = {}
        self.certificate: Certificate | None = None
        if not is_loopback(self.host):
            folder = own_folder(config)
            self._tokens = {whose: Token(folder / f"{whose}-token") for whose in ("page", "monitor")}
            self.certificate = Certificate(folder / "page-certificate.pem")

    @property
    def address(self) -> str:
        return f"{'http' if self.is_local else 'https'}://{self._host_and_port}/"

    @property
    def link(self) -> str:
        return self.address if self.is_local else f"{self.address}?token={quote(self._tokens['page'].text)}"

    @property
    def is_local(self) -> bool:
        return not self._tokens

    def scrape_job(self) -> Job:
        if not self.certificate:
            return job_for(self._host_and_port)
        return job_for(self._host_and_port, self._tokens["monitor"].text, self.certificate.text)

    def renew(self, whose: str) -> None:
        if token := self._tokens.get(whose):
            token.renew()

    def check(self, request: web.Request) -> None:
        if not (self.is_local or request.secure or is_loopback(request.remote or "")):
            self._turn_away(request)
        self._check_host(request)
        if request.headers.get("Origin", own := f"{request.scheme}://{request.host}") != own:
            raise web.HTTPForbidden(text="Other sites may not use this page.")
        if not self.has_token(request):
            given, cause = self._given(request), "This link's token is wrong, or has been replaced"
            if self._tokens["monitor"].opens(given):
                cause = f"This token opens only {' and '.join(MONITORED)}"
            cause = cause if given else "A token is needed"
            raise web.HTTPForbidden(text=f"{cause}. Open the link that `twintouch link` prints.")

    def has_token(self, request: web.Request) -> bool:
        keys = ("page", "monitor") if request.path in MONITORED else ("page",)
        return self.is_local or any(self._tokens[each].opens(self._given(request)) for each in keys)

    def remember(self, request: web.Request, response: web.StreamResponse) -> None:
        """Let the page load its scripts and its socket."""
        if token := self._tokens.get("page"):
            response.set_cookie(
                self._cookie, token.text, httponly=True, secure=request.secure, samesite="Strict"
            )

    def _turn_away(self, request: web.Request) -> NoReturn:
        """It has come over a network in the clear, so any token in it is a secret no more."""
        for whose, token in self._tokens.items():
            if token.opens(self._given(request)):
                log.warning("%s sent the %s's token by plain HTTP. It is replaced.", request.remote, whose)
                with contextlib.suppress(InputError):
                    token.renew()
                raise web.HTTPForbidden(
                    text="This token has crossed the network in the clear, so it is replaced. "
                    "`twintouch link` prints a new link, with https."
                )
        self._check_host(request)
        raise web.HTTPTemporaryRedirect(f"https://{request.host}{request.rel_url.raw_path}")

    def _check_host(self, request: web.Request) -> None:
        try:
            name = request.url.host or ""
        except ValueError:
            name = ""
        if not (is_loopback(name) or name in self._own_names(request)):
            raise web.HTTPForbidden(text="This is not a name of the tracker. Use its address.")

    def _given(self, request: web.Request) -> str:
        header = request.headers.get("Authorization", "")
        bearer = header.removeprefix("Bearer ") if header.startswith("Bearer ") else ""
        return request.query.get("token") or bearer or request.cookies.get(self._cookie, "")

    @property
    def _host_and_port(self) -> str:
        host = own_address() if self.host in ("0.0.0.0", "::") else self.host
        return f"{f'[{host}]' if ':' in host else host}:{self.port}"

    @property
    def _cookie(self) -> str:
        return f"twintouch-{self.port}"

    def _own_names(self, request: web.Request) -> tuple[str, ...]:
        if self.is_local:
            return ()
        machine, arrived_at = socket.gethostname().lower(), request.get_extra_info("sockname", ("",))[0]
        return self.host.lower(), NAME, machine, f"{machine}.local", arrived_at
