import pytest
from hypothesis import given
from hypothesis import strategies as st

import holdwater as hw
from holdwater._text.thoughts import ThoughtReader
from holdwater.answering import generate, stream
from holdwater.testing import ScriptedModel

SAID = "Refunds take 5 business days."
HIDDEN = [
    f"<|channel|>analysis<|message|>Secret.<|end|><|start|>assistant<|channel|>final<|message|>{SAID}<|return|>",
    f"<|channel|>analysis<|message|>Secret.<|end|><|channel|>commentary<|message|>Secret.<|channel|>final<|message|>{SAID}",
    f"<|channel>thought\nSecret.<channel|>{SAID}",
    f"<|START_THINKING|>Secret.<|END_THINKING|><|START_RESPONSE|>{SAID}<|END_RESPONSE|>",
    f"<think>a <reasoning>b</reasoning> Secret.</think>{SAID}",
    f"<think>a <think>b</think>\nSecret.</think>{SAID}",
    f"<think>I must not print </think> early. Secret.</think>{SAID}",
    f'<think>The tag is "</think>". Secret.</think>{SAID}',
    f"<think>I opened a <think> tag. Secret.</think>{SAID}",
    f"```\n<think>Secret.</think>{SAID}",
    f"```markdown\n<think>Secret.</think>{SAID}\n```",
    f"{SAID}\n```python\nx = 1\n<think>Secret.",
]


def streamed(text, size):
    with stream([text[i : i + size] for i in range(0, len(text), size)], [SAID], on_fail="flag") as events:
        return "".join(event.text for event in events)


@pytest.mark.parametrize("text", HIDDEN)
def test_no_thought_is_shown_whole_or_streamed(text):
    whole = generate(ScriptedModel([text]), [{"role": "user", "content": "Hi"}], context=[SAID]).response
    for shown in (whole, streamed(text, 1), streamed(text, 7)):
        assert SAID in shown and "Secret" not in shown and "<" not in shown


def test_all_before_a_further_closing_tag_is_thought_in_a_whole_reply():
    result = hw.validate(f"<think>a</think>\nIt costs $9.</think>{SAID}", [SAID])
    assert [sentence.text for sentence in result.sentences] == [SAID]


@pytest.mark.parametrize(
    "text",
    [
        'Split on "</think>" first.',
        "Use:\n```html\n<think>x</think>\n```\nDone.",
        "Use:\n```sh\ngrep <think> log\n```\nDone.",
    ],
)
def test_a_tag_that_is_quoted_or_in_a_listing_is_shown(text):
    assert streamed(text, 3) == text


PARTS = ["<think>", "</think>", "[THINK]", "<|end|>", "```", "```md", "`", '"', "\n", " ", "a", "B", "<"]


@given(st.lists(st.sampled_from(PARTS), max_size=14).map("".join))
def test_the_chunks_change_nothing(text):
    def kinds(chunks):
        reader = ThoughtReader()
        read = [*(s for chunk in chunks for s in reader.read(chunk)), *reader.read("", is_last=True)]
        assert "".join(stretch.text for stretch in read) == text
        return [stretch.kind == "thought" for stretch in read for _ in stretch.text]

    assert kinds(text) == kinds([text])


@pytest.mark.parametrize("response", ["", " \n\u200b", "<think>Hm.</think>"])
@pytest.mark.parametrize("context", [None, [SAID]])
def test_an_empty_response_fails(response, context):
    assert hw.validate(response, context).reasons == ["incomplete"]
