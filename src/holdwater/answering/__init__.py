"""All that calls a model."""

from holdwater.answering._loop import Answer, Attempt, agenerate, generate
from holdwater.answering._models import CutOffError
from holdwater.answering._pipeline import AnswerPipeline, PipelineAnswer
from holdwater.answering._streaming import AsyncStream, Event, Stream, astream, stream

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
