"""Check an LLM's response against its sources, on a CPU, in milliseconds, with no LLM call."""

from holdwater.chain import ValidatorChain
from holdwater.defaults import default_chain, validate
from holdwater.errors import InputError
from holdwater.results import Evidence, Finding, SentenceResult, ValidationResult
from holdwater.settings import Settings
from holdwater.text.context import Context
from holdwater.text.documents import Document
from holdwater.text.response import Response
from holdwater.text.span import Span

__all__ = [
    "Context",
    "Document",
    "Evidence",
    "Finding",
    "InputError",
    "Response",
    "SentenceResult",
    "Settings",
    "Span",
    "ValidationResult",
    "ValidatorChain",
    "default_chain",
    "validate",
]
