"""The only server that a browser can reach: it has the pages, and answers a program's requests."""

import secrets
import threading
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, urlsplit

from conformance.targets.browsers.files import JAVASCRIPT, SCRIPTS, answer
from spec_model.errors import Unsupported
from spec_model.program import Program

HTML = "text/html"


@dataclass
class Visit:
    """One program's use of the server."""

    program: Program
    page: str = ""
    """Until its frame has asked for it."""
    traffic: int = 0
    """Grows with each request, and by the length of each script."""
    refusal: str = ""
    """Why a file that it asked for cannot be served."""


class HarnessServer(ThreadingHTTPServer):
    """Listens on loopback. It is also the browser's proxy, and forwards nothing."""

    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        # Other users of the machine can connect too, but cannot guess this name.
        self.host = f"{secrets.token_hex(16)}.localhost:{self.server_address[1]}"
        self.origin = f"http://{self.host}"
        self.files: dict[str, tuple[str, bytes]] = {}
        self.visit = Visit(Program(""))
        self._secret = secrets.token_hex(16)
        self.meter = f"{self.origin}/?{self._secret}-meter"
        """The URL of a module that exports the visit's `traffic`. After `=`, a size in bytes."""
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def publish(self, name: str, media_type: str, text: str) -> str:
        """Serve a text, and give its URL, which no program can guess."""
        query = f"{self._secret}-{name}"
        self.files[query] = (media_type, text.encode())
        return f"{self.origin}/?{query}"

    def admit(self, program: Program, page: str) -> str:
        """Serve this program from now on, and give the URL of its page."""
        self.visit = Visit(program, page)
        return f"{self.origin}/{quote(program.path)}"

    def close(self) -> None:
        self.shutdown()
        self.server_close()


def _meter(traffic: int, size: int) -> bytes:
    """Its padding is slower to compile than most code of that size."""
    padding = b"".join(b"export let _%05d=[];" % n for n in range(size // 20))
    return b"export default %d;%b" % (traffic, padding)


class _Handler(BaseHTTPRequestHandler):
    server: HarnessServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def handle(self) -> None:
        with suppress(OSError):  # An aborted request, or a browser that was killed.
            super().handle()

    def finish(self) -> None:
        with suppress(OSError):
            super().finish()

    def __getattr__(self, name: str) -> object:
        """A program may use any method."""
        if name.startswith("do_"):
            return self._answer
        raise AttributeError(name)

    def log_message(self, format: str, *args: object) -> None:
        pass

    def _answer(self) -> None:
        url = urlsplit(self.path)
        if self.command == "CONNECT" or self.headers["Host"] != self.server.host:
            self.close_connection = True
            self._send(HTTPStatus.FORBIDDEN, b"")
            return
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        visit, destination = self.server.visit, self.headers.get("Sec-Fetch-Dest", "empty")
        key, _, size = url.query.partition("&")[0].partition("=")
        if key == urlsplit(self.server.meter).query:
            self._send(HTTPStatus.OK, _meter(visit.traffic, int(size or 0)), JAVASCRIPT)
        elif url.query in self.server.files and destination != "empty":
            media_type, body = self.server.files[url.query]
            self._send(HTTPStatus.OK, body, media_type)
        elif visit.page and destination == "iframe":
            page, visit.page = visit.page, ""
            self._send(HTTPStatus.OK, page.encode(errors="replace"), HTML)
        else:
            self._answer_the_program(visit, url.path, destination)

    def _answer_the_program(self, visit: Visit, path: str, destination: str) -> None:
        visit.traffic += 1
        try:
            response, media_type = answer(visit.program, path, destination)
        except Unsupported as error:
            visit.refusal = str(error)
            self._send(HTTPStatus.NOT_FOUND, b"")
            return
        visit.traffic += 1 + len(response.body) * (destination in SCRIPTS)
        if response.network_error:
            # A network error by the Fetch Standard. Browsers would retry a dropped connection.
            self._send(HTTPStatus.FOUND, b"", Location="data:,")
        else:
            self._send(response.status, response.body.encode(), media_type)

    def _send(self, status: int, body: bytes, media_type: str = "text/plain", **more: str) -> None:
        if status in (HTTPStatus.NO_CONTENT, HTTPStatus.RESET_CONTENT, HTTPStatus.NOT_MODIFIED):
            body = b""
        self.send_response(status)
        headers = {
            "Content-Type": f"{media_type}; charset=utf-8",
            "Content-Length": str(len(body)),
            "Cache-Control": "no-store",
            "Vary": "*",  # Or WebKit gives what one program preloads to all later ones.
        }
        if self.headers["Origin"] == "null":  # A worker from a data: URL.
            headers["Access-Control-Allow-Origin"] = "*"
        for name, value in (headers | more).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)
