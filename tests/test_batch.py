import csv
import io
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pandas as pd
import pytest

import holdwater as hw

POLICY = "Returns take 30 days."
ROWS = [{"response": f"Returns take {28 + n % 4} days.", "context": [POLICY]} for n in range(60)]
ROWS[5], ROWS[40], ROWS[41] = {"response": 7, "context": None}, {"response": "Hi."}, "Hi."
pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")


def test_rows_come_in_order_and_a_bad_one_is_recorded():
    rows = list(hw.validate_many(ROWS))
    assert [row.index for row in rows] == list(range(60))
    assert [bool(row) for row in rows[:7]] == [False, False, True, False, False, False, True]
    assert rows[0].result == hw.validate(**ROWS[0])
    assert [(row.index, row.error.split(";")[0]) for row in rows if row.result is None] == [
        (5, "response must be a string, not int"),
        (40, "the row has no context field"),
        (41, "a row must be a mapping with response and context, not str"),
    ]


def test_processes_and_threads_give_the_same():
    with ThreadPoolExecutor(2) as pool:
        assert (
            list(hw.validate_many(ROWS, workers=2))
            == list(hw.validate_many(ROWS, executor=pool))
            == list(hw.validate_many(ROWS))
        )
        assert pool.submit(int).result() == 0


@pytest.mark.heavy
@pytest.mark.filterwarnings("default")
def test_a_dask_cluster_gives_the_same():
    from distributed import Client, LocalCluster

    chain = hw.default_chain().extend(
        lambda response, context: [hw.Finding(code="seen", message="", severity="info")]
    )
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        assert list(hw.validate_many(ROWS, chain=chain, executor=client.get_executor())) == list(
            hw.validate_many(ROWS, chain=chain)
        )


@pytest.mark.parametrize("workers", [1, 2])
def test_rows_are_read_only_as_results_are_taken(workers):
    read = count()
    rows = hw.validate_many((ROWS[0] for _ in read), workers=workers)
    assert len(list(islice(rows, 20))) == 20
    rows.close()
    assert next(read) < 200


@pytest.mark.parametrize("workers", [1, 2])
def test_nothing_is_lost_when_reading_fails(workers):
    def rows():
        yield from ROWS[:20]
        raise OSError("disk")

    kept = []
    with pytest.raises(OSError, match="disk"):
        kept.extend(hw.validate_many(rows(), workers=workers))
    assert len(kept) == 20


def test_a_row_that_cannot_be_sent_does_not_cost_its_neighbours():
    bad, good = hw.validate_many([{"response": "Hi.", "context": threading.Lock()}, ROWS[2]], workers=2)
    assert "cannot be sent" in bad.error and good


def test_a_dataframe_keeps_its_labels_and_a_lost_context_is_no_pass():
    frame = pd.DataFrame(
        {
            "answer": [POLICY, "Returns take 60 days.", POLICY],
            "contexts": [pd.Series([POLICY]).to_numpy(), [POLICY], float("nan")],
            "question": ["How long?", None, pd.NA],
        },
        index=["a", "b", "c"],
    )
    rows = list(hw.validate_many(frame))
    assert hw.findings_table(rows)[["row", "code", "text", "expected"]].fillna("").to_numpy().tolist() == [
        ["b", "contradicts_source", "60 days", "30 days"],
        ["c", "bad_row", "", ""],
    ]
    assert (
        str(hw.summarize(rows)).split(";")[0]
        == "1 passed, 1 failed, 1 could not be checked\ncontradicts_source: 1\nrow c: context is missing"
    )
    assert "code" in hw.findings_table([])


@pytest.mark.parametrize(
    "fields",
    [
        {"Response": "Returns take 30 days [2].", "Retrieved Contexts": "['Hi.' 'Returns take 30 days.']"},
        {"actualOutput": "Returns take 30 days [2].", "retrieval_context": None, "context": f"Hi.|{POLICY}"},
    ],
)
def test_columns_and_cells_are_read_as_in_a_file(fields):
    expected = hw.validate("Returns take 30 days [2].", ["Hi.", POLICY])
    for rows in ([fields], pd.DataFrame([fields])):
        assert next(hw.validate_many(rows)).result == expected


def test_none_skips_the_sources_only_where_the_caller_wrote_it():
    row = {"response": POLICY, "context": None}
    assert next(hw.validate_many([row]))
    assert next(hw.validate_many(pd.DataFrame([row])))
    for rows in (
        pd.DataFrame([row | {"context": float("nan")}]),
        [row | {"retrieved_contexts": None}],
        [{"actual_output": POLICY, "context": None}],
    ):
        assert next(hw.validate_many(rows)).error.startswith("context is missing")


@pytest.mark.parametrize(
    ("text", "saved"),
    [
        ("=cmd()", "'=cmd()"),
        ("\t@SUM(A1)", "' @SUM(A1)"),
        ("+1+cmd()", "'+1+cmd()"),
        ("-1+cmd()", "'-1+cmd()"),
        ("a;=cmd()\n=b\x1b", "a;'=cmd() =b\\x1b"),
        ("-4.5%", "-4.5%"),
        ("says 5; -5 is right", "says 5; -5 is right"),
    ],
)
def test_no_cell_of_the_table_becomes_a_formula(text, saved):
    table = hw.findings_table([hw.RowResult(text, None, text)])
    [line] = csv.DictReader(io.StringIO(table.to_csv()))
    assert (line["row"], line["message"]) == (saved, saved)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (ROWS[0], {}, "rows must be a DataFrame or an iterable"),
        (pd.DataFrame({"response": ["Hi."]}), {}, "the DataFrame has no context field"),
        (ROWS, {"workers": 0}, "workers must be"),
        (ROWS, {"workers": 2, "chain": lambda response, context: None}, "top of a module"),
    ],
)
def test_bad_arguments_are_refused_at_once(rows, options, message):
    with pytest.raises(hw.InputError, match=message):
        hw.validate_many(rows, **options)


def test_a_missing_extra_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ModuleNotFoundError, match=r"pip install 'holdwater\[pandas\]'"):
        hw.findings_table([])


def test_a_summary_says_how_many_rows_had_no_sources():
    rows = [{"response": "It is red.", "context": context} for context in (None, "It is red.", [])]
    summary = hw.summarize(hw.validate_many(rows))
    assert summary.without_sources == 1
    assert str(summary).startswith("2 passed, 1 failed; 1 not checked against sources")


@pytest.mark.parametrize("view", [hw.summarize, hw.findings_table])
def test_only_checked_rows_can_be_summed_up(view):
    for rows in (ROWS, [hw.validate(POLICY, POLICY)]):
        with pytest.raises(hw.InputError, match="that validate_many gave"):
            view(rows)
