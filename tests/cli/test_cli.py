import csv
import gzip
import io
import json
import subprocess
import sys

import pytest

from holdwater._batch import progress
from holdwater._cli import main

GOOD = {"id": "a", "context": ["Vé giá 30.000 đồng.", "Hi; there"], "response": "Vé giá 30 nghìn đồng."}
WRONG = {"id": "b", "context": ["Returns take 30 days."], "response": "Sure.\nReturns take 60 days."}
ROWS = [GOOD, WRONG]


def json_lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def table(header=("id", "context", "response"), as_cell=json.dumps, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(
        [header, *([r["id"], as_cell(r["context"]), r["response"]] for r in ROWS)]
    )
    return text.getvalue()


@pytest.fixture
def holdwater(tmp_path, capsys):
    def command(name, content, *options):
        path = tmp_path / "rows"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return main([name, str(path), *options]), *capsys.readouterr()

    return command


FILES = {
    "json lines": json_lines(ROWS),
    "gzip": gzip.compress(json_lines(ROWS).encode()),
    "bom, crlf and blank lines": "\ufeff\r\n" + json_lines(ROWS).replace("\n", "\r\n\r\n"),
    "utf-16": json_lines(ROWS).encode("utf-16"),
    "utf-16 without a mark": json_lines(ROWS).encode("utf-16-le"),
    "array": json.dumps(ROWS),
    "indented array": json.dumps(ROWS, indent=2),
    "indented objects": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "wrapped": json.dumps({"data": ROWS}, indent=2),
    "csv": table(),
    "semicolons under a title": "Export\n\n" + table(delimiter=";") + ";;\n",
    "tabs in utf-16": table(delimiter="\t").encode("utf-16"),
    "pandas lists": table(as_cell=repr),
    "ragas": table(("ID", "Retrieved Contexts", "Response")),
    "deepeval": table(("id", "retrieval_context", "actual_output")),
}


@pytest.mark.parametrize("content", FILES.values(), ids=FILES)
def test_every_way_of_saving_the_rows_gives_the_same_results(holdwater, content):
    status, out, err = holdwater("check", content, "--json")
    results = [(row["id"], row["reasons"]) for row in map(json.loads, out.splitlines())]

    assert (status, results, err) == (1, [("a", []), ("b", ["contradicts_source"])], "")


def test_people_get_the_findings_and_a_count(holdwater):
    _, out, _ = holdwater("check", json_lines(ROWS))
    assert "line 2 (b): FAILED" in out
    assert "Returns take 60 days.\n                 ^^^^^^^" in out
    assert out.endswith("1 passed, 1 failed\n")


def test_passing_rows_exit_with_zero_and_options_reach_the_chain(holdwater):
    assert holdwater("check", json_lines([GOOD]))[0] == 0
    assert holdwater("check", json_lines([GOOD]), "--citations", "required")[0] == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"response": "cut', "not valid JSON"),
        (b"3", "must be a JSON object"),
        (b'{"response": "Hi"}', "no context field"),
        (b'{"response": 3, "context": []}', "response must be a string"),
        (b'{"response": "caf\xe9", "context": []}', "not UTF-8"),
    ],
)
@pytest.mark.parametrize("position", [0, 1])
def test_a_bad_row_is_reported_by_line_and_the_others_still_run(holdwater, line, cause, position):
    lines = json_lines(ROWS).encode().splitlines()
    lines.insert(position, line)
    status, out, err = holdwater("check", b"\n".join(lines))

    assert status == 2
    assert err.startswith(f"holdwater: line {position + 1}: ") and cause in err
    assert out.endswith("1 passed, 1 failed, 1 could not be checked\n")


def test_a_csv_row_is_reported_by_its_line_in_the_file(holdwater):
    _, _, err = holdwater("check", table() + 'c,Hi,too,many\nd,"[""cut]",Hi\n')
    assert [line.split(":")[1] for line in err.splitlines()] == [" line 5", " line 6"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("[]", "has no rows"),
        ("a,b\n1,2\n", "no CSV header"),
        ("response,context,Response\n", "two columns"),
        (json.dumps(ROWS)[:-1], "never closed"),
        (gzip.compress(json_lines(ROWS).encode())[:-9], "cannot read"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_bad_file_is_never_a_pass(holdwater, content, cause):
    status, _, err = holdwater("check", content)
    assert status == 2 and cause in err


def test_a_missing_file_is_named(capsys):
    assert main(["check", "nowhere.jsonl"]) == 2
    assert "cannot read nowhere.jsonl" in capsys.readouterr().err


def test_reads_standard_input():
    command = [sys.executable, "-m", "holdwater", "check", "--json"]
    done = subprocess.run(command, input=json_lines(ROWS).encode(), capture_output=True)
    assert (done.returncode, len(done.stdout.splitlines()), done.stderr) == (1, 2, b"")


def test_a_long_run_shows_progress_apart_from_its_output(holdwater, monkeypatch):
    monkeypatch.setattr(progress, "_FIRST_AFTER", 0)
    _, out, err = holdwater("check", json_lines(ROWS), "--json")
    assert "1 rows checked" in err and "rows checked" not in out


def test_eval_scores_each_task(holdwater):
    rows = [
        GOOD | {"label": False, "task": "x"},
        WRONG | {"label": True, "task": "x", "spans": [{"start": 19, "end": 21}]},
        WRONG | {"label": False, "task": "y"},
        GOOD | {"label": True, "task": "y"},
    ]
    status, out, _ = holdwater("eval", json_lines(rows), "--json")
    scores = json.loads(out)

    assert status == 0
    assert scores["tasks"]["x"] == {
        "rows": 2,
        "precision": 1,
        "recall": 1,
        "f1": 1,
        "false_alarms": 0,
        "balanced_accuracy": 1,
        "span_f1": 4 / 9,
    }
    assert scores["all"] == {"rows": 4, "span_f1": 4 / 16} | dict.fromkeys(
        ("precision", "recall", "f1", "false_alarms", "balanced_accuracy"), 0.5
    )
    assert holdwater("eval", json_lines(rows))[1].splitlines()[-1].split() == [
        "all",
        "4",
        *["50.0"] * 5,
        "25.0",
    ]


def test_eval_reports_a_row_without_a_usable_label(holdwater):
    status, out, err = holdwater("eval", json_lines([GOOD | {"label": "maybe"}, GOOD | {"label": "FALSE"}]))
    assert status == 2 and "line 1: label must be" in err and out.split()[-7] == "1"


def test_workers_give_the_same_output(tmp_path):
    (tmp_path / "rows").write_text(json_lines(ROWS * 20) + "{oops\n" + json_lines(ROWS), encoding="utf-8")
    command = [sys.executable, "-m", "holdwater", "check", tmp_path / "rows", "--json", "--workers"]
    one, two = (subprocess.run([*command, count], capture_output=True, check=False) for count in "12")
    assert (two.returncode, two.stdout) == (2, one.stdout)
    assert len(two.stdout.splitlines()) == 43


def test_a_page_holds_the_findings_and_the_bad_rows(holdwater, tmp_path):
    rows = json_lines([GOOD, WRONG | {"id": "<script>"}, {"response": "Hi."}])
    status, *_ = holdwater("check", rows, "--html", str(tmp_path / "page"))
    page = (tmp_path / "page").read_text("utf-8")
    assert (status, "<script>" in page, "line 1" in page) == (2, False, False)
    assert all(
        part in page
        for part in ("line 2 (&lt;script&gt;)", "60 days</mark>", "NOT CHECKED", "1 passed, 1 failed")
    )


@pytest.mark.parametrize(
    ("name", "content"), [("rows", json_lines(ROWS)), ("page", ""), ("no/page", json_lines(ROWS))]
)
def test_a_page_that_cannot_be_made_costs_no_file(holdwater, tmp_path, name, content):
    (tmp_path / "page").write_text("earlier")
    assert holdwater("check", content, "--html", str(tmp_path / name))[0] == 2
    assert {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()} == {
        "rows": content,
        "page": "earlier",
    }
