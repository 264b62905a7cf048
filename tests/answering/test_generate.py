import asyncio
import runpy
import threading
from pathlib import Path

import pytest
from pydantic import BaseModel

import holdwater as hw
from holdwater.answering import CutOffError, agenerate, generate
from holdwater.grounding import GroundingSpec
from holdwater.testing import ScriptedModel

POLICY = "Items can be returned within 30 days of delivery."
MESSAGES = [
    {"role": "system", "content": POLICY},
    {"role": "user", "content": "How long do I have to return it?"},
]
GOOD, BAD = "Items can be returned within 30 days.", "Items can be returned within 60 days."


class Weight(BaseModel):
    kg: int


SPEC = GroundingSpec(Weight, fallback={"en": "Ask at the desk."})


def weighs(kg):
    return f'[RESPONSE]\nIt weighs {kg} kg.\n[GROUNDING]\n{{"kg": {kg}}}'


def through_an_async_model(llm, *arguments, **options):
    async def model(messages):
        return llm(messages)

    return asyncio.run(agenerate(model, *arguments, **options))


def through_a_thread(*arguments, **options):
    return asyncio.run(agenerate(*arguments, **options))


@pytest.fixture(params=[generate, through_an_async_model, through_a_thread])
def ask(request):
    return lambda llm, messages=MESSAGES, **options: request.param(
        llm, messages, **{"context": POLICY} | options
    )


def test_a_good_reply_takes_one_call(ask):
    llm = ScriptedModel([f"<think>Is it 90 days?</think>\n{GOOD}"])
    answer = ask(llm)
    assert (answer.response, answer.used_fallback, llm.calls) == (GOOD, False, [MESSAGES])


def test_a_retry_keeps_the_conversation_and_says_what_was_wrong(ask):
    llm = ScriptedModel([BAD, GOOD])
    answer = ask(llm)
    *kept, reply, correction = llm.calls[1]
    assert (kept, reply, correction["role"]) == (MESSAGES, {"role": "assistant", "content": BAD}, "user")
    assert "says 60 days; source 1 says 30 days" in correction["content"]
    assert POLICY in correction["content"]
    assert [(a.output, a.result.passed) for a in answer.attempts] == [(BAD, False), (GOOD, True)]
    assert (answer.response, len(MESSAGES)) == (GOOD, 2)


@pytest.mark.parametrize(("options", "calls"), [({}, 3), ({"retries": 0}, 1), ({"retries": 4}, 5)])
def test_after_the_retries_comes_the_fallback(ask, options, calls):
    answer = ask(ScriptedModel([BAD] * 5), **options)
    assert (answer.used_fallback, len(answer.attempts)) == (True, calls)
    assert answer.response.startswith("I couldn't")


def test_the_fallback_is_in_the_users_language_or_the_callers_own(ask):
    asked = [
        {
            "role": "user",
            "content": [{"type": "text", "text": f"{POLICY} {POLICY}\nTôi được trả hàng trong bao lâu?"}],
        }
    ]
    assert ask(lambda _: BAD, asked).response.startswith("Với thông tin")
    assert ask(lambda _: BAD, fallback="Call us.").response == "Call us."
    assert ask(lambda _: BAD, fallback=lambda attempts: f"{len(attempts)} tries").response == "3 tries"


@pytest.mark.parametrize(
    "reply",
    ["", " \n", None, "<think>Hmm, 30", CutOffError(GOOD), "x" * 200_001, "\ud800"],
    ids=lambda r: ascii(r)[:16],
)
def test_an_empty_cut_off_or_unreadable_reply_is_a_failed_attempt(ask, reply):
    answer = ask(ScriptedModel([reply, GOOD]))
    assert [attempt.result.reasons for attempt in answer.attempts] == [["incomplete"], []]


@pytest.mark.parametrize(
    "chain", [SPEC, SPEC.bind({"kg": 7}), hw.default_chain().extend(SPEC.bind({"kg": 7}))]
)
def test_with_a_spec_only_the_visible_block_is_the_answer(ask, chain):
    llm = ScriptedModel([weighs(9), weighs(7)])
    assert ask(llm, context={"kg": 7}, chain=chain).response == "It weighs 7 kg."
    assert "kg is 9; the facts say 7" in llm.calls[1][-1]["content"]
    assert ask(lambda _: weighs(9), context={"kg": 7}, chain=chain).response == "Ask at the desk."


def test_a_grounding_block_is_never_the_answer_even_without_a_spec(ask):
    llm = ScriptedModel(['[RESPONSE]\nIt weighs 7 kg.\n[GROUNDING]\n{"kg"', weighs(7)])
    assert ask(llm, context=None).response == "It weighs 7 kg."
    assert len(llm.calls) == 2


def test_a_model_that_was_never_given_the_format_gets_it_once(ask):
    llm, prompt = ScriptedModel(["7 kg", "7 kg", weighs(7)]), SPEC.prompt({"kg": 7})
    ask(llm, context={"kg": 7}, chain=SPEC)
    assert [sum(prompt in m["content"] for m in call) for call in llm.calls] == [0, 1, 1]


@pytest.mark.parametrize("error", [ConnectionError("down"), hw.InputError("the model's own")])
def test_the_models_error_reaches_the_caller_unchanged(ask, error):
    with pytest.raises(type(error)) as raised:
        ask(ScriptedModel([BAD, error]))
    assert raised.value is error


def test_cancellation_reaches_the_caller():
    async def cancel():
        called = asyncio.Event()

        async def waits(messages):
            called.set()
            await asyncio.Event().wait()

        task = asyncio.create_task(agenerate(waits, MESSAGES, context=POLICY))
        await called.wait()
        task.cancel()
        await task

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(cancel())


def test_a_blocking_model_does_not_run_on_the_event_loop():
    threads = []
    through_a_thread(lambda _: threads.append(threading.current_thread()) or GOOD, MESSAGES, context=POLICY)
    assert threads != [threading.current_thread()]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"retries": -1}, "retries"),
        ({"messages": "Hi"}, "messages"),
        ({"context": 5}, "context"),
        ({"fallback": 5}, "fallback"),
        ({"chain": 5}, "links"),
    ],
)
def test_a_bad_argument_costs_no_call(ask, options, cause):
    with pytest.raises(hw.InputError, match=cause):
        ask(ScriptedModel([]), **options)


def test_the_wrong_kind_of_model_is_named():
    async def model(messages):
        return GOOD

    with pytest.raises(hw.InputError, match="agenerate"):
        generate(model, MESSAGES, context=POLICY)
    with pytest.raises(hw.InputError, match="must return a string, not dict"):
        generate(lambda _: {"content": GOOD}, MESSAGES, context=POLICY)


def test_a_script_that_runs_out_fails_the_test():
    with pytest.raises(AssertionError, match="called 2 times, but has 1"):
        generate(ScriptedModel([BAD]), MESSAGES, context=POLICY)


def test_the_order_example_corrects_a_date_against_sqlite(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples/order_status.py"), run_name="__main__")
    shown = capsys.readouterr().out
    assert 'says "March 12"; the grounded records say "2025-03-14"' in shown
    assert shown.endswith("should arrive on March 14.\n")
