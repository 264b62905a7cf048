"""All that calls a model."""

from holdwater.answering.loop import Answer, Attempt, agenerate, generate
from holdwater.answering.models import CutOffError
from holdwater.answering.pipeline import AnswerPipeline, PipelineAnswer
from holdwater.answering.streaming import AsyncStream, Event, Stream, astream, stream

__all__ = [
    "Answer",
    "AnswerPipeline",
    "AsyncStream",
    "Attempt",
    "CutOffError",
    "Event",
    "PipelineAnswer",
    "Stream",
    "agenerate",
    "astream",
    "generate",
    "stream",
]
