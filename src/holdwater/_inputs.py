"""What a link is given. Callers see these narrow views, so the analysis behind them is free to change."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar, overload

from holdwater._lazy import lazy
from holdwater._settings import Settings, checked_settings
from holdwater._sources import Document, Index
from holdwater._text.citations import Citation
from holdwater._text.response import Analysis
from holdwater._text.span import Span

S = TypeVar("S")
R = TypeVar("R")


@dataclass(frozen=True)
class Sentence:
    """A sentence, list item or table row of the response, as written."""

    text: str
    span: Span
    citations: tuple[Citation, ...]


class Response:
    """A response as a link gets it. Build one yourself to test a link on its own."""

    def __init__(self, text: str, *, question: str | None = None, settings: Settings | None = None) -> None:
        self._analysis = Analysis(text, question=question, settings=settings)

    @classmethod
    def _of(cls, analysis: Analysis) -> "Response":
        response = object.__new__(cls)
        response._analysis = analysis
        return response

    @property
    def text(self) -> str:
        """In a chain with a grounding spec, only the visible block."""
        return self._analysis.text

    @property
    def question(self) -> str | None:
        return self._analysis.question

    @property
    def settings(self) -> Settings:
        return self._analysis.settings

    @property
    def citations(self) -> tuple[Citation, ...]:
        return self._analysis.citations

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        """Those outside think blocks and fenced code."""
        return self._sentences

    @lazy
    def _sentences(self) -> tuple[Sentence, ...]:
        return tuple(Sentence(s.text, s.span, s.citations) for s in self._analysis.sentences)

    def __repr__(self) -> str:
        return f"<Response of {len(self._analysis.sentences)} sentences>"


class Context:
    """Documents, analysed and indexed once. Build one to check many responses against the same sources.

    `documents` is a list of documents, one document, or `None` for "do not check against sources".
    """

    def __init__(self, documents: object, *, settings: Settings | None = None) -> None:
        self._index: Index = index_of(documents, checked_settings(settings))

    @property
    def documents(self) -> tuple[Document, ...]:
        """Each with its content as a string. A record has become JSON text."""
        return self._index.documents

    @property
    def given(self) -> bool:
        """False when the caller passed `None`."""
        return self._index.given

    def __repr__(self) -> str:
        return f"<Context of {len(self.documents)} documents>" if self.given else "Context(None)"


def index_of(context: object, settings: Settings) -> Index:
    """What a `context` argument stands for."""
    if isinstance(context, Context):
        return context._index
    return context if isinstance(context, Index) else Index(context, settings=settings)


@overload
def built_in(check: Callable[[Analysis, Index], R]) -> Callable[[Response, Context], R]: ...
@overload
def built_in(check: Callable[[S, Analysis, Index], R]) -> Callable[[S, Response, Context], R]: ...
def built_in(check: Callable[..., R]) -> Callable[..., R]:
    """Makes a link of one of our own checks, a function or a method, which reads the whole analysis."""

    @wraps(check)
    def link(*arguments: Any) -> R:
        *owner, response, context = arguments
        return check(*owner, response._analysis, context._index)

    return link
