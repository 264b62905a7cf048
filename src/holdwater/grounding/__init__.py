"""Answers in two blocks: text for the user, and JSON that is checked against the caller's facts."""

from holdwater.grounding._blocks import Blocks, parse_blocks
from holdwater.grounding._link import GroundingSpec, validate_grounding
from holdwater.grounding._rules import Tag
from holdwater.grounding._strict_json import BlockError

__all__ = ["BlockError", "Blocks", "GroundingSpec", "Tag", "parse_blocks", "validate_grounding"]
