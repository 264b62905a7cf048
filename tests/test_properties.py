"""What must hold for any input."""

import json
import unicodedata

from hypothesis import given
from hypothesis import strategies as st

import holdwater as hw

WORDS = r"""
The plan costs not no $ € % / - – : . , ; | ( ) [ ] " “ ” ' ` ``` ** * # > = + × x ^ ≈ { } \frac \sqrt ≠ 각
1 0 2 12 30 1,200 1.200,5 3.5 2024 1980s 19th 08:30 1/2 0/0 ½ 9h30 1m 00 999999999999999
[1] [2-3] [^1] 【1†a】 <think> </think> https://example.org/a a@example.org A-12 Redis MySQL
million per a month days every twice at least about May Monday pm half and to than
It is was born in of when who because century sum
giá không chưa triệu đồng ngày tháng năm mỗi lần hai mươi rưỡi giờ sáng thứ Bảy hòa hoà này là
"""
LAYOUT = ["\n", "\n\n", "\n- ", "\n1. ", "\n|---|---|\n"]
FRAGMENTS = [*WORDS.split(), *LAYOUT, "Hà Nội", "Anna Lee", "Step 1:", "Bước 2:"]
texts = st.text(max_size=60) | st.builds(
    lambda pieces: "".join(piece + gap for piece, gap in pieces),
    st.lists(
        st.tuples(st.sampled_from(FRAGMENTS) | st.text(max_size=2), st.sampled_from([" ", " ", " ", ""])),
        max_size=25,
    ),
)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | texts
records = st.dictionaries(
    texts,
    st.recursive(
        scalars,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
        max_leaves=4,
    ),
    max_size=4,
)
contexts = st.lists(texts | records | records.map(json.dumps), max_size=3)


@given(texts, contexts, st.none() | texts)
def test_any_input_gives_a_sound_result(response, documents, question):
    context = hw.Context(documents)
    result = hw.validate(response, context, question=question)

    assert [f.message for f in result.findings if f.code == "validator_error"] == []
    assert all(sentence.span.of(response) == sentence.text for sentence in result.sentences)
    assert all(
        0 <= f.span.start < f.span.end <= len(response) for f in result.findings if f.code != "incomplete"
    )
    for evidence in (e for part in (*result.findings, *result.sentences) for e in part.evidence):
        assert evidence.span.of(context.documents[evidence.index].content) == evidence.text
    assert hw.ValidationResult.model_validate_json(result.model_dump_json()) == result
    assert "\x1b" not in str(result)


@given(texts, texts)
def test_a_response_that_reuses_its_source_gives_a_sound_result(shared, extra):
    result = hw.validate(f"{shared} {extra}", [f"{extra} {shared}", shared])
    assert [f.message for f in result.findings if f.code == "validator_error"] == []


@given(texts, texts)
def test_composed_and_decomposed_text_get_the_same_verdicts(response, document):
    def outcome(response_form, document_form):
        result = hw.validate(
            unicodedata.normalize(response_form, response), unicodedata.normalize(document_form, document)
        )
        return result.reasons, [sentence.verdict for sentence in result.sentences]

    assert outcome("NFC", "NFC") == outcome("NFD", "NFC") == outcome("NFC", "NFD")


@given(st.text(st.characters(categories=["Cs", "Ll"]), min_size=1, max_size=5))
def test_text_that_is_not_unicode_is_an_input_error(text):
    try:
        hw.validate(text, text)
    except hw.InputError as error:
        assert "surrogate" in str(error)
    else:
        assert text.encode()
