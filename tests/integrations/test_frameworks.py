import asyncio
from operator import itemgetter

import pytest
from langchain_core.documents import Document
from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnablePassthrough
from pydantic_ai import Agent, UnexpectedModelBehavior
from pydantic_ai.messages import ModelResponse, TextContent, TextPart
from pydantic_ai.models.function import FunctionModel

from holdwater.integrations.langchain import validator
from holdwater.integrations.pydantic_ai import output_validator

POLICY, WRONG = "Returns take 30 days.", "Returns take 60 days."


def agent_that_says(*replies):
    told = []

    def reply(messages, info):
        told.append(messages[-1].parts[-1].content)
        return ModelResponse([TextPart(replies[min(len(told), len(replies)) - 1])])

    async def chunks(messages, info):
        for word in replies[0].split():
            yield f"{word} "

    agent = Agent(FunctionModel(reply, stream_function=chunks), deps_type=list)
    agent.output_validator(output_validator(lambda run: run.deps))
    return agent, told


def test_pydantic_ai_asks_again_with_what_was_wrong():
    agent, told = agent_that_says(WRONG, POLICY)
    assert asyncio.run(agent.run("How long?", deps=[POLICY])).output == POLICY
    assert "says 60 days; source 1 says 30 days" in told[1]


def test_pydantic_ai_gives_up_rather_than_return_a_wrong_answer():
    with pytest.raises(UnexpectedModelBehavior):
        asyncio.run(agent_that_says(WRONG)[0].run("How long?", deps=[POLICY]))


@pytest.mark.parametrize("reason", ["length", "content_filter", "error"])
def test_pydantic_ai_asks_again_after_a_cut_off_reply(reason):
    replies = [
        ModelResponse([TextPart("Returns take 30")], finish_reason=reason),
        ModelResponse([TextPart(POLICY)]),
    ]
    agent = Agent(FunctionModel(lambda messages, info: replies.pop(0)))
    agent.output_validator(output_validator(POLICY))
    assert asyncio.run(agent.run("How long?")).output == POLICY


def test_pydantic_ai_hears_a_question_given_in_parts():
    agent, told = agent_that_says(WRONG, POLICY)
    asyncio.run(agent.run([TextContent("Tôi có bao nhiêu ngày để trả hàng?")], deps=[POLICY]))
    assert "nguồn" in told[1]


def test_pydantic_ai_streams_no_unchecked_text():
    async def run():
        async with agent_that_says(POLICY)[0].run_stream("How long?", deps=[POLICY]) as reply:
            return {text async for text in reply.stream_output(debounce_by=None)}

    assert asyncio.run(run()) - {""} == {POLICY}


def test_langchain_adds_the_result():
    llm = FakeListChatModel(responses=[WRONG, POLICY])
    chain = RunnablePassthrough.assign(answer=itemgetter("input") | llm) | validator()
    asked = {"input": "How long?", "context": [Document(POLICY)]}
    first, second = chain.invoke(asked), asyncio.run(chain.ainvoke(asked))
    assert (first["answer"].content, first["validation"].reasons) == (WRONG, ["contradicts_source"])
    assert second["validation"].passed


@pytest.mark.parametrize(
    ("answer", "reasons"),
    [
        (AIMessage([{"type": "reasoning", "reasoning": WRONG}, {"type": "text", "text": POLICY}]), []),
        (AIMessage(POLICY, response_metadata={"finish_reason": "STOP"}), []),
        (AIMessage(POLICY, response_metadata={"finish_reason": "length"}), ["incomplete"]),
        (AIMessage(POLICY, response_metadata={"stop_reason": "max_tokens"}), ["incomplete"]),
        (AIMessage("One moment.", tool_calls=[{"name": "look_up", "args": {}, "id": "1"}]), ["incomplete"]),
        ("", ["incomplete"]),
    ],
)
def test_langchain_passes_only_a_whole_answer(answer, reasons):
    assert validator().invoke({"answer": answer, "context": [POLICY]})["validation"].reasons == reasons
