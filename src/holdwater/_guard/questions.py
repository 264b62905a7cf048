"""What kind of question was asked."""

from typing import Literal

from holdwater._guard.concepts.mentions import mentions_in
from holdwater._lang import CODES, load
from holdwater._results import Frozen
from holdwater._settings import DEFAULTS
from holdwater._text.arguments import checked_text
from holdwater._text.response import Analysis

QuestionType = Literal["factual_academic", "factual_technical", "philosophical_meta", "imaginative_creative"]


class Classification(Frozen):
    type: QuestionType
    confidence: float
    """From 0.5, when nothing pointed anywhere, towards 1. It ranks; it is not a measured probability."""
    patterns: list[str]
    """What matched, each as "kind: words"."""

    def _has(self, kind: str) -> bool:
        return any(pattern.startswith(f"{kind}:") for pattern in self.patterns)


def classify_question(question: str) -> Classification:
    """When in doubt the question is factual, as that path has the most checks."""
    return classified(read_question(question))


def read_question(question: str) -> Analysis:
    return Analysis(checked_text(question, "question", DEFAULTS))


def classified(question: Analysis) -> Classification:
    found = {
        kind: _matches(question, kind)
        for kind in ("creative", "introspective", "philosophical", "technical", "academic")
    }
    found["technical"] += [span.of(question.text) for span in question.layout.code[:3]] + ["```"] * (
        "```" in question.text
    )
    found["named_concept"] = [
        mention.name for sentence in question.sentences for mention in mentions_in(sentence)
    ]
    if found["named_concept"] or found["creative"]:  # "what would you say about X?" is about X
        found["introspective"] = []
    kind, support, against = _decided(found)
    patterns = [f"{name}: {words}" for name, matches in found.items() for words in dict.fromkeys(matches)]
    confidence = 1 - 0.5 * 0.5**support - 0.05 * min(against, 2) * bool(support)
    return Classification(type=kind, confidence=round(min(confidence, 0.95), 2), patterns=patterns)


def _decided(found: dict[str, list[str]]) -> tuple[QuestionType, int, int]:
    """The type, and how many matches speak for it and against it."""
    counts = {kind: len(set(matches)) for kind, matches in found.items()}
    scholarly = counts["academic"] + counts["named_concept"]
    if counts["creative"]:
        return "imaginative_creative", counts["creative"], scholarly
    if counts["introspective"] or counts["philosophical"] > scholarly + counts["technical"]:
        return "philosophical_meta", counts["introspective"] + counts["philosophical"], scholarly
    if counts["technical"] and counts["technical"] >= counts["academic"]:
        return "factual_technical", counts["technical"], counts["academic"]
    return "factual_academic", scholarly, counts["philosophical"]


def _matches(question: Analysis, kind: str) -> list[str]:
    """A short question may be taken for the wrong language, so the patterns of each are tried."""
    texts = [sentence.folded(0, len(sentence.keys)) for sentence in question.sentences[:50]]
    for code in CODES if kind == "creative" else ():
        texts = [load(code).pattern("expert_role").sub("as", text) for text in texts]
    return [
        match[0]
        for code in CODES
        for text in texts
        for match in load(code).pattern(f"{kind}_question").finditer(text)
    ]
