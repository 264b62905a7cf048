"""What is made up: unverified concepts and references, and detail that follows a disclaimer."""

from holdwater.guard._concepts.entries import Concept
from holdwater.guard._concepts.index import KnownConcepts
from holdwater.guard._detection import HallucinationDetection, detect_hallucination
from holdwater.guard._questions import Classification, classify_question
from holdwater.guard._scanner import Scan, scan_question

__all__ = [
    "Classification",
    "Concept",
    "HallucinationDetection",
    "KnownConcepts",
    "Scan",
    "classify_question",
    "detect_hallucination",
    "scan_question",
]
