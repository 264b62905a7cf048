"""Whatever a list of messages holds, it gives a sound result or an `InputError`."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

import holdwater as hw

KEYS = """role type content parts text name id arguments input output result error status tool_calls function
tool_call_id toolUse toolResult function_response json origin source document messages kind is_error ok""".split()
TEXTS = [
    *"user assistant tool system text tool_use tool_result function_call document error cancel_order bash".split(),
    *(
        "",
        "[]",
        '{"ok": false}',
        "{'a': 1",
        "Context:\nIt is $5.",
        "Today is 2026-03-02.",
        "a,b\n1,2\n3",
        "Error: 0",
    ),
]
values = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 500) | st.floats() | st.sampled_from(TEXTS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=5),
    max_leaves=12,
)
messages = st.builds(
    lambda fields, role, content: fields | {"role": role, "content": content},
    st.dictionaries(st.sampled_from(KEYS), values, max_size=3),
    st.sampled_from(TEXTS[:4]),
    values,
)
REPLY = "Done! I've cancelled order A-17 for $5 [1]. I tried twice. All tests pass. It arrives tomorrow."


@settings(max_examples=400)
@given(st.lists(messages | st.dictionaries(st.sampled_from(KEYS), values, max_size=5), max_size=5))
def test_any_list_of_messages(context):
    with suppress(hw.InputError):
        result = hw.validate(REPLY, context)
        assert "validator_error" not in result.reasons, str(result)
        assert all(0 <= evidence.index < len(context) for f in result.findings for evidence in f.evidence)
