"""All that calls a model."""

from holdwater.answering.loop import Answer, Attempt, agenerate, generate
from holdwater.answering.models import CutOffError
from holdwater.answering.pipeline import AnswerPipeline, PipelineAnswer

__all__ = ["Answer", "AnswerPipeline", "Attempt", "CutOffError", "PipelineAnswer", "agenerate", "generate"]
