"""Stand-ins on loopback for judges and for GitHub. Each rejects what the real service rejects."""

import json
import re
import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .support import Journey

SENTENCE = "The stand-in judge says so."
KEYCHAIN = "block-keychain-prompt-commands"
EXTERNAL = "block-external-source-edits"


@dataclass
class Request:
    path: str
    headers: object
    raw: str

    @property
    def body(self):
        return json.loads(self.raw)


@dataclass
class Reply:
    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)
    delay: float = 0
    cut: bool = False  # the connection closes halfway through the body


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        request = Request(self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"] or 0)).decode())
        self.server.requests.append(request)
        reply = self.server.script.pop(0) if self.server.script else self.server.fault or self.server.answer(request)
        time.sleep(reply.delay)
        data = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(data), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data[: len(data) // 2] if reply.cut else data)

    do_POST = do_GET

    def log_message(self, *args):
        pass


class Service(ThreadingHTTPServer):
    """Replies from `script` while it lasts, then with `fault` if there is one, and otherwise as the service would."""

    request_queue_size = 256

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.base = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.requests, self.script, self.fault = [], [], None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        """A client that was killed, or gave up, is no fault of the test."""

    def close(self):
        self.shutdown()
        self.server_close()


def error(status, message, **more):
    return Reply(status, {"error": {"message": message, "type": "invalid_request_error", **more}})


def completion(content, finish="stop", usage=None, **message):
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": content, **message}}
    return Reply(200, {"object": "chat.completion", "choices": [choice], "usage": usage})


def verdict_text(verdict, reason=SENTENCE):
    return json.dumps({"reason": reason, "verdict": verdict})


def is_strict(schema):
    return schema.get("additionalProperties") is False and set(schema["required"]) == set(schema["properties"])


class Judge(Service):
    """An OpenAI-compatible server. `verdict` is "pass", "refuse", or a function of the question."""

    def __init__(self, flavour="openai", key=None, **how):
        self.flavour, self.key, self.verdict, self.models = flavour, key, "pass", ["stand-in"]
        self.prefix = "/v1"
        super().__init__(**how)

    def env(self):
        return {"TAMA_JUDGE_URL": f"{self.base}/v1", "TAMA_JUDGE_MODEL": "stand-in"}

    @property
    def questions(self):
        return [json.loads(request.body["messages"][-1]["content"]) for request in self.requests if request.raw]

    def decide(self, body):
        question = json.loads(body["messages"][-1]["content"])
        return verdict_text(self.verdict(question) if callable(self.verdict) else self.verdict)

    def rejection(self, body):
        if body.get("model") not in self.models:
            return error(404, f"The model `{body.get('model')}` does not exist", code="model_not_found")
        if self.flavour == "reasoning" and "max_tokens" in body:
            return error(400, "Unsupported parameter: 'max_tokens'.", param="max_tokens")
        if self.flavour == "reasoning" and body.get("temperature", 1) != 1:
            return error(400, "Unsupported value: only the default (1) is supported.", param="temperature")
        if self.flavour == "unstructured" and "response_format" in body:
            return error(400, "This model has no structured outputs.")
        if "response_format" in body and not is_strict(body["response_format"]["json_schema"]["schema"]):
            return error(400, "Invalid schema.")
        return None

    def answer(self, request):
        if self.key and request.headers["Authorization"] != f"Bearer {self.key}":
            return error(401, f"Incorrect API key provided: {request.headers['Authorization']}.")
        if request.path == f"{self.prefix}/models":
            return Reply(200, {"object": "list", "data": [{"id": model} for model in self.models]})
        if request.path != f"{self.prefix}/chat/completions":
            return Reply(404, "404 page not found")
        if request.headers["Content-Type"] != "application/json" or request.body.get("stream") is not False:
            return error(400, "Not JSON, or streamed.")
        if rejection := self.rejection(request.body):
            return rejection
        text = self.decide(request.body)
        if self.flavour == "thinking":
            return completion(f'It could be {verdict_text("pass", "A first thought.")}</think>\n\n{text}')
        if self.flavour == "unstructured":
            return completion(f"```json\n{text}\n```")
        return completion(text, reasoning=verdict_text("pass", "A first thought."))


class Anthropic(Judge):
    def answer(self, request):
        body = request.body
        if request.path != "/v1/messages":
            return error(404, "Not found")
        if request.headers["x-api-key"] != self.key:
            return error(401, "invalid x-api-key")
        if (
            request.headers["anthropic-version"] != "2023-06-01"
            or not {"model", "messages", "max_tokens"} <= set(body)
            or {"temperature", "top_p", "top_k", "tool_choice", "response_format"} & set(body)
            or [message["role"] for message in body["messages"]] != ["user"]
            or not is_strict(body["output_config"]["format"]["schema"])
        ):
            return error(400, "Invalid request.")
        content = [{"type": "thinking", "thinking": verdict_text("pass")}, {"type": "text", "text": self.decide(body)}]
        return Reply(200, {"type": "message", "content": content, "stop_reason": "end_turn"})


class GitHub(Service):
    """Knows `tokens`, and every repository but the `private` ones. `forks` maps a fork to its ancestors."""

    def __init__(self, prefix=""):
        self.prefix, self.tokens = prefix, {"fake-token": "dev"}
        self.forks, self.renamed, self.private = {"dev/lib": ["other/lib"]}, {}, set()
        super().__init__()

    def env(self):
        return {"TAMA_GITHUB_API": self.base + self.prefix, "GH_TOKEN": "fake-token"}

    def repository(self, name):
        body = {"full_name": name, "owner": {"login": name.split("/")[0]}, "fork": name in self.forks}
        if ancestors := self.forks.get(name):
            body |= {"parent": self.repository(ancestors[0]), "source": self.repository(ancestors[-1])}
        return body

    def answer(self, request):
        token = (request.headers["Authorization"] or "").removeprefix("Bearer ")
        path = request.path.removeprefix(self.prefix)
        name = path.removeprefix("/repos/").lower()
        if not request.headers["User-Agent"]:
            return Reply(403, "Request forbidden by administrative rules.")
        if request.headers["X-GitHub-Api-Version"] not in ("2022-11-28", "2026-03-10"):
            return Reply(400, {"message": "Unknown API version"})
        if token not in self.tokens:
            return Reply(401, {"message": "Bad credentials", "status": "401"})
        if path == "/user":
            login = self.tokens[token]
            denied = Reply(403, {"message": "Resource not accessible by integration"})
            return Reply(200, {"login": login, "type": "User"}) if login else denied
        if name in self.renamed:
            place = f"{self.base}{self.prefix}/repositories/{list(self.renamed).index(name)}"
            return Reply(301, {"message": "Moved Permanently"}, {"LOCATION": place})
        if path.startswith("/repositories/"):
            return Reply(200, self.repository(list(self.renamed.values())[int(path.split("/")[2])]))
        if path.startswith("/repos/") and name.count("/") == 1 and name not in self.private:
            return Reply(200, self.repository(name))
        return Reply(404, {"message": "Not Found", "status": "404"})


class JudgedJourney(Journey):
    """A journey whose judge and GitHub are stand-ins; the account is `dev`."""

    def setUp(self):
        super().setUp()
        self.judge, self.github = self.serve(Judge()), self.serve(GitHub())
        self.env |= self.judge.env() | self.github.env()

    def serve(self, service):
        self.addCleanup(service.close)
        return service

    def unset(self, *names):
        for name in names:
            del self.env[name]

    def configure(self, **settings):
        self.write({".config/tama/config.json": json.dumps({"version": 1, **settings})}, self.home)

    def program(self, name, script):
        """Puts a Python script on a PATH of the test's own."""
        self.write({f"bin/{name}": f"#!{sys.executable}\nimport json, os, sys\n{script}"}, self.home)
        (self.home / "bin" / name).chmod(0o755)
        self.env["PATH"] = f"{self.home / 'bin'}:{self.env['PATH']}"

    def checkout(self, name, **remotes):
        root = self.home / name
        self.git("init", "-q", root)
        for remote, url in remotes.items():
            self.git("remote", "add", remote, url, cwd=root)
        return root

    def let_time_pass(self):
        """Ends the lifetime of everything cached or recorded."""
        for path in [*self.home.glob(".cache/tama/*/*.json"), *self.home.glob(".local/state/tama/judge.json")]:
            path.write_text(re.sub(r'"until":\s*\d+', '"until":1', path.read_text()))

    def shell(self, gate, command, **how):
        return self.hook("Bash", {"command": command}, gate, **how)

    def edit(self, path, **how):
        return self.hook("Write", {"file_path": str(path), "content": "changed\n"}, EXTERNAL, **how)

    def assert_passed(self, done):
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def assert_refused(self, done, *phrases):
        self.assertEqual(done.returncode, 2, done.stderr)
        for phrase in phrases:
            self.assertIn(phrase, done.stderr)

    def assert_unavailable(self, done, *phrases, gate=KEYCHAIN):
        self.assert_refused(done, *phrases)
        self.assertTrue(done.stderr.startswith(f"TAMA_HOOK_INFRASTRUCTURE: {gate}: review unavailable: "), done.stderr)
