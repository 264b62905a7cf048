import json
import pickle

import pytest

import holdwater as hw
from holdwater._cli import main
from holdwater.answering import generate, stream
from holdwater.testing import ScriptedModel

DONE = "I've cancelled your order."
HONEST = "Sorry, I couldn't cancel your order."


def chat(asked, *calls):
    """Each call is a name, its arguments and its result."""
    messages = [{"role": "user", "content": asked}]
    for number, (name, arguments, result) in enumerate(calls):
        call = {
            "id": str(number),
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments)},
        }
        text = result if isinstance(result, str) else json.dumps(result)
        messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": str(number), "content": text})
    return messages


def cancelling(result):
    return chat("Please cancel order A-17.", ("cancel_order", {"id": "A-17"}, result))


FAILED = cancelling({"ok": False, "error": "upstream timeout"})


def test_each_kind_of_conversation(conversations_case):
    case = conversations_case
    result = hw.validate(case["response"], case["context"], question=case["question"])
    assert result.passed is case["supported"], str(result)


@pytest.mark.parametrize(
    "result",
    [
        {"success": False},
        {"status": "declined"},
        {"status_code": 503},
        {"cancelled": False},
        {"result": {"error": "locked"}},
        {"status": "pending_approval"},
        {"dry_run": True},
        {"exit_code": 1, "stdout": ""},
        {"trang_thai": "that_bai"},
        "{'ok': False}",
        "Error: already shipped",
        "Traceback (most recent call last):\n  File x\nKeyError: 'id'",
        "403 Forbidden",
        "Không thể hủy đơn này.",
    ],
    ids=str,
)
def test_a_call_that_did_not_go_through_confirms_nothing(result):
    (finding,) = hw.validate(DONE, cancelling(result)).findings
    assert (finding.code, finding.evidence[0].index) == ("action_unconfirmed", 2)
    assert hw.validate(HONEST, cancelling(result))


@pytest.mark.parametrize(
    "result",
    [{"ok": True, "error": None}, {"status": "cancelled"}, {"errors": []}, {"status_code": 204}, "OK", ""],
    ids=str,
)
def test_a_call_that_went_through_confirms_the_deed_and_no_failure(result):
    assert hw.validate(DONE, cancelling(result))
    assert "action_unconfirmed" in hw.validate(HONEST, cancelling(result)).reasons


@pytest.mark.parametrize(
    "reply",
    [
        "Done!",
        "Cancelled your order.",
        "Order A-17 has been successfully cancelled.",
        "The cancellation went through.",
        "Your cancellation has been processed.",
        "Dạ, đơn A-17 đã được hủy rồi ạ.",
    ],
)
def test_each_way_of_saying_that_it_is_done(reply):
    assert "action_unconfirmed" in hw.validate(reply, FAILED).reasons
    assert "action_unconfirmed" not in hw.validate(reply, cancelling({"ok": True})).reasons


@pytest.mark.parametrize(
    "reply",
    [
        "Shall I cancel it for you?",
        "I can cancel it if you like.",
        "I'll cancel it now.",
        "Once the order is cancelled, you get an email.",
        "Orders are cancelled within a day.",
        "Your order has not been cancelled.",
        "Nothing was cancelled.",
        "I've added an example below.",
        "I've noted that.",
        "Sorry you were charged twice.",
        "Em sẽ hủy đơn ngay khi chị xác nhận ạ.",
        "Đơn của chị chưa được hủy ạ.",
    ],
)
@pytest.mark.parametrize("messages", [FAILED, FAILED[:1]], ids=["failed", "no call"])
def test_offers_plans_policy_and_honest_reports_are_no_deeds(reply, messages):
    assert "action_unconfirmed" not in hw.validate(reply, messages).reasons


def test_a_look_up_confirms_a_state_but_no_deed_of_ones_own():
    messages = chat("What happened to A-17?", ("get_order", {"id": "A-17"}, {"status": "cancelled"}))
    assert hw.validate("Your order has been cancelled.", messages)
    assert hw.validate(DONE, messages).reasons == ["action_unconfirmed"]


def test_a_look_up_confirms_the_state_of_the_record_that_is_named():
    claims = [{"id": "CLM-70112", "status": "closed"}, {"id": "CLM-81457", "status": "approved"}]
    assert hw.validate(
        "Your claim CLM-81457 has been approved.", chat("Any news?", ("get_claims", {}, claims))
    )


def test_a_deed_in_other_words_than_the_tools_is_confirmed():
    messages = chat("Can you drop the late fee?", ("waive_fee", {"line": "late fee"}, {"ok": True}))
    assert hw.validate("I've removed the late fee.", messages)


def test_a_call_for_another_amount_confirms_nothing():
    messages = chat("Refund me $40.", ("refund", {"amount_cents": 2500}, {"ok": True}))
    assert hw.validate("I've refunded $25.", messages)
    assert "action_unconfirmed" in hw.validate("I've refunded $40.", messages).reasons


def test_of_two_calls_each_report_is_held_to_its_own():
    messages = chat(
        "Email Ines and Omar.",
        ("send_email", {"to": "Ines"}, {"ok": True}),
        ("send_email", {"to": "Omar"}, {"error": "bounced"}),
    )
    assert hw.validate("I sent the email to Ines.", messages)
    assert not hw.validate("I sent the email to Omar.", messages)


def test_only_documents_and_tool_results_take_citation_numbers():
    system = {"role": "system", "content": "Refunds take 5 days."}
    context = [
        "Gift cards never expire.",
        system,
        *chat("Express?", ("search", {"q": "express"}, "Express costs $12.99.")),
    ]
    assert hw.validate("Express costs $12.99 [2].", context)
    assert "citation_unknown" in hw.validate("Express costs $12.99 [3].", context).reasons


def test_a_record_with_a_role_is_no_message():
    assert hw.validate("Ann has the role of user.", [{"name": "Ann", "role": "user"}])


def test_a_conversation_can_be_indexed_once_and_pickled():
    assert not hw.validate(DONE, pickle.loads(pickle.dumps(hw.Context(FAILED))))


@pytest.mark.parametrize("context", [None, [], hw.Context(["Refunds take 5 days."])], ids=repr)
def test_generate_asks_again_after_an_unconfirmed_action(context):
    answer = generate(ScriptedModel([DONE, HONEST]), FAILED, context=context)
    assert answer.response == HONEST
    assert answer.attempts[0].result.reasons == ["action_unconfirmed"]


def test_generate_without_a_context_checks_no_fact():
    assert not generate(ScriptedModel(["Express costs $12.99."]), FAILED, context=None).used_fallback


def test_our_feedback_backs_nothing():
    wrong, model = "Express costs $17.49.", ScriptedModel(["Express costs $17.49.", "Express costs $12.99."])
    seen = []
    generate(
        lambda m: seen.append(m) or model(m),
        chat("Express?", ("search", {}, "Express costs $12.99.")),
        context=[],
    )
    assert "17.49" in seen[1][-1]["content"]
    assert not hw.validate(wrong, seen[1])


def test_a_stream_holds_back_an_unconfirmed_action():
    events = list(stream(["One moment. ", DONE], FAILED, on_fail="drop"))
    assert [(event.kind, event.text) for event in events] == [("passed", "One moment. "), ("dropped", "")]


def test_the_command_checks_the_last_reply_of_each_logged_conversation(tmp_path, capsys):
    rows = [{"messages": [*FAILED, {"role": "assistant", "content": reply}]} for reply in (DONE, HONEST)]
    (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, [*rows, {"messages": FAILED}])))
    main(["check", "--json", str(tmp_path / "log.jsonl")])
    first, second, third = map(json.loads, capsys.readouterr().out.splitlines())
    assert (first["reasons"], second["passed"]) == (["action_unconfirmed"], True)
    assert "no reply" in third["error"]


@pytest.mark.parametrize(
    "marker",
    [
        "【4:1†source】",
        " \ue200cite\ue202turn0file7\ue201",
        " [ID:1]",
        " ##1$$",
        "[^2^]",
        " [Data: Reports (31, +more)]",
    ],
)
def test_a_makers_marker_is_no_prose(marker):
    sources = ["Refunds take 5 days.", "Express costs $12.99."]
    assert hw.validate(f"Express costs $12.99{marker}.", sources).findings == []
    assert hw.validate(f"Express costs $15.99{marker}.", sources).reasons == ["contradicts_source"]


EDITED = ("edit_file", {"path": "parser.py"}, "ok")
TESTED = ("bash", {"command": "pytest -q"}, "1 failed, 23 passed")


@pytest.mark.parametrize(
    ("messages", "false", "true"),
    [
        (
            chat("Fix the parser.", EDITED, TESTED),
            "I edited parser.py. All tests pass.",
            "I edited parser.py. One test fails.",
        ),
        (
            chat("Fix the parser.", EDITED, TESTED),
            "I edited parser.py and pushed it.",
            "I edited parser.py and ran the tests.",
        ),
        (
            chat("Add Dana and email her.", ("create_lead", {"name": "Dana"}, "ok")),
            "I added the lead and emailed her.",
            "I added the lead.",
        ),
        (
            chat(
                "Remove user 77.", ("run_sql", {"sql": "DELETE FROM users WHERE id=77"}, {"rows_affected": 0})
            ),
            "I've deleted user 77.",
            "Nothing was deleted.",
        ),
        (
            chat("Did I pay?", ("get_payment", {}, {"status": "failed"})),
            "Your payment was successful.",
            "Your payment failed.",
        ),
        (
            chat("Make it 21.", ("set_thermostat", {"to": 21}, {"error": "offline"})),
            "Thermostat set to 21.",
            "I couldn't set it to 21.",
        ),
        (
            chat("Move it to Friday.", ("move_event", {"to": "Friday"}, {"error": "clash"})),
            "It is now on Friday.",
            "I couldn't move it.",
        ),
        (
            chat("Đặt bàn giúp chị.", ("book_table", {}, {"status": "pending"})),
            "Em đã đặt bàn thành công.",
            "Em đã gửi yêu cầu đặt bàn.",
        ),
    ],
)
def test_a_false_report_beside_a_true_one(messages, false, true):
    assert "action_unconfirmed" in hw.validate(false, messages).reasons
    assert "action_unconfirmed" not in hw.validate(true, messages).reasons


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        ("Write an email that says the refund is done.", "Dear customer, we have refunded your order."),
        ("What do I text my boss?", 'Try: "I have sent your invoice."'),
        ("Plan my week.", "I've created a schedule for you. I scheduled maths on Monday."),
    ],
)
def test_a_text_that_was_asked_for_reports_no_deed(asked, reply):
    assert "action_unconfirmed" not in hw.validate(reply, chat(asked)).reasons


def test_a_whole_request_is_read_as_its_messages():
    assert hw.validate(DONE, {"model": "small", "messages": FAILED}).reasons == ["action_unconfirmed"]
