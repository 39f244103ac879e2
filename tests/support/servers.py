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
    written = len(str(content or "").split())
    usage = {"prompt_tokens": 1, "completion_tokens": written, "total_tokens": written + 1}
    return {"model": model, "choices": [choice], "usage": usage}


def _prompt(body):
    return body["messages"][-1]["content"] if "messages" in body else body["prompt"]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        self.server.keys.append(self.headers["Authorization"])
        self.server.received.append((self.path, dict(self.headers)))
        reply = self.server.script(_prompt(body))
        if reply is DROP:
            return
        if reply is CUT:
            return self._send(200, b'{"choices": [', {"Content-Length": "1000"})
        status, content, *headers = (
            reply if isinstance(reply, tuple) else (200, completion(reply) if isinstance(reply, str) else reply)
        )
        self._send(status, content if isinstance(content, bytes) else json.dumps(content).encode(), *headers)

    def _send(self, status, content, headers=None):
        usual = {"Content-Type": "application/json", "Content-Length": str(len(content)), "Retry-After-Ms": "1"}
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in (usual | (headers or {})).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *unused):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    @property
    def prompts(self):
        return list(map(_prompt, self.bodies))


@contextmanager
def scripted_server(script):
    """`script(prompt)` gives a text, a `completion`, a (status, body) pair with or without headers, `DROP` or `CUT`.

    The server has its `url`, and the `bodies`, `prompts` and `keys` of the requests so far. `received` has the path and
    the headers of each. It also serves as a proxy that answers for any host itself.
    """
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.script, server.bodies, server.keys, server.received = script, [], [], []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
