"""Why a model stopped, in the words of the servers."""

import re

_EARLY = frozenset(
    """
    length max_tokens max_output_tokens model_length model_context_window_exceeded incomplete timeout
    content_filter content_filtered safety recitation refusal guardrail_intervened prohibited_content spii
    blocklist model_armor language other malformed_function_call malformed_model_output malformed_tool_use
    error abort failed cancelled insufficient_system_resource pause_turn tool_calls tool_use function_call
    """.split()
)
_NATURAL = frozenset("stop end_turn stop_sequence eos eos_token complete completed".split())
_SENTENCE_END = re.compile(r"""(?:[.!?…。\]}]|```)[\s"”’)*_]*\Z""").search


def is_early(reason: object, text: str) -> bool:
    """Whether the text up to this ending is less than a whole answer.

    Neither list can be complete, so with any other reason the text tells.
    """
    if not isinstance(reason, str) or not reason:
        return False
    word = reason.lower()
    word = word[: (word * 2).index(word, 1)]  # a closing chunk that is sent twice gives "lengthlength"
    return word in _EARLY or (word not in _NATURAL and not ends_a_sentence(text))


def ends_a_sentence(text: str) -> bool:
    return bool(_SENTENCE_END(text[-200:]))
