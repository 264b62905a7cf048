"""Refit the scorer that ships in the wheel.

python -m training.fit EVAL_FOLDER [--judge]
"""

import argparse
import gc
import hashlib
import json
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

from holdwater._support.judging.judge import Judge
from holdwater._support.scoring.scorer import FEATURES, SHIPPED, Assessment
from holdwater._support.scoring.suspects import WORD_FEATURES
from training import judging, learning, scales
from training.boosting import fold_of
from training.examples import Example, examples
from training.opinions import RememberingJudge
from training.rows import all_rows, is_judged

FOLDS = 5
_DATA: list[Example] = []
"""Forked workers read the examples from here, which saves sending them."""


class Fitted(NamedTuple):
    plain: dict[str, Any]
    held_out: dict[int, list[Assessment]]
    """By the position of each example that it was not fitted on."""


def fold(group: str) -> int:
    return fold_of(group, FOLDS, "outer")


def _fitted(without: frozenset[int]) -> Fitted:
    held = [n for n, example in enumerate(_DATA) if fold(example.row["group"]) in without]
    model = learning.fit([example for example in _DATA if fold(example.row["group"]) not in without])
    assessed = model.assess([_DATA[n] for n in held]) if held else []
    return Fitted(model.plain(), dict(zip(held, assessed, strict=True)))


def scorers(folder: Path, judge: Judge | None, withouts: Iterable[frozenset[int]]) -> list[dict[str, Any]]:
    """For each set of folds, a scorer as plain data in which nothing was chosen with their rows.

    Thresholds, calibration and the judge's weights need risks from models without one more fold.
    With no judge, its weights and thresholds stay those that ship.
    """
    withouts = list(withouts)
    _DATA[:] = examples(all_rows(folder))
    gc.freeze()
    needed = list({without | more for without in withouts for more in (set(), *({n} for n in range(FOLDS)))})
    with ProcessPoolExecutor(mp_context=get_context("fork")) as pool:
        fits = dict(zip(needed, pool.map(_fitted, needed), strict=True))
    return [_scorer(folder, without, fits, judge) for without in withouts]


def _scorer(
    folder: Path, without: frozenset[int], fits: dict[frozenset[int], Fitted], judge: Judge | None
) -> dict[str, Any]:
    own = [(n, e) for n, e in enumerate(_DATA) if fold(e.row["group"]) not in without]
    assessed = [(e, fits[without | {fold(e.row["group"])}].held_out[n]) for n, e in own]
    risks = [[assessment.risk for assessment in found] for _, found in assessed]
    of_judge = _of_judge(folder, assessed, judge) if judge else json.loads(SHIPPED.read_bytes())
    scorer = {
        "features": [*FEATURES, *WORD_FEATURES],
        "scale": scales.scale([e for _, e in own], risks, scales.GOOD_ANSWERS_FAILED),
        "judged_scale": of_judge["judged_scale"],
        "with_judge": of_judge["with_judge"],
        **fits[without].plain,
    }
    return {"version": hashlib.sha256(json.dumps(scorer).encode()).hexdigest()[:8], **scorer}


def _of_judge(folder: Path, assessed: list[tuple[Example, list[Assessment]]], judge: Judge) -> dict[str, Any]:
    judged, of_judged = zip(*(item for item in assessed if is_judged(item[0].row)), strict=True)
    of_sentences, risks = judging.weigh_sentences(judged, of_judged, judge)
    cases = {"foreign": judging.foreign_cases(judged, judge), "pair": judging.pair_cases(folder, judge)}
    return {
        "judged_scale": scales.scale(judged, risks, scales.GOOD_ANSWERS_FAILED_WITH_A_JUDGE),
        "with_judge": of_sentences | {name: judging.line(own) for name, own in cases.items()},
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="the folder of labelled sets")
    parser.add_argument(
        "--judge", action="store_true", help="also refit the judge's weights, which takes hours"
    )
    arguments = parser.parse_args()
    (scorer,) = scorers(arguments.folder, RememberingJudge() if arguments.judge else None, [frozenset()])
    lines = (
        f"{json.dumps(key)}:{json.dumps(value, ensure_ascii=False, separators=(',', ':'))}"
        for key, value in scorer.items()
    )
    SHIPPED.write_text("{" + ",\n".join(lines) + "}\n", encoding="utf-8")
    print(f"scorer {scorer['version']}", *(scorer[name]["thresholds"] for name in ("scale", "judged_scale")))


if __name__ == "__main__":
    main()
