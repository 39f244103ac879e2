"""A scripted OpenAI-compatible server on 127.0.0.1."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DROP = object()
"""Close the connection without a reply."""
CUT = object()
"""Close it in the middle of the body."""


def completion(content, finish_reason="stop", model="scripted", **message):
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": content, **message},
        "finish_reason": finish_reason,
    }
    return {"model": model, "choices": [choice], "usage": {"completion_tokens": len((content or "").split())}}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        self.server.keys.append(self.headers["Authorization"])
        reply = self.server.script(body["messages"][-1]["content"])
        if reply is DROP:
            return
        if reply is CUT:
            return self._send(200, b'{"choices": [', length=1000)
        status, content = (
            reply if isinstance(reply, tuple) else (200, completion(reply) if isinstance(reply, str) else reply)
        )
        self._send(status, content if isinstance(content, bytes) else json.dumps(content).encode())

    def _send(self, status, content, length=None):
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(length or len(content)))
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *unused):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    @property
    def prompts(self):
        return [body["messages"][-1]["content"] for body in self.bodies]


@contextmanager
def scripted_server(script):
    """`script(prompt)` gives a text, a `completion`, a (status, body) pair, `DROP` or `CUT`.

    The server has its `url`, and the `bodies`, `prompts` and `keys` of the requests so far.
    """
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.script, server.bodies, server.keys = script, [], []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
