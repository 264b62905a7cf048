"""All that calls a model."""

from holdwater.answering.loop import Answer, Attempt, agenerate, generate
from holdwater.answering.models import CutOffError

__all__ = ["Answer", "Attempt", "CutOffError", "agenerate", "generate"]
