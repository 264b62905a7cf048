import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import openai
import pytest

import holdwater as hw
from holdwater.answering import agenerate, generate
from holdwater.integrations.openai import AsyncOpenAIModel, OpenAIModel

POLICY = "Items can be returned within 30 days of delivery."
MESSAGES = [
    {"role": "system", "content": POLICY},
    {"role": "user", "content": "How long do I have to return an item?"},
]
GOOD = "Items can be returned within 30 days."


def completion(content, reason="stop"):
    return 200, {
        "choices": [
            {"index": 0, "finish_reason": reason, "message": {"role": "assistant", "content": content}}
        ]
    }


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        status, body = self.server.replies.pop(0)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def with_the_sync_client(url, model="small", **options):
    with openai.OpenAI(base_url=url, api_key="unused", max_retries=0) as client:
        return generate(OpenAIModel(client, model, **options), MESSAGES, context=POLICY)


def with_the_async_client(url, model="small", **options):
    async def run():
        async with openai.AsyncOpenAI(base_url=url, api_key="unused", max_retries=0) as client:
            return await agenerate(AsyncOpenAIModel(client, model, **options), MESSAGES, context=POLICY)

    return asyncio.run(run())


both_clients = pytest.mark.parametrize("ask", [with_the_sync_client, with_the_async_client])


@both_clients
def test_the_loop_over_http(server, ask):
    server.replies = [completion("Items can be returned within 60 days."), completion(GOOD)]
    assert ask(server.url, temperature=0).response == GOOD
    assert server.requests[0] == {"model": "small", "messages": MESSAGES, "temperature": 0}
    assert "30 days" in server.requests[1]["messages"][-1]["content"]


@both_clients
@pytest.mark.parametrize(
    "reply",
    [
        completion(GOOD, "length"),
        completion(GOOD, "content_filter"),
        completion(None),
        (200, {"choices": []}),
        (200, {}),
    ],
)
def test_a_cut_off_or_empty_reply_is_a_failed_attempt(server, ask, reply):
    server.replies = [reply, completion(GOOD)]
    assert [attempt.result.reasons for attempt in ask(server.url).attempts] == [["incomplete"], []]


@both_clients
def test_the_clients_error_reaches_the_caller(server, ask):
    server.replies = [(429, {"error": {"message": "slow down"}})]
    with pytest.raises(openai.RateLimitError, match="slow down"):
        ask(server.url)


def test_the_wrong_client_is_named(server):
    with (
        openai.OpenAI(base_url=server.url, api_key="unused") as client,
        pytest.raises(hw.InputError, match="AsyncOpenAI"),
    ):
        AsyncOpenAIModel(client, "small")


@pytest.mark.heavy
@both_clients
def test_a_real_model_gives_a_checked_answer_or_the_fallback(small_model, ask):
    answer = ask(*small_model, max_tokens=60, temperature=0)
    assert all(attempt.output.strip() for attempt in answer.attempts)
    assert answer.used_fallback is not answer.attempts[-1].result.passed
    assert (
        len(answer.attempts) == 3
        if answer.used_fallback
        else hw.validate(answer.response, POLICY, question=MESSAGES[1]["content"])
    )


@pytest.mark.heavy
def test_a_real_model_is_cut_off_by_its_token_limit(small_model):
    answer = with_the_sync_client(*small_model, max_tokens=2, temperature=0)
    assert [attempt.result.reasons for attempt in answer.attempts] == [["incomplete"]] * 3
