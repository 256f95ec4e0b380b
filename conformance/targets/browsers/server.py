"""The only server that a browser can reach: it has the pages, and answers a program's requests."""

import secrets
import threading
from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from spec_model.program import Response

HTML = "text/html"
JAVASCRIPT = "text/javascript"


class HarnessServer(ThreadingHTTPServer):
    """Listens on loopback. It is also the browser's proxy, and forwards nothing."""

    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.files: dict[str, tuple[str, bytes]] = {}
        self.responses: Mapping[str, Response] = {}
        self._secret = secrets.token_hex(16)
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def publish(self, name: str, media_type: str, text: str) -> str:
        """Serve a text, and give its URL, which no program and no other user can guess.

        The path is `/`, so that a program's `fetch("data")` asks for `/data`.
        """
        query = f"{self._secret}-{name}"
        self.files[query] = (media_type, text.encode())
        return f"http://{self.address}/?{query}"

    def close(self) -> None:
        self.shutdown()
        self.server_close()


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
        if self.command == "CONNECT" or self.headers["Host"] != self.server.address:
            self.close_connection = True
            self._send(HTTPStatus.FORBIDDEN, b"")
            return
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if url.query in self.server.files and self.headers["Sec-Fetch-Dest"] != "empty":
            media_type, body = self.server.files[url.query]
            self._send(HTTPStatus.OK, body, media_type)
            return
        responses = self.server.responses
        response = responses.get(url.path) or responses.get(unquote(url.path)) or Response()
        if response.network_error:
            # A network error by the Fetch Standard. Browsers would retry a dropped connection.
            self._send(HTTPStatus.FOUND, b"", Location="data:,")
        else:
            self._send(response.status, response.body.encode())

    def _send(self, status: int, body: bytes, media_type: str = "text/plain", **more: str) -> None:
        if status in (HTTPStatus.NO_CONTENT, HTTPStatus.RESET_CONTENT, HTTPStatus.NOT_MODIFIED):
            body = b""
        self.send_response(status)
        headers = {
            "Content-Type": f"{media_type}; charset=utf-8",
            "Content-Length": str(len(body)),
            "Cache-Control": "no-store",
        }
        for name, value in (headers | more).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)
