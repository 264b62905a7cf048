"""A `retriever` on a Chroma collection. Needs the `chroma` extra."""

import inspect
import math
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import mul
from typing import Any

from holdwater._errors import InputError, checked_count
from holdwater._sources import Document

__all__ = ["ChromaRetriever"]


class ChromaRetriever:
    """The `top_k` nearest documents whose cosine similarity to the question is at least `min_similarity`.

    `embed` turns a list of texts into vectors, as the documents were; by default it is the collection's
    own function. The last `cache_size` questions keep their embeddings.
    """

    def __init__(
        self,
        collection: Any,
        *,
        embed: Callable[[list[str]], Any] | None = None,
        top_k: int = 4,
        min_similarity: float = 0.2,
        cache_size: int = 1024,
    ) -> None:
        if not hasattr(collection, "query"):
            raise InputError(f"collection must be a Chroma collection, not {type(collection).__name__}")
        if inspect.iscoroutinefunction(collection.query):
            raise InputError("collection must not be async; aanswer runs the retriever in a thread")
        checked_count(top_k, "top_k")
        if not -1 <= min_similarity <= 1:
            raise InputError(f"min_similarity must be a number from -1 to 1, not {min_similarity!r}")
        self._collection, self._top_k, self._min_similarity = collection, top_k, min_similarity
        self._embed = embed or _own_function(collection)
        self._vector = lru_cache(cache_size)(self._embedded)

    def __call__(self, question: str) -> list[Document]:
        vector = self._vector(unicodedata.normalize("NFC", " ".join(question.split())))
        found = self._collection.query(
            [list(vector)], n_results=self._top_k, include=["documents", "embeddings"]
        )
        # Chroma's distance depends on the collection's metric and on the vectors' length.
        rows = zip(found["ids"][0], found["documents"][0], found["embeddings"][0], strict=True)
        return [
            Document(text, name)
            for name, text, other in rows
            if text and _cosine(vector, other) >= self._min_similarity
        ]

    def _embedded(self, question: str) -> tuple[float, ...]:
        return tuple(map(float, self._embed([question])[0]))


def _own_function(collection: Any) -> Callable[[list[str]], Any]:
    """Chroma's order: the function that the collection was opened with, then the one that it has stored."""
    function = getattr(collection, "_embedding_function", None)
    # A collection that is opened without one is given the default, whatever embedded its documents.
    if function is None or type(function).__name__ == "DefaultEmbeddingFunction":
        function = collection.configuration.get("embedding_function")
    if function is None:
        raise InputError("the collection does not say how its documents were embedded; pass embed=")
    embed: Callable[[list[str]], Any] = getattr(function, "embed_query", function)
    return embed


def _cosine(one: Sequence[float], other: Sequence[float]) -> float:
    return float(sum(map(mul, one, other)) / (math.hypot(*one) * math.hypot(*other) or 1))
