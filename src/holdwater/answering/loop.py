"""Ask, check, and ask again with what was wrong."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from holdwater.answering.feedback import feedback
from holdwater.answering.models import (
    AnyModel,
    Dialogue,
    Message,
    Model,
    Reply,
    adrive,
    ask,
    checked_callable,
    checked_messages,
    drive,
    text_of,
)
from holdwater.chain import Framing, Link, ValidatorChain, framings, visible_span
from holdwater.defaults import default_chain
from holdwater.errors import InputError
from holdwater.grounding.blocks import has_grounding_marker, visible_block
from holdwater.grounding.link import Bound, GroundingSpec
from holdwater.grounding.prompt import prompt_for
from holdwater.lang import Language, load
from holdwater.results import Finding, Frozen, ValidationResult
from holdwater.settings import Settings
from holdwater.text.context import Context
from holdwater.text.documents import checked_text
from holdwater.text.markdown import without_thoughts
from holdwater.text.prose import language_of
from holdwater.text.response import Response
from holdwater.text.span import Span


class Attempt(Frozen):
    output: str
    """All that the model wrote. It may be wrong: log it, but do not show it."""
    result: ValidationResult


class Answer(Frozen):
    response: str
    """Text that passed, without think blocks and grounding; or the fallback."""
    used_fallback: bool
    attempts: list[Attempt]


Fallback: TypeAlias = str | Callable[[list[Attempt]], str]


def generate(
    llm: Model,
    messages: Sequence[Mapping[str, Any]],
    *,
    context: object,
    chain: "Link | GroundingSpec | None" = None,
    retries: int = 2,
    fallback: Fallback | None = None,
    question: str | None = None,
) -> Answer:
    """Call the model until its reply passes, `retries + 1` times at most.

    The first call gets `messages` as they are, so they must hold the sources. With a `GroundingSpec`
    as `chain`, `context` is its facts. `question` defaults to the last user message.
    """
    return drive(_Loop(messages, context, chain, retries, fallback, question).run(llm))


async def agenerate(
    llm: AnyModel,
    messages: Sequence[Mapping[str, Any]],
    *,
    context: object,
    chain: "Link | GroundingSpec | None" = None,
    retries: int = 2,
    fallback: Fallback | None = None,
    question: str | None = None,
) -> Answer:
    """`generate`, for a model that is async or not."""
    return await adrive(_Loop(messages, context, chain, retries, fallback, question).run(llm))


class _VisibleOnly(Framing):
    """Keeps a grounding block out of the answer, even if the chain has no spec to check it with."""

    def visible(self, output: str, settings: Settings) -> Span:
        return visible_block(output, settings)

    def __call__(self, response: Response, context: Context) -> None:
        return None


class _Loop:
    """Every argument is checked on creation, before a model call is paid for."""

    def __init__(
        self,
        messages: object,
        context: object,
        chain: "Link | GroundingSpec | None",
        retries: int,
        fallback: Fallback | None,
        question: str | None,
    ) -> None:
        if type(retries) is not int or retries < 0:
            raise InputError(f"retries must be a whole number from 0, not {retries!r}")
        if not (fallback is None or isinstance(fallback, str) or callable(fallback)):
            raise InputError(f"fallback must be a string or a function, not {type(fallback).__name__}")
        if isinstance(chain, GroundingSpec):
            chain, context = chain.bind(context), None
        chain = default_chain() if chain is None else chain
        self.chain = chain if isinstance(chain, ValidatorChain) else ValidatorChain([chain])
        self.bound = next((link for link in framings(self.chain) if isinstance(link, Bound)), None)
        self.messages, self.retries, self.fallback = checked_messages(messages), retries, fallback
        settings = self.chain.settings
        self.context = Context.of(context, settings)
        if question is None:
            asked = (text_of(message) for message in reversed(self.messages) if message["role"] == "user")
            question = next(asked, "")[-settings.max_response_chars :]
        self.question = checked_text(question, "question", settings.max_response_chars, "max_response_chars")
        self.language = (
            _language_asked_in(question) if settings.language == "auto" else load(settings.language)
        )

    def run(self, llm: AnyModel) -> Dialogue[Answer]:
        checked_callable(llm, "llm")
        attempts: list[Attempt] = []
        while len(attempts) <= self.retries:
            if attempts:
                self.messages += self._correction(attempts[-1])
            reply = yield from ask(llm, self.messages)
            result, response = self._checked(reply)
            attempts.append(Attempt(output=reply.text.encode(errors="replace").decode(), result=result))
            if result.passed:
                return Answer(response=response, used_fallback=False, attempts=attempts)
        return Answer(response=self._fallback(attempts), used_fallback=True, attempts=attempts)

    def _checked(self, reply: Reply) -> tuple[ValidationResult, str]:
        if reply.is_cut_off:
            return self._incomplete("cut_off"), ""
        chain = self.chain
        if not self.bound and has_grounding_marker(reply.text):
            chain = chain.extend(_VisibleOnly())
        try:
            result = chain.run(reply.text, self.context, question=self.question or None)
        except InputError as error:  # the other arguments are known to be good
            return self._incomplete("unreadable_reply", cause=error), ""
        response = without_thoughts(visible_span(chain, reply.text).of(reply.text))
        is_empty = not reply.text.strip() or (result.passed and not response)
        return self._incomplete("no_content") if is_empty else result, response

    def _incomplete(self, message: str, **values: object) -> ValidationResult:
        finding = Finding(code="incomplete", message=self.language.message(message, **values))
        return ValidationResult(
            passed=False, findings=[finding], reasons=[finding.code], confidence_score=0.0
        )

    def _correction(self, attempt: Attempt) -> list[Message]:
        text = feedback(attempt.result, self.language)
        told = (text_of(message) for message in self.messages if message["role"] != "assistant")
        if self.bound and not any("[GROUNDING]\n" in said for said in told):
            text += f"\n\n{prompt_for(self.bound.spec, self.bound.facts)}"
        # Some servers refuse an empty turn.
        shown = without_thoughts(attempt.output[: self.chain.settings.max_response_chars]) or "…"
        return [{"role": "assistant", "content": shown}, {"role": "user", "content": text}]

    def _fallback(self, attempts: list[Attempt]) -> str:
        own = self.bound.spec.fallback if self.bound and self.fallback is None else self.fallback
        text = (
            own(attempts)
            if callable(own)
            else own.get(self.language.code)
            if isinstance(own, Mapping)
            else own
        )
        if not isinstance(text, str | None):
            raise InputError(f"fallback must return a string, not {type(text).__name__}")
        return self.language.message("fallback") if text is None else text


def _language_asked_in(question: str) -> Language:
    """Sources are often pasted ahead of the question, so its last line is heard first."""
    return language_of(question.strip().rpartition("\n")[2], language_of(question).code)
