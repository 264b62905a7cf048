"""The other offline checkers. Each says whether a row passes; neither knows citation markers."""

import re

from ancora import Chunk, GroundingChecker
from corroborate import check_answer

from training.rows import Row

_MARKER = re.compile(r" ?\[\d+\]")
_ANCORA = GroundingChecker()


def ancora(row: Row) -> bool:
    chunks = [
        Chunk(id=str(n), doc_id=str(n), text=text, start=0, end=len(text))
        for n, text in enumerate(row["context"])
    ]
    return all(claim.supported for claim in _ANCORA.check_answer(_MARKER.sub("", row["response"]), chunks))


def corroborate(row: Row) -> bool:
    return check_answer(row["question"] or "", row["context"], _MARKER.sub("", row["response"])).ok()


PEERS = {"ancora-rag": ancora, "corroborate": corroborate}
