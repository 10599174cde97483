"""Serving a web app that holds pictures and voices of people, to nobody but its owner.

    with serve(app) as site:  # any Flask or other WSGI app
        print(site.url)

The app's pages must use relative addresses or `url_for`, keep scripts and styles in files of their own,
and change nothing on a GET.
"""

import errno
import hmac
import ipaddress
import logging
import re
import socket
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waitress import wasyncore
from waitress.server import create_server
from werkzeug import Request, Response
from werkzeug.utils import redirect

from cell.errors import CellError

LOOPBACK = "127.0.0.1"
MOST_BODY_BYTES = 1_000_000
THREADS = 8  # so that an urgent command finds one free while others wait for the disk
IDLE_S = 30  # a page that has stalled for this long loses its connection
FAREWELL_S = 1  # for requests under way; an arm is waiting to be parked
HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::[0-9]+)?")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
        "media-src 'self' data: blob:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",  # for browsers that do not say which site is asking
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cache-Control": "no-store",  # no child's voice is left on a borrowed phone
}


class Guard:
    """Wraps an app. With no secret it answers this machine alone; with one, the home network, under `/SECRET/`.

    The secret is in the path since a cookie would also be sent to every other server on the same machine.
    """

    def __init__(self, app: WSGIApplication, secret: str | None = None) -> None:
        if secret == "":
            raise ValueError("an empty secret would admit anyone")
        self._app, self._secret = app, secret

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def start(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            kept = [(name, value) for name, value in headers if name not in HEADERS]
            return start_response(status, [*kept, *HEADERS.items()], exc_info)

        return self._route(environ)(environ, start)

    def _route(self, environ: WSGIEnvironment) -> WSGIApplication:
        if not self._is_near(environ.get("REMOTE_ADDR", "")):
            return _refusal("This page is not open to your network.")
        if not self._is_own_name(environ.get("HTTP_HOST", "")):
            return _refusal("This page does not answer to that name. Use the link that CELL printed.")
        if self._secret:
            given, slash, rest = environ.get("PATH_INFO", "").removeprefix("/").partition("/")
            if not hmac.compare_digest(given.encode(), self._secret.encode()):
                return _refusal("This page needs its secret link. On the robot, `cell dashboard --link` shows it.")
            if not slash:
                return redirect(f"/{self._secret}/")
            environ["SCRIPT_NAME"], environ["PATH_INFO"] = f"/{self._secret}", f"/{rest}"
        if _is_from_another_site(Request(environ)):
            return _refusal("Another web site may not use this page.")
        return self._app

    def _is_near(self, peer: str) -> bool:
        address = _address(peer)
        return address is not None and (not address.is_global if self._secret else address.is_loopback)

    def _is_own_name(self, host: str) -> bool:
        """Anyone can point a name of theirs at this machine, and their pages would then be of the same origin."""
        if not (match := HOST.fullmatch(host.lower())):
            return False
        name = match["v6"] or match["name"]
        if address := _address(name):
            return bool(self._secret) or address.is_loopback
        own = socket.gethostname().lower().partition(".")[0]
        return name == "localhost" or (bool(self._secret) and name in (own, f"{own}.local", f"{own}.lan"))


def _address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(text)
    except ValueError:
        return None


def _is_from_another_site(request: Request) -> bool:
    """A link to the front page may be followed from anywhere: the site that it came from learns nothing."""
    headers, origin = request.headers, f"{request.scheme}://{request.headers['Host']}"
    if headers.get("Origin", origin) != origin:
        return True
    if request.method == "GET" and request.path == "/" and headers.get("Sec-Fetch-Dest", "document") == "document":
        return False
    if "Sec-Fetch-Site" in headers:
        return headers["Sec-Fetch-Site"] not in ("same-origin", "none")
    # Over plain HTTP, browsers send that header to this machine only.
    return not headers.get("Referer", f"{origin}/").startswith(f"{origin}/")


def _refusal(reason: str) -> Response:
    return Response(f"{reason}\n", 403, mimetype="text/plain")


@dataclass(frozen=True)
class Site:
    port: int
    secret: str | None = None

    def url_at(self, host: str) -> str:
        return f"http://{host}:{self.port}/{self.secret + '/' if self.secret else ''}"

    @property
    def url(self) -> str:
        """For a browser on this machine."""
        return self.url_at(LOOPBACK)


@contextmanager
def serve(app: WSGIApplication, port: int = 0, secret: str | None = None) -> Iterator[Site]:
    """Serve `app` behind a `Guard`, in threads of its own. If `port` is 0 or taken, a free one is used."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a page loads several files
    guarded, channels = Guard(app, secret), dict[int, Any]()
    with _listen("" if secret else LOOPBACK, port) as listener:
        server: Any = create_server(
            guarded,
            channels,
            sockets=[listener],
            threads=THREADS,
            max_request_body_size=MOST_BODY_BYTES,
            channel_timeout=IDLE_S,
            asyncore_use_poll=True,
            log_socket_errors=False,
        )
        thread = threading.Thread(target=server.run, name="web", daemon=True)
        thread.start()
        try:
            yield Site(listener.getsockname()[1], secret)
        finally:
            server.task_dispatcher.shutdown(timeout=FAREWELL_S)
            server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))  # its own thread must close them
            thread.join()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except OSError as error:
        if port and error.errno == errno.EADDRINUSE:
            return _listen(host, 0)
        raise CellError(f"no page can be served on port {port}: {error.strerror}") from error
