"""Check an LLM's response against its sources, on a CPU, in milliseconds, with no LLM call."""

from holdwater._batch import RowResult, Summary, findings_table, summarize, validate_many
from holdwater._chain import ValidatorChain
from holdwater._consistency import (
    ConsistencyChecker,
    check_kb_consistency,
    check_pairwise_consistency,
    extract_claims,
)
from holdwater._defaults import default_chain, validate
from holdwater._errors import InputError
from holdwater._metrics import ValidationMetrics
from holdwater._results import Claim, Evidence, Finding, SentenceResult, ValidationResult
from holdwater._settings import Settings
from holdwater._steps import (
    Step,
    StepDetector,
    StepValidationResult,
    StepValidator,
    detect_steps,
    is_multi_step,
    validate_all_steps,
    validate_step,
)
from holdwater._text.documents import Document
from holdwater._text.inputs import Context, Response
from holdwater._text.span import Span

__all__ = [
    "Claim",
    "ConsistencyChecker",
    "Context",
    "Document",
    "Evidence",
    "Finding",
    "InputError",
    "Response",
    "RowResult",
    "SentenceResult",
    "Settings",
    "Span",
    "Step",
    "StepDetector",
    "StepValidationResult",
    "StepValidator",
    "Summary",
    "ValidationMetrics",
    "ValidationResult",
    "ValidatorChain",
    "check_kb_consistency",
    "check_pairwise_consistency",
    "default_chain",
    "detect_steps",
    "extract_claims",
    "findings_table",
    "is_multi_step",
    "summarize",
    "validate",
    "validate_all_steps",
    "validate_many",
    "validate_step",
]
