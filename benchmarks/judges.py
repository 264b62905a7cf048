"""The models that the default judge was chosen from, on the same sentences in doubt."""

import random
import time
from collections.abc import Iterator
from pathlib import Path

from sklearn.metrics import roc_auc_score

from benchmarks.tables import table
from holdwater.nli import NliJudge
from training.examples import example
from training.rows import read

MODELS = (
    "cross-encoder/nli-deberta-v3-xsmall",
    "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
)
EACH = 120


def figures(folder: Path) -> Iterator[tuple[str, str]]:
    sentences: dict[bool, list[tuple[str, str]]] = {False: [], True: []}
    for found in (example(row) for row in read(folder, "chat") if row["lang"] == "en"):
        wrong = {clause.sentence for clause in found.clauses if found.is_wrong(clause.span)}
        sentences[found.row["label"]] += (
            p for start, p in found.pairs.items() if start in wrong or not found.twin
        )
    pairs = [pair for own in sentences.values() for pair in random.Random(7).sample(own, EACH)]
    lines = []
    for name in MODELS:
        judge = NliJudge(name)
        start = time.perf_counter()
        doubts = [-entailment for entailment, _ in judge(pairs)]
        each = 1000 * (time.perf_counter() - start) / len(pairs)
        lines.append([name, f"{roc_auc_score([0] * EACH + [1] * EACH, doubts):.3f}", f"{each:.0f}"])
    yield "judges", table(["model", "area under the ROC curve", "ms a sentence"], lines)
