"""What callers get: frozen models that survive a round trip through JSON."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, PlainSerializer, WithJsonSchema

from holdwater import views
from holdwater.settings import Severity
from holdwater.text.span import Span

Verdict = Literal["supported", "contradicted", "unsupported", "unchecked"]

_OFFSETS = {
    "type": "object",
    "properties": {"start": {"type": "integer"}, "end": {"type": "integer"}},
    "required": ["start", "end"],
}
JsonSpan = Annotated[Span, PlainSerializer(Span._asdict), WithJsonSchema(_OFFSETS)]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Evidence(Frozen):
    """A passage of a source. In a document given as a mapping, `span` indexes its JSON text."""

    document: int | None
    """The number that `[n]` cites it by, from 1. `None` for a document that is not citable."""
    document_id: str | None
    index: int
    """The document's position in the context, from 0."""
    span: JsonSpan
    text: str


class Finding(Frozen):
    """One thing that is wrong or doubtful. An empty `span` means the response as a whole."""

    code: str
    message: str
    severity: Severity = "error"
    span: JsonSpan = Span(0, 0)
    evidence: list[Evidence] = Field(default_factory=list)
    path: str | None = None
    related: JsonSpan | None = None
    expected: JsonValue = None


class SentenceResult(Frozen):
    """The verdict on one sentence. One that states nothing, such as a greeting, is `unchecked`."""

    span: JsonSpan
    text: str
    verdict: Verdict = "unchecked"
    risk: float | None = None
    """From 0 to 1; `None` when the sentence was not checked."""
    cited: list[int] = Field(default_factory=list)
    evidence: list[Evidence] = Field(default_factory=list)


class ValidationResult(Frozen):
    """The outcome of a chain. It is true when it passed."""

    passed: bool
    findings: list[Finding] = Field(default_factory=list)
    reasons: list[str] = Field(default_factory=list)
    confidence_score: float | None = None
    sentences: list[SentenceResult] = Field(default_factory=list)
    step_validation: None = None
    consistency: None = None
    schema_version: Literal[1] = 1
    scorer_version: str | None = None

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return views.as_text(self)
