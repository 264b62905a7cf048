"""Why a model stopped, in the words of the servers."""

# Servers have too many words for a natural end to list those instead.
_EARLY = frozenset(
    {
        *("length", "max_tokens", "model_length", "model_context_window_exceeded", "incomplete"),
        *("content_filter", "safety", "recitation"),
        *("error", "abort", "insufficient_system_resource"),
        *("tool_calls", "tool_use", "function_call"),
    }
)


def is_early(reason: object) -> bool:
    """Whether the text up to this ending is less than a whole answer."""
    return isinstance(reason, str) and reason.lower() in _EARLY
