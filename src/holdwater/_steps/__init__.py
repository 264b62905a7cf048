"""Which step is wrong, and why: step detection, step scores and arithmetic."""

from holdwater._steps.arithmetic import check_arithmetic
from holdwater._steps.detection import Step, StepDetector, detect_steps, is_multi_step
from holdwater._steps.scoring import check_steps
from holdwater._steps.standalone import StepValidationResult, StepValidator, validate_all_steps, validate_step

__all__ = [
    "Step",
    "StepDetector",
    "StepValidationResult",
    "StepValidator",
    "check_arithmetic",
    "check_steps",
    "detect_steps",
    "is_multi_step",
    "validate_all_steps",
    "validate_step",
]
