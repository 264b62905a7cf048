"""What is made up: unverified concepts and references, and detail that follows a disclaimer."""

from holdwater._guard.concepts.entries import Concept
from holdwater._guard.concepts.index import KnownConcepts
from holdwater._guard.detection import HallucinationDetection, detect_hallucination
from holdwater._guard.questions import Classification, classify_question
from holdwater._guard.scanner import Scan, scan_question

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
