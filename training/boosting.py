"""Fitting trees and linear models, and writing them as plain data."""

import zlib
from collections.abc import Sequence
from typing import Any

import lightgbm
import numpy as np
from sklearn.linear_model import LogisticRegression

SEED = 7
BOOSTING = {
    "objective": "binary",
    "learning_rate": 0.1,
    "num_leaves": 16,
    "min_data_in_leaf": 40,
    "feature_fraction": 0.5,
    "lambda_l2": 10,
    "max_bin": 31,
    "seed": SEED,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
CORRECTING = {"num_leaves": 12, "min_data_in_leaf": 15, "lambda_l2": 25, "learning_rate": 0.1}
_LEAST_FOR_TREES = 300


def fold_of(group: str, folds: int, salt: str) -> int:
    return zlib.crc32(f"{salt}{group}".encode()) // 7 % folds


def boosted(
    rows: np.ndarray, labels: Sequence[bool], weights: Sequence[float], directions: Sequence[int], trees: int
) -> lightgbm.Booster:
    data = lightgbm.Dataset(rows, np.asarray(labels), weight=np.asarray(weights))
    return lightgbm.train(BOOSTING | {"monotone_constraints": list(directions)}, data, trees)


def linear_plus_trees(
    rows: np.ndarray,
    labels: Sequence[bool],
    weights: Sequence[float],
    trees: int,
) -> dict[str, Any]:
    """The data of a `LinearPlusTrees`."""
    # One imagined case of each label keeps a rare kind from having only one.
    rows, labels, weights = np.vstack([rows, [rows.mean(0)] * 2]), [*labels, True, False], [*weights, 1, 1]
    line = LogisticRegression(C=0.3, solver="newton-cholesky").fit(rows, labels, weights)
    fitted = {"weights": [round(float(w), 3) for w in (*line.coef_[0], *line.intercept_)], "trees": []}
    if trees and len(rows) >= _LEAST_FOR_TREES:
        data = lightgbm.Dataset(rows, labels, weight=weights, init_score=line.decision_function(rows))
        fitted["trees"] = plain_trees(lightgbm.train(BOOSTING | CORRECTING, data, trees))
    return fitted


def plain_trees(booster: lightgbm.Booster) -> list[Any]:
    return [_plain(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]


def _plain(node: dict[str, Any]) -> Any:
    if "leaf_value" in node:
        return round(node["leaf_value"], 4)
    threshold = round(node["threshold"] + 5e-7, 6)
    return [node["split_feature"], threshold, _plain(node["left_child"]), _plain(node["right_child"])]
