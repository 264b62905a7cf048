"""`holdwater calibrate`."""

import json
from bisect import bisect_left
from collections.abc import Iterator
from math import ceil, sqrt
from typing import Any, NamedTuple

from holdwater._chain import ValidatorChain
from holdwater._cli.labels import labelled_results
from holdwater._cli.run import BAD_INPUT, FAILED, PASSED
from holdwater._cli.scores import highest_risk, percent
from holdwater._errors import InputError
from holdwater._support.scoring.scorer import CERTAIN

_Z = 1.96
_THRESHOLDS = [n / 1000 for n in range(10, round(1000 * CERTAIN) + 1)]


class Rate(NamedTuple):
    """A share of rows, with its 95% Wilson interval."""

    share: float
    low: float
    high: float

    @classmethod
    def failing(cls, risks: list[float], threshold: float) -> "Rate":
        """`risks` is sorted."""
        rows = len(risks)
        share = (rows - bisect_left(risks, threshold)) / rows
        middle, reach = (
            share + _Z**2 / (2 * rows),
            _Z * sqrt(share * (1 - share) / rows + (_Z / (2 * rows)) ** 2),
        )
        low, high = ((middle + sign * reach) / (1 + _Z**2 / rows) for sign in (-1, 1))
        return cls(share, max(0.0, low), min(1.0, high))


def calibrate(path: str, chain: ValidatorChain, *, as_json: bool, false_alarms: float) -> int:
    risks: dict[bool, list[float]] = {False: [], True: []}
    failing = {False: 0, True: 0}
    bad_rows, version = 0, None
    for row in labelled_results(path, chain):
        if row is None:
            bad_rows += 1
        else:
            risks[row.is_faulty].append(highest_risk(row.result))
            failing[row.is_faulty] += not row.result.passed
            version = version or row.result.scorer_version
    if not risks[False]:
        raise InputError("no row has the label false; false alarms can only be counted on good answers")
    if version is None:
        raise InputError("no row has a context, and the threshold applies only to the check against sources")
    found = _calibration(sorted(risks[False]), sorted(risks[True]), false_alarms)
    found["uncalibrated"] = {
        name: failing[is_faulty] / len(risks[is_faulty]) if risks[is_faulty] else None
        for name, is_faulty in (("false_alarms", False), ("recall", True))
    }
    found |= {"scorer_version": version, "bad_rows": bad_rows}
    print(json.dumps({"schema_version": 1, **found}) if as_json else _in_words(found))
    return BAD_INPUT if bad_rows else PASSED if found["reached"] else FAILED


def _calibration(good: list[float], faulty: list[float], wanted: float) -> dict[str, Any]:
    rates = {threshold: Rate.failing(good, threshold) for threshold in _THRESHOLDS}
    lowest = next((t for t, rate in rates.items() if rate.share <= wanted), CERTAIN)
    # Up to the next risk of any row, every threshold does the same here. Halfway is safest on new rows.
    above = min((risk for risk in (*good, *faulty) if risk >= lowest), default=CERTAIN)
    threshold = max(t for t in _THRESHOLDS if t <= min((lowest + above) / 2, CERTAIN))
    return {
        "threshold": threshold,
        "wanted_false_alarms": wanted,
        "reached": rates[threshold].share <= wanted,
        "false_alarms": rates[threshold]._asdict(),
        "recall": Rate.failing(faulty, threshold)._asdict() if faulty else None,
        "cautious_threshold": next(
            (t for t, rate in rates.items() if t >= threshold and rate.high <= wanted), None
        ),
        "good_rows": len(good),
        "faulty_rows": len(faulty),
    }


def _in_words(found: dict[str, Any]) -> str:
    def measured(name: str, rows: str) -> str:
        if found[name] is None:
            return "no row has the label true"
        share, low, high = map(percent, found[name].values())
        return (
            f"{share}% of {found[f'{rows}_rows']:,} {rows} rows fail (95% interval {low}% to {high}%); "
            f"{percent(found['uncalibrated'][name])}% without this threshold"
        )

    return "\n".join(
        [
            f"threshold {found['threshold']} (scorer {found['scorer_version']})",
            f"false alarms: {measured('false_alarms', 'good')}",
            f"recall: {measured('recall', 'faulty')}",
            *_advice(found),
        ]
    )


def _advice(found: dict[str, Any]) -> Iterator[str]:
    wanted, cautious, before = (
        found["wanted_false_alarms"],
        found["cautious_threshold"],
        found["uncalibrated"],
    )
    if before["recall"] is not None and before["recall"] < before["false_alarms"]:
        yield "Good rows fail more often than faulty ones. Are the labels reversed? True means faulty."
    if not found["reached"]:
        yield f"No threshold reaches {wanted:.1%}: exact rules fail these good rows. See `holdwater check`."
        return
    if cautious is None:
        enough = ceil(_Z**2 * (1 - wanted) / wanted)
        least = f"at least {enough:,}" if enough > found["good_rows"] else "more"
        yield f"No threshold keeps the whole interval within {wanted:.1%}; that takes {least} good rows."
    else:
        yield f"To keep the whole interval within {wanted:.1%}, use {cautious}."
    yield f"Set it with Settings(threshold={found['threshold']}), HOLDWATER_THRESHOLD or --threshold."
