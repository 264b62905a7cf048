"""Refit the scorer that ships in the wheel.

python -m training.fit EVAL_FOLDER
"""

import argparse
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from holdwater.evidence.lexicon import DATA
from holdwater.evidence.scorer import CERTAIN, FEATURES, response_features
from training import learning
from training.examples import Example, examples
from training.rows import all_rows

GOOD_ANSWERS_FAILED = {"lenient": 0.02, "balanced": 0.11}
"""The mean over the two chat sets. The project's own answers hold more arithmetic, and fail more often."""
STRICT_FALSE_ALARMS = 0.19
CHAT_SETS = ("chat", "answers")


def held_out_risks(data: Sequence[Example], folds: int, salt: str) -> list[np.ndarray]:
    """The risks of each example's clauses, from a model that has not seen its source."""
    risks = [np.empty(0)] * len(data)
    for fold in range(folds):
        is_held = [learning.fold_of(example.row["group"], folds, salt) == fold for example in data]
        model = learning.fit([example for example, held in zip(data, is_held, strict=True) if not held])
        positions = np.flatnonzero(is_held)
        for position, found in zip(positions, model.risks([data[n] for n in positions]), strict=True):
            risks[position] = found
    return risks


def choose_thresholds(data: Sequence[Example], risks: Sequence[np.ndarray]) -> dict[str, float]:
    top = np.array(
        [1.0 if example.errors else found.max(initial=0) for example, found in zip(data, risks, strict=True)]
    )
    labels = np.array([example.row["label"] for example in data])
    sets = np.array([example.row["set"] for example in data])
    candidates = np.arange(0.05, CERTAIN - 0.005, 0.005)
    good = [top[(sets == name) & ~labels] for name in CHAT_SETS]
    thresholds = {
        level: next(
            (t for t in candidates if np.mean([(g >= t).mean() for g in good]) <= share), candidates[-1]
        )
        for level, share in GOOD_ANSWERS_FAILED.items()
    }
    faulty, clean = top[(sets == "ragtruth") & labels], top[(sets == "ragtruth") & ~labels]
    f1 = np.array(
        [
            2 * (faulty >= t).sum() / (len(faulty) + (faulty >= t).sum() + (clean >= t).sum())
            for t in candidates
        ]
    )
    smoothed = np.convolve(np.pad(f1, 4, mode="edge"), np.ones(9) / 9, mode="valid")
    allowed = np.array([(clean >= t).mean() <= STRICT_FALSE_ALARMS for t in candidates])
    thresholds["strict"] = min(candidates[np.argmax(smoothed * allowed)], thresholds["balanced"])
    return {level: round(float(threshold), 3) for level, threshold in thresholds.items()}


def calibrate(data: Sequence[Example], risks: Sequence[np.ndarray]) -> list[float]:
    """The weights that turn a response's risks into the chance that it has no error."""
    rows, clean, weights = [], [], []
    for example, found in zip(data, risks, strict=True):
        all_risks = [*np.minimum(found, CERTAIN), *[CERTAIN] * len(example.settled)]
        if all_risks and example.row["set"] in ("ragtruth", *CHAT_SETS):
            rows.append(response_features(all_risks))
            clean.append(not example.row["label"])
            # Two of three chat rows are faulty by construction; they count as one in three.
            weights.append(1 if example.row["set"] == "ragtruth" else 0.1 if example.row["label"] else 0.4)
    model = LogisticRegression(C=100, fit_intercept=False).fit(rows, clean, weights)
    return [round(float(weight), 4) for weight in model.coef_[0]]


def fit_scorer(data: Sequence[Example], inner_folds: int = 4) -> dict[str, Any]:
    """The scorer as plain data. Its thresholds and calibration come from cross-validation within `data`."""
    risks = held_out_risks(data, inner_folds, "thresholds")
    model = learning.fit(data)
    scorer = {
        "features": list(FEATURES),
        "thresholds": choose_thresholds(data, risks),
        "calibration": calibrate(data, risks),
        **model.weights,
        "trees": model.trees(),
    }
    return {"version": hashlib.sha256(json.dumps(scorer).encode()).hexdigest()[:8], **scorer}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="the folder of labelled sets")
    scorer = fit_scorer(examples(all_rows(parser.parse_args().folder)))
    lines = (
        f"{json.dumps(key)}:{json.dumps(value, ensure_ascii=False, separators=(',', ':'))}"
        for key, value in scorer.items()
    )
    (DATA / "scorer.json").write_text("{" + ",\n".join(lines) + "}\n", encoding="utf-8")
    print(f"scorer {scorer['version']}: thresholds {scorer['thresholds']}")


if __name__ == "__main__":
    main()
