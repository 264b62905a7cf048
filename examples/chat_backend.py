"""A chat backend on FastAPI and any OpenAI-compatible server.

    OPENAI_BASE_URL=... OPENAI_API_KEY=... MODEL=... uvicorn --factory examples.chat_backend:from_env

It needs the `openai` and `prometheus` extras, fastapi and uvicorn.
"""

import json
import os
from collections.abc import AsyncIterator, Callable
from time import perf_counter
from typing import Any

from fastapi import FastAPI
from fastapi.responses import Response, StreamingResponse
from openai import AsyncOpenAI
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from pydantic import BaseModel, Field

import holdwater as hw
from holdwater.answering import agenerate, astream
from holdwater.integrations.openai import AsyncOpenAIModel
from holdwater.integrations.prometheus import MetricsCollector

POLICIES = [
    "Items can be returned within 30 days of delivery. Refunds take 5 business days.",
    "Standard shipping costs $4.99. Express shipping costs $12.99.",
]


class Chat(BaseModel):
    message: str = Field(min_length=1, max_length=4000)


def conversation(question: str, documents: list[str]) -> list[dict[str, str]]:
    sources = "\n".join(
        f"[{n}] {json.dumps(text, ensure_ascii=False)}" for n, text in enumerate(documents, 1)
    )
    return [
        {"role": "system", "content": f"Answer from these sources alone:\n{sources}"},
        {"role": "user", "content": question},
    ]


def validation_info(result: hw.ValidationResult) -> dict[str, Any]:
    """Without the claims and messages, which would quote text that was held back."""
    fields = {"passed", "reasons", "confidence_score", "step_validation", "consistency"}
    return result.model_dump(mode="json", include=fields, exclude={"consistency": {"claims"}})


def server_sent(name: str, data: object) -> str:
    return f"event: {name}\ndata: {json.dumps(data)}\n\n"


def create_app(llm: AsyncOpenAIModel, retrieve: Callable[[str], list[str]]) -> FastAPI:
    app, registry, metrics = FastAPI(), CollectorRegistry(), hw.ValidationMetrics()
    registry.register(MetricsCollector(metrics))
    chain = hw.default_chain(settings=hw.Settings.from_env())

    @app.post("/chat")
    async def chat(request: Chat) -> dict[str, Any]:
        start, documents = perf_counter(), retrieve(request.message)
        answer = await agenerate(
            llm, conversation(request.message, documents), context=documents, chain=chain
        )
        *failed, last = answer.attempts
        seconds = perf_counter() - start
        metrics.record(last.result, seconds=seconds, retries=len(failed), used_fallback=answer.used_fallback)
        info = validation_info(last.result)
        return {"response": answer.response, "used_fallback": answer.used_fallback, "validation_info": info}

    async def events(question: str) -> AsyncIterator[str]:
        start, documents = perf_counter(), retrieve(question)
        messages = conversation(question, documents)

        def go_on(shown: str, feedback: str) -> AsyncIterator[str]:
            turns = [{"role": "assistant", "content": shown or "…"}, {"role": "user", "content": feedback}]
            return llm.chunks(messages + turns)

        async with astream(
            llm.chunks(messages), documents, chain=chain, on_fail=go_on, question=question
        ) as checked:
            async for event in checked:
                if event.text:
                    yield server_sent("text", event.text)
        seconds = perf_counter() - start
        metrics.record(
            checked.result, seconds=seconds, retries=checked.retries, used_fallback=checked.used_fallback
        )
        yield server_sent("done", validation_info(checked.result))

    @app.post("/chat/stream")
    async def chat_stream(request: Chat) -> StreamingResponse:
        return StreamingResponse(events(request.message), media_type="text/event-stream")

    @app.get("/metrics")
    def scrape() -> Response:
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    return app


def from_env() -> FastAPI:
    return create_app(AsyncOpenAIModel(AsyncOpenAI(), os.environ["MODEL"]), lambda question: POLICIES)
