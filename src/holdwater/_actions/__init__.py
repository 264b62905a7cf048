"""Whether the tool calls of a conversation bear out what the reply says was done."""

from holdwater._actions.check import check_actions

__all__ = ["check_actions"]
