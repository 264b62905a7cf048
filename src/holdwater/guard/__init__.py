"""What is made up: unverified concepts and references, and detail that follows a disclaimer."""

from holdwater.guard.concepts.entries import Concept
from holdwater.guard.concepts.index import KnownConcepts
from holdwater.guard.detection import HallucinationDetection, detect_hallucination
from holdwater.guard.questions import Classification, classify_question
from holdwater.guard.scanner import Scan, scan_question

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
