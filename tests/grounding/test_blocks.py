import pytest
from hypothesis import given
from hypothesis import strategies as st

import holdwater as hw
from holdwater.grounding import BlockError, parse_blocks


def test_each_way_of_wrapping_the_blocks(dual_block_case):
    output = dual_block_case["output"]
    if dual_block_case["grounding"] is None:
        with pytest.raises(BlockError):
            parse_blocks(output)
    else:
        blocks = parse_blocks(output)
        assert (blocks.response, blocks.grounding) == (
            dual_block_case["response_text"],
            dual_block_case["grounding"],
        )


@pytest.mark.parametrize(
    "output",
    [
        '[RESPONSE] It fits. [GROUNDING] {"a": 1}',
        '[GROUNDING]\n{"a": 1}\n[RESPONSE]\nIt fits.',
        '### [Response]:\r\nIt fits.\r\n\r\n---\r\n\r\n### [Grounding]:\r\n{"a": 1}',
        'Here are the [RESPONSE] and [GROUNDING] blocks:\n[RESPONSE]\nIt fits.\n[GROUNDING]\n{"a": 1}',
        '```\n[RESPONSE]\nIt fits.\n```\n```json\n[GROUNDING]\n{"a": 1}\n```',
        '[RESPONSE]\nNo.\n[GROUNDING]\n{"a": \n</think>\n[RESPONSE]\nIt fits.\n[GROUNDING]\n{"a": 1}',
        '[RESPONSE]\n<think>Does it?</think>\nIt fits.\n[GROUNDING]\n{"a": 1, "a": 1}\nAsk me about {anything}.',
        '[RESPONSE]\nIt fits.\n[GROUNDING]\n{"a": 1}\n' * 2,
    ],
)
def test_wrappings_that_leave_the_meaning_plain(output):
    blocks = parse_blocks(output)
    assert (blocks.response, blocks.grounding) == ("It fits.", {"a": 1})


@pytest.mark.parametrize(
    ("grounding", "cause"),
    [
        ('{"a": [1, 2', "truncated"),
        ('{"a": "}', "truncated"),
        ('{"a": NaN}', "NaN"),
        ('{"a": 1e999}', "not a finite number"),
        ('{"a": 1, "a": true}', "duplicate key, 'a'"),
        ('{"a": 1}\n{"a": 2}', "two grounding objects"),
        ('{"a": 1}, "b": 2}', "goes on"),
        ('{"a": 1,}', "not valid JSON"),
        ("{'a': 1}", "not valid JSON"),
        ('[{"a": 1}]', "not a JSON object"),
        ("null", "not a JSON object"),
        ('{"a": "\\ud800"}', "surrogate"),
        ('{"a": ' + "[" * 5000, "nested"),
        ('{"a": ' + "9" * 5000 + "}", "digits"),
        ('{"a": 1}\n[RESPONSE]\nIt does not.', "two .RESPONSE. blocks"),
    ],
    ids=lambda text: text[:20],
)
def test_what_could_mean_two_things_is_rejected_with_the_cause(grounding, cause):
    with pytest.raises(BlockError, match=cause):
        parse_blocks(f"[RESPONSE]\nIt fits.\n[GROUNDING]\n{grounding}")


def test_the_limit_on_depth_is_the_setting():
    output = '[RESPONSE]\nIt fits.\n[GROUNDING]\n{"a": [[[1]]]}'
    assert parse_blocks(output).grounding == {"a": [[[1]]]}
    with pytest.raises(BlockError, match="nested"):
        parse_blocks(output, settings=hw.Settings(max_json_depth=2))


def test_a_wrong_type_is_an_input_error():
    with pytest.raises(hw.InputError, match="output must be a string"):
        parse_blocks(None)


PIECES = [
    "[RESPONSE]",
    "[GROUNDING]",
    "[/RESPONSE]",
    "<think>",
    "</think>",
    "\n",
    "```",
    "**",
    "---",
    "{",
    "}",
    '"',
    "text",
    '{"secret": 1}',
]


@given(st.lists(st.sampled_from(PIECES), max_size=6), st.lists(st.sampled_from(PIECES), max_size=6))
def test_any_output_gives_blocks_or_a_block_error(before, inside):
    output = f'{"".join(before)}\n[RESPONSE]\n{"".join(inside)}\n[GROUNDING]\n{{"hidden": 1}}'
    try:
        blocks = parse_blocks(output)
    except BlockError as error:
        assert str(error)
    else:
        assert blocks.response.strip()
        assert blocks.grounding == {"hidden": 1} or "hidden" not in blocks.response
