"""Does the response agree with itself? Claims, and the contradictions between them."""

from holdwater._consistency.check import ConsistencyCheck, check_consistency
from holdwater._consistency.standalone import (
    ConsistencyChecker,
    check_kb_consistency,
    check_pairwise_consistency,
    extract_claims,
)

__all__ = [
    "ConsistencyCheck",
    "ConsistencyChecker",
    "check_consistency",
    "check_kb_consistency",
    "check_pairwise_consistency",
    "extract_claims",
]
