import json

import pytest

import holdwater as hw
from holdwater._cli import main
from holdwater._cli.calibrate import Rate

SOURCE = "Parcels are delivered within three days. Returns are free."
EXTRAS = (
    "",
    " by courier",
    " by an insured courier on a bicycle",
    " and drivers assemble furniture on request",
)
GOOD = [f"Parcels are delivered within three days{extra}." for extra in EXTRAS]
WRONG = "Parcels are delivered within nine days."


@pytest.fixture
def run(tmp_path, capsys):
    def run(command, rows, *options):
        path = tmp_path / "rows.jsonl"
        lines = (json.dumps({"response": text, "context": SOURCE, "label": label}) for text, label in rows)
        path.write_text("\n".join(lines))
        status = main([command, str(path), *options])
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in options else out + err

    return run


@pytest.mark.parametrize(("wanted", "share"), [("0.01", 0), ("25%", 0.25), ("0.6", 0.5)])
def test_the_threshold_gives_the_rates_that_it_reports(run, wanted, share):
    rows = [*((text, False) for text in GOOD), (WRONG, True)]
    status, found = run("calibrate", rows, "--false-alarms", wanted, "--json")
    assert (status, found["false_alarms"]["share"], found["recall"]["share"]) == (0, share, 1)
    _, measured = run("eval", rows, "--threshold", str(found["threshold"]), "--json")
    assert (measured["all"]["false_alarms"], measured["all"]["recall"]) == (share, 1)


def test_few_rows_give_a_wide_interval_and_say_how_many_are_needed(run):
    _, said = run("calibrate", [(GOOD[0], False)] * 10)
    assert "0.0% of 10 good rows fail (95% interval 0.0% to 27.8%)" in said
    assert "at least 73 good rows" in said


def test_enough_rows_give_a_cautious_threshold_above_the_other(run):
    _, found = run("calibrate", [(GOOD[0], False)] * 96 + [(GOOD[2], False)] * 4, "--json")
    assert found["threshold"] < hw.validate(GOOD[2], SOURCE).sentences[0].risk < found["cautious_threshold"]


def test_the_interval_is_wilsons():
    assert Rate.failing([0] * 90 + [1] * 10, 0.5) == pytest.approx((0.1, 0.0552, 0.1744), abs=1e-4)


def test_a_rate_that_exact_rules_exceed_is_reported_as_out_of_reach(run):
    status, said = run("calibrate", [(GOOD[0], False), (WRONG, False)])
    assert status == 1 and "No threshold reaches 5.0%" in said


def test_a_bad_row_is_reported_and_the_others_count(run):
    status, said = run("calibrate", [(GOOD[0], False), (GOOD[0], "maybe")])
    assert status == 2 and "line 2: label must be" in said and "of 1 good rows" in said


def test_it_needs_good_rows(run):
    status, said = run("calibrate", [(WRONG, True)])
    assert status == 2 and "no row has the label false" in said


@pytest.mark.parametrize("wanted", ["5", "0", "nan", "few"])
def test_a_rate_must_be_a_share(wanted, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["calibrate", "--false-alarms", wanted])
    assert "0.05 or 5%" in capsys.readouterr().err


def test_a_threshold_takes_the_place_of_the_strictness():
    risk = hw.validate(GOOD[1], SOURCE).sentences[0].risk
    assert not hw.validate(GOOD[1], SOURCE, settings=hw.Settings(threshold=risk, strictness="lenient"))
    assert hw.validate(GOOD[1], SOURCE, settings=hw.Settings(threshold=risk + 0.001, strictness="strict"))
    assert not hw.validate(WRONG, SOURCE, settings=hw.Settings.from_env({"HOLDWATER_THRESHOLD": "0.99"}))


def test_reversed_labels_are_pointed_out_and_no_threshold_is_advised(run):
    _, said = run("calibrate", [(GOOD[0], True), (WRONG, False)])
    assert "labels reversed" in said and "Set it" not in said


def test_a_missing_label_column_is_named(tmp_path, capsys):
    (tmp_path / "rows.csv").write_text("response,context,hallucinated\nIt is red.,It is red.,no\n")
    assert main(["calibrate", str(tmp_path / "rows.csv")]) == 2
    assert "has no label field" in capsys.readouterr().err
