import asyncio
import itertools
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

import holdwater as hw
from holdwater.answering import CutOffError, agenerate, astream, stream
from holdwater.grounding import GroundingSpec

DOCS = [
    "Items can be returned within 30 days of delivery. Refunds take 5 business days.",
    "Standard shipping costs $4.99. Express shipping costs $12.99.",
]
GOOD, BAD, LAST = (
    "Items can be returned within 30 days. ",
    "Refunds take 9 business days. ",
    "Standard shipping costs $4.99.",
)


class Source:
    """Chunks of three characters, as an HTTP stream gives them."""

    def __init__(self, text, error=None):
        self.left, self.error, self.is_closed = text, error, False

    def __iter__(self):
        while self.left:
            chunk, self.left = self.left[:3], self.left[3:]
            yield chunk
        if self.error:
            raise self.error

    def close(self):
        self.is_closed = True


def synchronously(chunks, context, **options):
    checked = stream(chunks, context, **options)
    return list(checked), checked


def asynchronously(chunks, context, **options):
    async def run():
        checked = astream(chunks, context, **options)
        return [event async for event in checked], checked

    return asyncio.run(run())


@pytest.fixture(params=[synchronously, asynchronously])
def run(request):
    return request.param


def texts(text, context=None, **options):
    return [event.text for event in stream(Source(text), context, **options)]


@pytest.mark.parametrize(
    "pieces",
    [
        ["Dr. Lee paid $4.99 at 5 p.m. on Monday.  ", "Was it late?\n\n", "No!\n"],
        [
            "It is red [1]. ",
            "It is big. [2] ",
            "It is new. [Source 1, Source 2]\n",
            "It is here. (Source 1) ",
            "Done.",
        ],
        ["## Steps\r\n", "1. Open it. ", "Wait.\r\n", "2. Close it.\r\n", "   - Gently."],
        ["| Plan | Price |\n|---|---|\n", "| Basic | $5 |\n", "| Pro | $9 |"],
        ["Run this:\n", "```html\n", "<think>x. Y</think>\n", "```\n", "Then `a. B <think>` is done."],
        ["TS. Lan trả 1.200.000 đồng. [1] ", "Cảm ơn bạn!"],
    ],
)
def test_a_sentence_comes_with_its_citation_and_its_space(pieces):
    assert texts("".join(pieces), on_fail="flag") == pieces


def test_a_sentence_is_shown_before_the_rest_is_read():
    source = Source(GOOD + LAST * 5)
    assert next(stream(source, DOCS)).text == GOOD
    assert len(source.left) > 4 * len(LAST)


def test_stop_gives_the_fallback_and_closes_the_source(run):
    source = Source(GOOD + BAD + f"{LAST} " * 7)
    events, checked = run(source, DOCS, fallback="Sorry.")
    assert [(event.kind, event.text) for event in events] == [("passed", GOOD), ("fallback", "Sorry.")]
    assert events[1].findings[0].span.of(checked.output) == "9 business days"
    assert (checked.used_fallback, checked.result.reasons) == (True, ["contradicts_source"])
    assert source.is_closed and source.left


def test_the_fallback_is_in_the_language_of_the_answer():
    (shown,) = texts("Phí giao hàng là 50.000 đồng.", ["Phí giao hàng là 30.000 đồng."])
    assert "bạn" in shown.lower() and "50.000" not in shown


def test_flag_shows_all(run):
    text = f"<think>Hm.</think>{GOOD}{BAD}{LAST}"
    events, checked = run(Source(text), DOCS, on_fail="flag")
    assert [event.kind for event in events] == ["passed", "flagged", "passed"]
    assert checked.response == GOOD + BAD + LAST
    assert checked.result == hw.validate(text, DOCS)
    assert [finding.span for finding in events[1].findings] == [
        finding.span for finding in checked.result.findings
    ]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (GOOD + BAD + LAST, GOOD + LAST),
        (f"{GOOD}{BAD.strip()}\n\n{LAST}", f"{GOOD}\n\n{LAST}"),
        (f"- {GOOD}\n- {BAD.strip()}\n- {LAST}", f"- {GOOD}\n- {LAST}"),
        (f"- {BAD}{LAST}", f"- {LAST}"),
    ],
)
def test_drop_keeps_the_layout(text, left):
    assert "".join(texts(text, DOCS, on_fail="drop")) == left


def test_the_model_goes_on_from_what_was_shown(run):
    first, calls = Source(GOOD + BAD + LAST), []

    def go_on(shown, feedback):
        calls.append((shown, "5 business days" in feedback, first.is_closed))
        return Source("Refunds take 5 business days.")

    events, checked = run(first, DOCS, on_fail=go_on)
    assert calls == [(GOOD, True, True)]
    assert [event.kind for event in events] == ["passed", "retried", "passed"]
    assert checked.response == checked.output == f"{GOOD}Refunds take 5 business days."
    assert checked.result.passed


def test_retries_run_out(run):
    events, checked = run([BAD], DOCS, on_fail=lambda shown, feedback: BAD, retries=1)
    assert [event.kind for event in events] == ["retried", "fallback"]
    assert (checked.retries, "9" in checked.response) == (1, False)


def test_a_sentence_is_judged_with_those_before_it():
    text = "The backup runs every 4 hours. It is stored in Oslo. The backup runs every 6 hours."
    *_, last = stream(Source(text), None)
    assert (last.kind, last.findings[0].code) == ("fallback", "contradiction")
    assert "every 4 hours" in last.findings[0].related.of(text)


PLANS = ["The monthly plan costs $12 per month. The annual plan costs $108 per year."]
FEES = ["Áo giá 120.000 đồng. Quần giá 185.000 đồng. Phí giao hàng là 42.000 đồng."]
SAVING = "You'd save $36 a year. "


@pytest.mark.parametrize(
    ("text", "context"),
    [
        (f"{SAVING}Paying $12 monthly adds up to $144, while the annual plan is $108.", PLANS),
        (f"{SAVING}Here is how:\n\n- 12 × $12 = $144\n- $144 - $108 = $36\n", PLANS),
        ("Bạn phải trả 347.000 đồng. Cụ thể là 120.000 + 185.000 + 42.000 = 347.000 đồng.", FEES),
    ],
)
def test_a_figure_waits_for_the_working_after_it(run, text, context):
    assert run(Source(text), context)[1].response == text


@pytest.mark.parametrize("after", ["", "Enjoy!", "That is $977 - $941 = $36.", "The annual plan is $108."])
def test_a_figure_without_sound_working_is_not_shown(run, after):
    assert run(Source(SAVING + after), PLANS, fallback="Sorry.")[1].response == "Sorry."


def test_the_wait_ends_with_a_sentence_that_is_no_working():
    source = Source(BAD + GOOD.replace("30", "thirty") + "Thanks for asking. " * 2)
    assert next(stream(source, DOCS)).kind == "fallback" and source.left


def test_a_long_table_keeps_its_header():
    rows = [{"depot": f"D{n}", "vans": n + 10, "drivers": n + 500} for n in range(70)]
    lines = [f"| {row['depot']} | {row['vans']} | {row['drivers']} |\n" for row in rows]
    seen = []
    chain = hw.ValidatorChain([lambda response, context: seen.append(response.text)])
    list(stream(["| Depot | Vans | Drivers |\n|---|---|---|\n", *lines], None, chain=chain))
    assert seen[-2].startswith("| Depot | Vans") and lines[0] not in seen[-2]


@pytest.mark.parametrize(
    "text", ["Room 5 is open. " * 600, "word " * 3000, "x" * 15_000, "```\n" + "x = 1\n" * 900]
)
def test_the_text_checked_at_each_step_does_not_grow(text):
    lengths = []
    chain = hw.ValidatorChain([lambda response, context: lengths.append(len(response.text))])
    assert "".join(texts(text, chain=chain)) == text
    assert max(lengths[:-1]) < 9000 and lengths[-1] == len(text)


@pytest.mark.parametrize(
    ("text", "thinking"),
    [
        (f"<think>Secret. More secret.\n```\n</think>{LAST}", False),
        (f"Standard <THINKING>Secret. Yes.</THINKING>{LAST[9:]}", False),
        (f'{LAST}[grounding] {{"a": "Secret."}}', False),
        (f"{LAST}<think>Secret. Never closed.", False),
        (f"Secret. More secret.</think>{LAST}", True),
        (f'**[RESPONSE]**\n{LAST}[GROUNDING]\n{{"a": "Secret. [RESPONSE] Yes."}}', False),
    ],
)
def test_what_is_hidden_stays_hidden(text, thinking):
    assert texts(text, DOCS, thinking=thinking) == [LAST]


@pytest.mark.parametrize("chunks", [[], [""], [None], [" ", "\n"]])
@pytest.mark.parametrize(("on_fail", "shown"), [("stop", "Sorry."), ("flag", ""), ("drop", "")])
def test_an_empty_stream_does_not_pass(run, chunks, on_fail, shown):
    events, checked = run(chunks, DOCS, on_fail=on_fail, fallback="Sorry.")
    assert (checked.response.strip(), checked.result.reasons) == (shown, ["incomplete"])
    assert events[-1].findings == checked.result.findings


def test_an_empty_stream_is_asked_for_again(run):
    _, checked = run([], DOCS, on_fail=lambda shown, feedback: [LAST])
    assert (checked.response, checked.retries, checked.result.passed) == (LAST, 1, True)


def test_the_model_may_have_nothing_to_add(run):
    _, checked = run([GOOD, BAD], DOCS, on_fail=lambda shown, feedback: [])
    assert (checked.response, checked.result.passed) == (GOOD, True)


def test_thought_alone_is_no_answer():
    events, checked = synchronously(["Secret. More."], DOCS, thinking=True, on_fail="flag")
    assert ([event.kind for event in events], checked.result.reasons) == (["fallback"], ["incomplete"])


class Order(BaseModel):
    days: int


@pytest.mark.parametrize("on_fail", ["stop", "flag", "drop"])
def test_a_dual_block_answer_is_held_until_its_grounding_passes(run, on_fail):
    answer = '[RESPONSE]\nThanks! It takes {0} days.\n[GROUNDING]\n{{"days": {0}}}'
    options = {"chain": GroundingSpec(Order), "on_fail": on_fail, "fallback": "Sorry."}
    assert run(Source(answer.format(3)), {"days": 3}, **options)[1].response == "Thanks! It takes 3 days."
    assert run(Source(answer.format(4)), {"days": 3}, **options)[1].response == "Sorry."
    options["on_fail"] = lambda shown, feedback: answer.format(3)
    assert run(Source(answer.format(4)), {"days": 3}, **options)[1].response == "Thanks! It takes 3 days."


def test_a_link_that_crashes_shows_nothing():
    assert texts(GOOD + LAST, chain=lambda response, context: 1 / 0, on_fail="drop") == ["", ""]


def test_half_a_sentence_is_not_shown(run):
    events, checked = run(Source(f"{GOOD}Refunds take 5", CutOffError()), DOCS, fallback="Sorry.")
    assert (checked.response, events[-1].findings[0].code) == (f"{GOOD}Sorry.", "incomplete")


def test_an_error_of_the_source_reaches_the_caller(run):
    source = Source(GOOD, ConnectionError("gone"))
    with pytest.raises(ConnectionError, match="gone"):
        run(source, DOCS)
    assert source.is_closed


@pytest.mark.parametrize("count", [0, 1])
def test_closing_closes_the_source(count):
    source = Source(GOOD + LAST * 3)
    with stream(source, DOCS) as checked:
        assert len([next(checked) for _ in range(count)]) == count
    assert (source.is_closed, checked.result, list(checked)) == (True, None, [])


def test_cancelling_closes_an_async_source():
    closed = []

    async def source():
        try:
            yield GOOD + LAST
            await asyncio.Event().wait()
        finally:
            closed.append(True)

    async def run():
        checked = astream(source(), DOCS)
        assert (await anext(checked)).text == GOOD
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(anext(checked), 0.01)
        assert closed

    asyncio.run(run())


@pytest.mark.parametrize(
    ("chunks", "options", "message"),
    [
        (5, {}, "chunks must be an iterable"),
        ([b"x"], {}, "a chunk must be a string, not bytes"),
        (["x"], {"on_fail": "retry"}, "on_fail must be"),
        ([BAD], {"on_fail": lambda shown, feedback: None}, "what on_fail returns"),
        (
            ["xx"] * 9,
            {"chain": hw.default_chain(settings=hw.Settings(max_response_chars=10))},
            "longer than 10",
        ),
    ],
)
def test_bad_input(run, chunks, options, message):
    with pytest.raises(hw.InputError, match=message):
        run(chunks, DOCS, **options)


FRAGMENTS = [
    *(GOOD, BAD, LAST, "Phí là 3,5 đồng.", " ", "\n", "\r\n\n", "- ", "2. ", "[1]", "[7", "]", "(", "Dr. ", "**", "$$", "| a | b |"),
    *("`", "```", "~~~", "<think>", "</think>", "<thi", "[THINK]", "[RESPONSE]", "[GROUNDING]", "…", "\\"),
]  # fmt: skip


@settings(max_examples=120)
@given(
    st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=14).map("".join),
    st.sets(st.integers(0, 150)),
    st.sampled_from(["stop", "flag", "drop", lambda shown, feedback: LAST]),
)
def test_the_events_are_the_same_for_any_chunking(text, cuts, on_fail):
    edges = [0, *sorted(cuts), len(text) + 150]
    chunkings = [text], list(text), [text[start:end] for start, end in itertools.pairwise(edges)]
    outcomes = [synchronously(chunks, DOCS, on_fail=on_fail) for chunks in chunkings]
    whole, *others = ((events, checked.result, checked.output) for events, checked in outcomes)
    assert others == [whole, whole]
    if on_fail == "flag" and not any(sign in text for sign in ("think>", "[THINK", "[RESP", "[GROU")):
        assert outcomes[0][1].response == text


def test_a_stopped_stream_never_has_a_result_that_passed(run):
    def only_alone(response, context):
        if "<think>" not in response.text:
            yield hw.Finding(code="own", message="no", span=hw.Span(0, 1))

    _, checked = run([f"<think>a</think>{LAST}"], DOCS, chain=only_alone)
    assert (checked.used_fallback, checked.result.passed, checked.result.reasons) == (True, False, ["own"])


def test_async_entry_points_read_the_sources_off_the_event_loop():
    threads = []

    class Page:
        @property
        def page_content(self):
            threads.append(threading.current_thread())
            return LAST

    async def both():
        assert [event.kind async for event in astream([LAST], [Page()])] == ["passed"]
        await agenerate(lambda messages: LAST, [{"role": "user", "content": "Hi"}], context=[Page()])

    asyncio.run(both())
    assert threads and threading.main_thread() not in threads
