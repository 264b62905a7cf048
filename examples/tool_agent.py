"""A tool loop whose reply is held against its calls, for any OpenAI-compatible server.

python examples/tool_agent.py BASE_URL MODEL "Please cancel order A-17."
"""

import json
import os
import sys

import openai

from holdwater.answering import Answer, generate
from holdwater.integrations.openai import OpenAIModel

ORDERS = {"A-17": "shipped", "A-18": "packing"}
PARAMETERS = {"type": "object", "properties": {"order": {"type": "string"}}, "required": ["order"]}
TOOLS = [{"type": "function", "function": {"name": "cancel_order", "parameters": PARAMETERS}}]
MOST_ROUNDS = 5


def cancel_order(order: str) -> dict[str, object]:
    if ORDERS.get(order) != "packing":
        return {"ok": False, "error": f"the order is {ORDERS.get(order, 'unknown')}"}
    ORDERS[order] = "cancelled"
    return {"ok": True}


def reply(client: openai.OpenAI, model: str, request: str) -> Answer:
    messages = [{"role": "user", "content": request}]
    for _ in range(MOST_ROUNDS):
        message = (
            client.chat.completions.create(model=model, messages=messages, tools=TOOLS).choices[0].message
        )
        if not message.tool_calls:
            break
        messages.append(message)
        for call in message.tool_calls:
            result = cancel_order(**json.loads(call.function.arguments))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": json.dumps(result)})
    # The draft is the first attempt. The model is asked again only if it fails.
    drafts, again = [message.content], OpenAIModel(client, model)
    return generate(lambda sent: drafts.pop() if drafts else again(sent), messages, context=[])


if __name__ == "__main__":
    url, model, request = sys.argv[1:]
    with openai.OpenAI(base_url=url, api_key=os.environ.get("OPENAI_API_KEY", "unused")) as client:
        answer = reply(client, model, request)
    for attempt in answer.attempts[:-1]:
        print("held back:", attempt.output, attempt.result.reasons)
    print(answer.response)
