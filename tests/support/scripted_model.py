"""An OpenAI-compatible endpoint on loopback that answers from a script."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


def says(text):
    return 200, _completion({"role": "assistant", "content": text})


def calls(*named_arguments):
    """Takes (name, arguments) pairs; arguments that are text are sent as they are."""
    tool_calls = [
        {
            "id": f"call{number}",
            "type": "function",
            "function": {"name": name, "arguments": a if isinstance(a, str) else json.dumps(a)},
        }
        for number, (name, a) in enumerate(named_arguments)
    ]
    return 200, _completion({"role": "assistant", "content": None, "tool_calls": tool_calls})


def fails(status, message="unavailable", **more):
    return status, {"error": {"message": message, **more}}


def _completion(message):
    usage = {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 12}
    return {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}], "usage": usage}


class ScriptedModel(ThreadingHTTPServer):
    """Uses each reply once and the last for ever. A reply may be a function of the request."""

    request_queue_size = 128

    def __init__(self, *replies):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.replies = list(replies)
        self.requests = []
        self.keys = []
        self.answer_headers = {"Retry-After-Ms": "1"}
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.env = {"API_BASE_URL": self.url, "MODEL_NAME": "scripted", "API_KEY": "secret-key-123"}
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.keys.append(self.headers["Authorization"])
        replies = self.server.replies
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        status, answer = reply(request) if callable(reply) else reply
        body = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        for header in self.server.answer_headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
