"""Local stand-ins for outside services."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    size: int
    body: object


@dataclass
class Server:
    """`faults` are replies to give first, as (status, body) or (status, body, headers)."""

    answer: object
    url: str = ""
    requests: list = field(default_factory=list)
    faults: list = field(default_factory=list)


@contextmanager
def serving(answer):
    server = Server(answer)

    class Handler(BaseHTTPRequestHandler):
        def reply(self):
            raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            url = urlsplit(self.path)
            query = {name: values[0] for name, values in parse_qs(url.query).items()}
            headers = {name.lower(): value for name, value in self.headers.items()}
            request = Request(url.path, query, headers, len(raw), json.loads(raw) if raw else None)
            server.requests.append(request)
            is_work = url.path != "/languages"
            status, body, *extra = (
                server.faults.pop(0) if server.faults and is_work else server.answer(request)
            )
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in ({"Content-Length": len(data)} | dict(*extra)).items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(data)

        do_GET = do_POST = do_HEAD = reply

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
        server.url = f"http://127.0.0.1:{listener.server_port}"
        threading.Thread(target=listener.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            listener.shutdown()
