import asyncio
import pickle
import threading

import pytest

import holdwater as hw
from holdwater.answering import AnswerPipeline, agenerate, astream, stream

CREWS = "Leave bulky items at the front gate by 6:30 am. Crews do not enter homes. Collection is free."
INDOORS = "Our crews will come indoors for your sofa."
AGREES, DISAGREES, SILENT = (0.99, 0.001), (0.001, 0.99), (0.0005, 0.002)
FINAL = "In the final match, Izumi faced off against Anton Reeve. Izumi met Emil Sarro in the final match."


class Scripted:
    def __init__(self, opinion):
        self.opinion, self.calls, self.threads = opinion, [], set()

    def __call__(self, pairs):
        self.calls.append(pairs)
        self.threads.add(threading.get_ident())
        return [self.opinion] * len(pairs)


def test_a_contradiction_fails_the_sentence_and_quotes_the_source():
    result = hw.validate(INDOORS, CREWS, judge=Scripted(DISAGREES))
    assert result.reasons == ["contradicts_source"]
    assert "Crews do not enter homes" in result.findings[0].evidence[0].text
    assert result.scorer_version.endswith("+judge")
    assert hw.ValidationResult.model_validate_json(result.model_dump_json()) == result


def test_the_opinion_moves_the_risk_either_way():
    against, alone, backing = (
        hw.validate(INDOORS, CREWS, judge=judge).sentences[0].risk
        for judge in (Scripted(DISAGREES), None, Scripted(AGREES))
    )
    assert against > alone > backing


def test_it_reads_only_sentences_in_doubt_with_their_evidence_in_one_call():
    judge = Scripted(SILENT)
    copied = "Leave bulky items at the front gate by 6:30 am. Collection is free. Crews do not enter homes."
    sources = ["The library lends telescopes.", CREWS]
    hw.validate(
        f"Hello! {copied} Crews recycle old mattresses. Crews also haul rubble.", sources, judge=judge
    )
    (pairs,) = judge.calls
    assert [claim for _, claim in pairs] == ["Crews recycle old mattresses.", "Crews also haul rubble."]
    assert all("Crews do not enter homes." in premise and "telescopes" not in premise for premise, _ in pairs)


def test_it_cannot_overrule_an_exact_rule():
    judge = Scripted(AGREES)
    assert not hw.validate("Express shipping costs $4.99.", "Express shipping costs $12.99.", judge=judge)
    assert judge.calls == []


@pytest.mark.parametrize(
    ("response", "context", "pair"),
    [
        ("Bring these:\n- a lantern", "Bring a tent.", ("Bring a tent.", "Bring these: a lantern")),
        (
            "| Plan | Perk |\n|---|---|\n| Pro | sauna |",
            "Pro has a pool.",
            ("Pro has a pool.", "Plan: Pro; Perk: sauna"),
        ),
        (
            "The hotel has a sauna.",
            {"hotel": "Alba", "hasPool": False},
            ("hotel: Alba. Alba, has pool: no.", "The hotel has a sauna."),
        ),
    ],
)
def test_items_rows_and_fields_are_worded_to_stand_alone(response, context, pair):
    judge = Scripted(SILENT)
    hw.validate(response, context, judge=judge)
    assert judge.calls == [[pair]]


@pytest.mark.parametrize(
    ("opinion", "verdict"), [(AGREES, "supported"), (DISAGREES, "contradicted"), (SILENT, "unsupported")]
)
@pytest.mark.parametrize(
    ("response", "context"),
    [
        ("Nhân viên không vào trong nhà của bạn.", "Crews do not enter the homes of customers."),
        ("Crews do not enter the homes of customers.", "Nhân viên không vào trong nhà của khách hàng."),
    ],
)
def test_it_settles_a_sentence_in_another_language(response, context, opinion, verdict):
    assert hw.validate(response, context).sentences[0].verdict == "unchecked"
    (sentence,) = hw.validate(response, context, judge=Scripted(opinion)).sentences
    assert (sentence.verdict, sentence.evidence[0].text) == (verdict, context)


def test_a_sentence_stays_unchecked_if_only_part_of_the_sources_was_read():
    sources = [f"The depot in sector {n} is closed to the public." for n in range(40)]
    result = hw.validate("Nhân viên không vào trong nhà của bạn.", sources, judge=Scripted(SILENT))
    assert [finding.code for finding in result.findings] == ["unchecked"]


def test_it_finds_a_contradiction_between_claims_that_no_rule_settles():
    assert hw.validate(FINAL, None, judge=Scripted(SILENT))
    result = hw.validate(FINAL, None, judge=Scripted((0.0001, 0.9999)))
    (finding,) = result.findings
    assert finding.code == "contradiction"
    assert "Sarro" in finding.span.of(FINAL) and "Reeve" in finding.related.of(FINAL)
    assert [(pair.first, pair.second, pair.certain) for pair in result.consistency.contradictions] == [
        (0, 1, True)
    ]


@pytest.mark.parametrize(
    ("response", "context"),
    [
        ("The Basic plan includes email support. The Pro plan includes phone support.", None),
        ("Gói Cơ bản có hỗ trợ qua email. Gói Nâng cao có hỗ trợ qua điện thoại.", None),
        ("- Bring a warm winter coat.\n- Bring a warm winter hat.", None),
        ("The museum opens early. Tickets are sold online.", None),
        (FINAL, FINAL),
    ],
)
def test_claims_on_different_things_or_backed_by_the_sources_are_not_put_to_it(response, context):
    judge = Scripted(DISAGREES)
    assert hw.validate(response, context, judge=judge)
    assert judge.calls == []


async def asynchronous(pairs):
    return []


@pytest.mark.parametrize(
    ("judge", "cause"),
    [
        (lambda pairs: 1 / 0, "ZeroDivisionError"),
        (lambda pairs: [], "the judge gave 0 opinions for"),
        (lambda pairs: [(0.1, 0.2, 0.7)], "(entailment, contradiction)"),
        (lambda pairs: [(float("nan"), 0)], "each from 0 to 1"),
        (lambda pairs: [(3.2, -1.0)], "each from 0 to 1"),
        (asynchronous, "cannot be async"),
    ],
)
def test_a_broken_judge_fails_the_result_and_keeps_the_other_findings(judge, cause):
    result = hw.validate(f"Leave bulky items at the front gate by 9:30 am. {INDOORS}", CREWS, judge=judge)
    assert {"validator_error", "contradicts_source"} <= set(result.reasons)
    assert cause in next(f.message for f in result.findings if f.code == "validator_error")


@pytest.mark.parametrize("judge", ["nli", Scripted])
def test_a_judge_must_be_callable(judge):
    with pytest.raises(hw.InputError, match="judge must be"):
        hw.default_chain(judge=judge)


def test_a_chain_with_a_judge_can_be_pickled():
    chain = pickle.loads(pickle.dumps(hw.default_chain(judge=Scripted(DISAGREES))))
    assert not chain.run(INDOORS, CREWS)


async def streamed(chain):
    return [event async for event in astream([INDOORS], CREWS, chain=chain)]


@pytest.mark.parametrize(
    "entry",
    [
        lambda chain: agenerate(
            lambda _: INDOORS, [{"role": "user", "content": "Hi"}], context=CREWS, chain=chain
        ),
        lambda chain: AnswerPipeline(lambda _: INDOORS, lambda _: [CREWS], chain=chain).aanswer(
            "Do crews come in?"
        ),
        streamed,
    ],
)
def test_the_async_entry_points_keep_it_off_the_event_loop(entry):
    judge = Scripted(AGREES)
    asyncio.run(entry(hw.default_chain(judge=judge)))
    assert judge.threads and threading.get_ident() not in judge.threads


def test_a_stream_puts_no_pair_to_it_twice():
    judge = Scripted(AGREES)
    text = f"{INDOORS} Collection is free. Crews also haul rubble. Crews do not enter homes."
    list(stream(text, CREWS, chain=hw.default_chain(judge=judge), on_fail="flag"))
    pairs = [pair for call in judge.calls for pair in call]
    assert len(pairs) == len(set(pairs)) >= 2


@pytest.mark.parametrize(("response", "passes"), [("Alice hired Bob.", False), ("Bob hired Alice.", True)])
def test_a_brief_answer_is_put_to_it_unless_it_is_copied(response, passes):
    assert hw.validate(response, "Bob hired Alice.", judge=Scripted(DISAGREES)).passed is passes


def test_a_figure_from_a_record_is_left_to_the_rules():
    judge = Scripted(DISAGREES)
    assert hw.validate("AMER leads with 2,311 orders.", "region,orders\nEMEA,1204\nAMER,2311", judge=judge)
    assert judge.calls == []
