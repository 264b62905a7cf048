"""A second opinion from a small natural-language-inference model. Needs the `nli` extra."""

from collections.abc import Iterable
from os import PathLike, fspath

from holdwater._errors import InputError, checked_count
from holdwater._lang import detect
from holdwater.nli._model import Model

__all__ = ["NliJudge"]

_ENGLISH = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
_MULTILINGUAL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"


class NliJudge:
    """A judge for `validate` and `default_chain`. Threads may share one, and it can be pickled.

    `model` is a name on the Hugging Face hub or a folder. It is loaded at once and reads every pair.
    By default, one model reads English pairs and another the rest, each loaded when first needed.
    """

    def __init__(
        self, model: str | PathLike[str] | None = None, *, device: str = "cpu", batch_size: int = 8
    ) -> None:
        if not isinstance(model, str | PathLike | None):
            raise InputError(f"model must be a name or a folder, not {type(model).__name__}")
        checked_count(batch_size, "batch_size")
        names = (_ENGLISH, _MULTILINGUAL) if model is None else (fspath(model),)
        self._models = [Model(name, device, batch_size) for name in names]
        if model is not None:
            self._models[0].load()

    def __call__(self, pairs: Iterable[tuple[str, str]]) -> list[tuple[float, float]]:
        """The chances of entailment and of contradiction for each `(premise, claim)`."""
        pairs = [_checked(pair) for pair in pairs]
        readers = [
            self._models[0 if all(detect(text.split()) == "en" for text in pair) else -1] for pair in pairs
        ]
        scores = {
            model: iter(
                model.scores([pair for pair, reader in zip(pairs, readers, strict=True) if reader is model])
            )
            for model in dict.fromkeys(readers)
        }
        return [next(scores[reader]) for reader in readers]

    def __repr__(self) -> str:
        return f"<NliJudge of {' and '.join(model.name for model in self._models)}>"


def _checked(pair: object) -> tuple[str, str]:
    match pair:
        case (str(premise), str(claim)):
            return premise, claim
    raise InputError("each pair must be two strings: a premise and a claim")
