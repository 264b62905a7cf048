import asyncio
import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import openai
import pytest

import holdwater as hw
from holdwater.answering import CutOffError, agenerate, generate
from holdwater.integrations.openai import AsyncOpenAIModel, OpenAIModel

POLICY = "Items can be returned within 30 days of delivery."
MESSAGES = [
    {"role": "system", "content": POLICY},
    {"role": "user", "content": "How long do I have to return an item?"},
]
GOOD = "Items can be returned within 30 days."
CALL = [{"index": 0, "id": "1", "type": "function", "function": {"name": "look_up", "arguments": "{}"}}]
PARTS = [
    {"type": "thinking", "thinking": [{"type": "text", "text": "60 days?"}]},
    {"type": "text", "text": GOOD},
]


def completion(content, reason="stop", **fields):
    message = {"role": "assistant", "content": content, **fields}
    return 200, {"choices": [{"index": 0, "finish_reason": reason, "message": message}]}


def event(content=None, reason=None, **fields):
    choice = {"index": 0, "finish_reason": reason, "delta": {"content": content, **fields}}
    return f"data: {json.dumps({'choices': [choice]})}\n\n"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        status, body = self.server.replies.pop(0)
        self.send_response(status)
        self.send_header("Content-Type", "text/plain" if isinstance(body, str) else "application/json")
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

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


def sync_chunks(url):
    with openai.OpenAI(base_url=url, api_key="unused", max_retries=0) as client:
        return list(OpenAIModel(client, "small").chunks(MESSAGES))


def async_chunks(url):
    async def run():
        async with openai.AsyncOpenAI(base_url=url, api_key="unused", max_retries=0) as client:
            return [text async for text in AsyncOpenAIModel(client, "small").chunks(MESSAGES)]

    return asyncio.run(run())


both_streams = pytest.mark.parametrize("chunks", [sync_chunks, async_chunks])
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
        completion(GOOD, "error"),
        completion("Let me look that up.", "tool_calls", tool_calls=CALL),
        completion("Let me look that up.", tool_calls=CALL),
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


@both_clients
@pytest.mark.parametrize(
    ("reply", "response"),
    [
        (completion(PARTS), GOOD),
        (completion(GOOD, "eos"), GOOD),
        (completion(None, refusal="Sorry, I can't help with that."), "Sorry, I can't help with that."),
    ],
)
def test_parts_and_refusals_are_read_as_text(server, ask, reply, response):
    server.replies = [reply]
    assert ask(server.url).response == response


@both_clients
@pytest.mark.parametrize(
    ("body", "cause"),
    [("<html>Sign in</html>", "check base_url"), ({"error": {"message": "no credit"}}, "no credit")],
)
def test_a_reply_that_is_no_completion_is_an_error(server, ask, body, cause):
    server.replies = [(200, body)]
    with pytest.raises(openai.OpenAIError, match=cause):
        ask(server.url)


@both_streams
@pytest.mark.parametrize("start", [event(GOOD), event(PARTS), event(refusal=GOOD)])
def test_a_stream_gives_its_text(server, chunks, start):
    server.replies = [
        (200, start + event(reason="stop") + event() + 'data: {"choices": []}\n\ndata: [DONE]\n\n')
    ]
    assert chunks(server.url) == [GOOD]


@both_streams
def test_a_whole_sentence_needs_no_finish_reason(server, chunks):
    server.replies = [(200, event(GOOD) + "data: [DONE]\n\n")]
    assert chunks(server.url) == [GOOD]


@both_streams
@pytest.mark.parametrize("end", ["", event(reason="length"), event(reason="stop", tool_calls=CALL)])
def test_a_stream_without_a_natural_end_is_cut_off(server, chunks, end):
    server.replies = [(200, event("Items can be returned") + end)]
    with pytest.raises(CutOffError):
        chunks(server.url)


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


@pytest.mark.heavy
def test_a_real_models_stream_is_whole(small_model):
    url, model = small_model
    with openai.OpenAI(base_url=url, api_key="unused") as client:
        llm = OpenAIModel(client, model, max_tokens=200, temperature=0)
        assert "".join(llm.chunks([{"role": "user", "content": "Say hello."}]))


def test_the_tool_agent_example_mends_a_reply_after_a_failed_call(server):
    call = {
        "id": "1",
        "type": "function",
        "function": {"name": "cancel_order", "arguments": '{"order": "A-17"}'},
    }
    lie, honest = "Done! I've cancelled your order.", "Sorry, I couldn't cancel it: the order has shipped."
    server.replies = [completion(None, "tool_calls", tool_calls=[call]), completion(lie), completion(honest)]
    example = Path(__file__).parents[2] / "examples/tool_agent.py"
    command = [sys.executable, example, server.url, "small", "Please cancel order A-17."]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed == f"held back: {lie} ['action_unconfirmed']\n{honest}\n"
    assert "cancel_order failed" in server.requests[-1]["messages"][-1]["content"]
