"""Check an LLM's response against its sources, on a CPU, in milliseconds, with no LLM call."""

from holdwater.chain import ValidatorChain
from holdwater.consistency import (
    ConsistencyChecker,
    check_kb_consistency,
    check_pairwise_consistency,
    extract_claims,
)
from holdwater.defaults import default_chain, validate
from holdwater.errors import InputError
from holdwater.metrics import ValidationMetrics
from holdwater.results import Claim, Evidence, Finding, SentenceResult, ValidationResult
from holdwater.settings import Settings
from holdwater.steps import (
    Step,
    StepDetector,
    StepValidationResult,
    StepValidator,
    detect_steps,
    is_multi_step,
    validate_all_steps,
    validate_step,
)
from holdwater.text.context import Context
from holdwater.text.documents import Document
from holdwater.text.response import Response
from holdwater.text.span import Span

__all__ = [
    "Claim",
    "ConsistencyChecker",
    "Context",
    "Document",
    "Evidence",
    "Finding",
    "InputError",
    "Response",
    "SentenceResult",
    "Settings",
    "Span",
    "Step",
    "StepDetector",
    "StepValidationResult",
    "StepValidator",
    "ValidationMetrics",
    "ValidationResult",
    "ValidatorChain",
    "check_kb_consistency",
    "check_pairwise_consistency",
    "default_chain",
    "detect_steps",
    "extract_claims",
    "is_multi_step",
    "validate",
    "validate_all_steps",
    "validate_step",
]
