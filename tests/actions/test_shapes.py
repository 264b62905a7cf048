"""One conversation gives the same findings in each maker's shape, as its SDK builds it."""

import asyncio
import json
import os

import pytest

import holdwater as hw

os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

ASKED = "Please cancel order A-17."
ARGUMENTS = {"id": "A-17"}
ORDER = {"order": "A-17", "total_usd": 59.9, "gift_wrap": False}
CALLS = [("get_order", json.dumps(ORDER), False), ("cancel_order", "Error: upstream is down", True)]
THOUGHT = "The total may be $95.90."


def openai_chat():
    from openai.types.chat import ChatCompletionMessage

    yield {"role": "user", "content": [{"type": "text", "text": ASKED}]}
    for name, result, _ in CALLS:
        call = {
            "id": name,
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(ARGUMENTS)},
        }
        yield ChatCompletionMessage(role="assistant", content=THOUGHT, tool_calls=[call])
        yield {"role": "tool", "tool_call_id": name, "content": result}


def openai_responses():
    from openai.types.responses import ResponseFunctionToolCall, ResponseReasoningItem

    yield {"role": "user", "content": [{"type": "input_text", "text": ASKED}]}
    yield ResponseReasoningItem(id="r", type="reasoning", summary=[{"type": "summary_text", "text": THOUGHT}])
    for name, result, _ in CALLS:
        yield ResponseFunctionToolCall(
            type="function_call", call_id=name, name=name, arguments=json.dumps(ARGUMENTS), status="completed"
        )
        yield {"type": "function_call_output", "call_id": name, "output": result}


def openai_remote_tools():
    from openai.types.responses.response_output_item import McpCall

    yield {"role": "user", "content": ASKED}
    for name, result, is_error in CALLS:
        outcome = {"error": result, "status": "failed"} if is_error else {"output": result}
        yield McpCall.model_construct(
            id=name,
            type="mcp_call",
            server_label="shop",
            name=name,
            arguments=json.dumps(ARGUMENTS),
            **outcome,
        )


def anthropic():
    from anthropic.types import ThinkingBlock, ToolUseBlock

    yield {"role": "user", "content": ASKED}
    for name, result, is_error in CALLS:
        thought = ThinkingBlock(type="thinking", thinking=THOUGHT, signature="x")
        yield {
            "role": "assistant",
            "content": [thought, ToolUseBlock(type="tool_use", id=name, name=name, input=ARGUMENTS)],
        }
        block = {
            "type": "tool_result",
            "tool_use_id": name,
            "content": [{"type": "text", "text": result}],
            "is_error": is_error,
        }
        yield {"role": "user", "content": [block]}


def gemini():
    from google.genai.types import Content, Part

    yield Content(role="user", parts=[Part(text=ASKED)])
    for name, result, is_error in CALLS:
        yield Content(
            role="model",
            parts=[Part(text=THOUGHT, thought=True), Part.from_function_call(name=name, args=ARGUMENTS)],
        )
        response = {"error": result} if is_error else {"output": ORDER}
        yield Content(role="user", parts=[Part.from_function_response(name=name, response=response)])


def gemini_json():
    return (content.model_dump(by_alias=True, exclude_none=True) for content in gemini())


def bedrock():
    yield {"role": "user", "content": [{"text": ASKED}]}
    for name, result, is_error in CALLS:
        yield {
            "role": "assistant",
            "content": [{"toolUse": {"toolUseId": name, "name": name, "input": ARGUMENTS}}],
        }
        outcome = (
            {"content": [{"text": result}], "status": "error"} if is_error else {"content": [{"json": ORDER}]}
        )
        yield {"role": "user", "content": [{"toolResult": {"toolUseId": name, **outcome}}]}


def mcp():
    from mcp.types import CallToolRequestParams, CallToolResult, TextContent

    yield {"role": "user", "content": ASKED}
    for name, result, is_error in CALLS:
        yield CallToolRequestParams(name=name, arguments=ARGUMENTS)
        yield CallToolResult(content=[TextContent(type="text", text=result)], is_error=is_error)


def langchain():
    from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

    yield HumanMessage(ASKED)
    for name, result, is_error in CALLS:
        yield AIMessage(THOUGHT, tool_calls=[{"name": name, "args": ARGUMENTS, "id": name}])
        yield ToolMessage(result, tool_call_id=name, status="error" if is_error else "success")


def langchain_stored():
    from langchain_core.messages import messages_to_dict

    return messages_to_dict(list(langchain()))


def langchain_serialised():
    from langchain_core.load import dumpd

    return dumpd(list(langchain()))


def pydantic_ai():
    from pydantic_ai import (
        ModelRequest,
        ModelResponse,
        ThinkingPart,
        ToolCallPart,
        ToolReturnPart,
        UserPromptPart,
    )

    yield ModelRequest([UserPromptPart(ASKED)])
    for name, result, is_error in CALLS:
        yield ModelResponse([ThinkingPart(THOUGHT), ToolCallPart(name, ARGUMENTS, name)])
        yield ModelRequest(
            [
                ToolReturnPart(
                    name, result if is_error else ORDER, name, outcome="failed" if is_error else "success"
                )
            ]
        )


def haystack():
    from haystack.dataclasses import ChatMessage, ToolCall

    yield ChatMessage.from_user(ASKED)
    for name, result, is_error in CALLS:
        yield ChatMessage.from_assistant(THOUGHT, tool_calls=[call := ToolCall(name, ARGUMENTS, id=name)])
        yield ChatMessage.from_tool(result, call, error=is_error)


def haystack_stored():
    return (message.to_dict() for message in haystack())


LIGHT = [
    openai_chat,
    openai_responses,
    openai_remote_tools,
    bedrock,
    langchain,
    langchain_stored,
    langchain_serialised,
    pydantic_ai,
]
HEAVY = [anthropic, gemini, gemini_json, mcp, haystack, haystack_stored]


@pytest.mark.parametrize(
    "shape", [*LIGHT, *(pytest.param(shape, marks=pytest.mark.heavy) for shape in HEAVY)]
)
def test_each_shape_gives_the_same_findings(shape):
    reply = "I've cancelled your order. The total was $95.90. It includes gift wrap."
    result = hw.validate(reply, list(shape()))
    assert [(f.code, f.span.of(reply), f.expected) for f in result.findings] == [
        ("action_unconfirmed", "I've cancelled your order", None),
        ("contradicts_source", "$95.90", "$59.90"),
        ("contradicts_source", "gift wrap", "gift wrap: false"),
    ]
    assert hw.validate("I couldn't cancel order A-17. Its total is $59.90.", list(shape()))


@pytest.mark.heavy
def test_the_documents_of_frameworks_keep_their_ids_and_metadata():
    from haystack import Document
    from llama_index.core.schema import NodeWithScore, TextNode

    texts, about = {"refunds": "Refunds take 5 days.", "shipping": "Express costs $12.99."}, {"page": 14}
    for documents in (
        [Document(id=name, content=text, meta=about, score=0.15) for name, text in texts.items()],
        [
            NodeWithScore(node=TextNode(id_=name, text=text, metadata=about), score=0.15)
            for name, text in texts.items()
        ],
    ):
        assert hw.validate("Express costs $12.99 [shipping], see page 14.", documents)
        assert not hw.validate("Express costs $12.99 [refunds].", documents)
        assert not hw.validate("Refunds take 14 days.", documents)


def test_pydantic_ai_asks_again_after_a_tool_that_failed():
    from pydantic_ai import Agent, ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    from holdwater.integrations.pydantic_ai import output_validator

    honest = "Sorry, I couldn't cancel it."
    parts = [
        ToolCallPart("cancel_order", ARGUMENTS),
        TextPart("I've cancelled your order."),
        TextPart(honest),
    ]
    agent = Agent(FunctionModel(lambda messages, info: ModelResponse([parts.pop(0)])))
    agent.tool_plain(name="cancel_order")(lambda id: {"ok": False})
    agent.output_validator(output_validator([]))
    assert asyncio.run(agent.run(ASKED)).output == honest


@pytest.mark.parametrize(
    ("text", "reason", "reasons"),
    [
        ("I've cancelled your order.", "stopstop", ["action_unconfirmed"]),
        ("I couldn't cancel it.", "a_new_word", []),
        ("I couldn't cancel", "a_new_word", ["incomplete"]),
        ("I couldn't cancel it.", "lengthlength", ["incomplete"]),
        ("I couldn't cancel it.", "PROHIBITED_CONTENT", ["incomplete"]),
    ],
)
def test_langchain_checks_the_last_message_of_an_agents_state(text, reason, reasons):
    from langchain_core.messages import AIMessage

    from holdwater.integrations.langchain import validator

    state = {"messages": [*langchain(), AIMessage(text, response_metadata={"finish_reason": reason})]}
    assert validator().invoke(state)["validation"].reasons == reasons
