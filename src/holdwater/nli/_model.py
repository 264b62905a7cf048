"""One sequence classifier, run through transformers."""

import re
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from multiprocessing import parent_process
from threading import Lock
from typing import Any, NamedTuple

from holdwater._errors import InputError
from holdwater._extras import needs

with needs("nli"):
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

_MOST_TOKENS = 512
_FEWEST_WORDS = 16
"""A shorter window would not hold a sentence."""
_WORD = re.compile(r"\s*\S{1,16}")  # some scripts have no spaces
_LIKELY = 0.5


class _Loaded(NamedTuple):
    tokenizer: Any
    network: Any
    entailment: int
    contradiction: int | None


class Model:
    def __init__(self, name: str, device: str, batch_size: int) -> None:
        self.name, self._device, self._batch_size = name, device, batch_size
        self._loaded: _Loaded | None = None
        self._lock = Lock()  # a fast tokenizer must not be used by two threads at once

    def __reduce__(self) -> tuple[Any, ...]:
        return _in_this_process, (self.name, self._device, self._batch_size)

    def load(self) -> _Loaded:
        with self._lock:
            self._loaded = self._loaded or _load(self.name, self._device)
            return self._loaded

    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, float]]:
        """A long pair has the scores of the window that backs the claim, or else of the most contrary."""
        loaded = self.load()
        with self._lock:
            windows = [list(_windows(loaded.tokenizer, *pair)) for pair in pairs]
        read = iter(self._read(loaded, [window for own in windows for window in own]))
        return [max((next(read) for _ in own), key=_weight) for own in windows]

    def _read(self, loaded: _Loaded, pairs: list[tuple[str, str]]) -> list[tuple[float, float]]:
        """Pairs of like length are read together, as padding costs as much as words."""
        order = sorted(range(len(pairs)), key=lambda n: sum(map(len, pairs[n])))
        found = {}
        for start in range(0, len(order), self._batch_size):
            batch = order[start : start + self._batch_size]
            for n, chances in zip(batch, self._chances(loaded, [pairs[n] for n in batch]), strict=True):
                contradiction = 0.0 if loaded.contradiction is None else chances[loaded.contradiction]
                found[n] = chances[loaded.entailment], contradiction
        return [found[n] for n in range(len(pairs))]

    def _chances(self, loaded: _Loaded, pairs: list[tuple[str, str]]) -> list[list[float]]:
        with self._lock, torch.inference_mode():
            tokens = loaded.tokenizer(
                [premise for premise, _ in pairs],
                [claim for _, claim in pairs],
                padding=True,
                return_tensors="pt",
            )
            logits = loaded.network(**tokens.to(self._device)).logits
            chances: list[list[float]] = logits.float().softmax(-1).tolist()
            return chances


def _windows(tokenizer: Any, premise: str, claim: str) -> Iterator[tuple[str, str]]:
    """The pair, if it fits. Or else the whole claim with each stretch of the premise; these overlap."""
    most = min(tokenizer.model_max_length, _MOST_TOKENS)

    def length(text: str) -> int:
        return len(tokenizer([text], [claim], verbose=False)["input_ids"][0])

    if length(premise) <= most:
        yield premise, claim
        return
    words = _WORD.findall(premise) or [""]
    while True:
        size = bisect(range(1, min(len(words), most) + 1), most, key=lambda n: length("".join(words[:n])))
        if size < min(len(words), _FEWEST_WORDS):
            raise InputError(
                f"a claim is too long for the judge, which reads {most} tokens at once: {claim[:60]!r}..."
            )
        yield "".join(words[:size]).lstrip(), claim
        if size == len(words):
            return
        del words[: size * 3 // 4]


def _weight(scores: tuple[float, float]) -> tuple[float, float, float]:
    entailment, contradiction = scores
    return entailment if entailment >= _LIKELY else 0, contradiction, entailment


@lru_cache(maxsize=4)
def _in_this_process(name: str, device: str, batch_size: int) -> Model:
    """A worker gets the chain anew with each batch of rows, and must not load the weights anew."""
    if parent_process() is not None:  # the workers fill the cores, and a forked one hangs on torch's threads
        torch.set_num_threads(1)
    return Model(name, device, batch_size)


def _load(name: str, device: str) -> _Loaded:
    try:
        network = AutoModelForSequenceClassification.from_pretrained(name, dtype=_number_type(device))
        tokenizer = AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load the model {name!r}: {error}") from error
    try:
        network.to(device)
    except (AssertionError, RuntimeError) as error:  # torch asserts that it was built for the device
        raise InputError(f"cannot use the device {device!r}: {error}") from error
    return _Loaded(tokenizer, network.eval(), *_label_positions(name, network.config.id2label))


def _number_type(device: str) -> "torch.dtype":
    """A CPU that has bfloat16 runs it twice as fast; any other runs it slower."""
    features: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)() if device == "cpu" else {}
    return torch.bfloat16 if features.get("avx512_bf16") or features.get("amx_bf16") else torch.float32


def _label_positions(name: str, labels: Mapping[int, str]) -> tuple[int, int | None]:
    """Models order their labels differently, and some have none for contradiction."""

    def position(*openings: str) -> int | None:
        return next((n for n, label in labels.items() if label.lower().startswith(openings)), None)

    entailment = position("entail", "support")
    if entailment is None or len(labels) < 2:
        raise InputError(
            f"the model {name!r} has no label for entailment: its config names {', '.join(labels.values())}"
        )
    return entailment, position("contradict", "refute")
