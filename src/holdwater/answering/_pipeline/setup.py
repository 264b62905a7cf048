"""What a pipeline was built with, and what it says of itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from holdwater._chain import ValidatorChain
from holdwater._guard.concepts.index import KnownConcepts
from holdwater._guard.detection import ConceptCheck
from holdwater._guard.disclaimers import check_disclaimers
from holdwater._guard.references import check_references
from holdwater._lang import Language
from holdwater._settings import Settings
from holdwater._text.response import Analysis
from holdwater.answering._models import AnyModel

Retriever: TypeAlias = Callable[[str], object]


@dataclass(frozen=True)
class Setup:
    llm: AnyModel
    retriever: Retriever | None
    concepts: KnownConcepts
    chain: ValidatorChain
    deepens: bool

    @property
    def settings(self) -> Settings:
        return self.chain.settings

    @property
    def guarded_chain(self) -> ValidatorChain:
        return self.chain.extend(check_references, check_disclaimers, ConceptCheck(self.concepts))

    def description(self, question: Analysis, language: Language, *, use_rag: bool) -> str:
        """The answer to a question about its own conduct. It claims only the checks that are switched on."""
        settings = self.settings

        def blocks(code: str) -> bool:
            return settings.severity.get(code, "error") == "error"

        searches = self.retriever is not None and use_rag
        is_careful = blocks("disclaimed_detail") and blocks("unverified_concept")
        asks_if_it_goes_on = any(
            sentence.language.pattern("elaborating").search(sentence.folded(0, len(sentence.keys)))
            for sentence in question.sentences
        )
        parts = {
            "self_no": asks_if_it_goes_on and is_careful,
            "self_admits": is_careful,
            "self_searches": searches,
            "self_has_no_documents": not searches,
            "self_concepts": blocks("unverified_concept"),
            "self_removes": searches and blocks("unsupported") and blocks("contradicts_source"),
            "self_consistency": settings.enable_consistency_checks and blocks("contradiction"),
            "self_limits": True,
        }
        count = language.number(len(self.concepts))
        return " ".join(language.message(name, count=count) for name, applies in parts.items() if applies)
