"""An OpenAI-compatible server on loopback, whose answers a test makes up."""

import json
import time

from tests.support.web_server import Answer, WebServer


def completion(content, finish_reason="stop", **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return Answer(json.dumps({"choices": [choice]}))


def dripping(asked):
    """Blank lines for ten seconds, as a service under load sends them."""
    yield b"HTTP/1.0 200 OK\r\n\r\n"
    for _ in range(200):
        yield b"\n"
        time.sleep(0.05)


class Model(WebServer):
    def says(self, *arguments, **message):
        self.answer = lambda asked: completion(*arguments, **message)

    @property
    def requests(self):
        return [json.loads(asked.body) for asked in self.asked]
