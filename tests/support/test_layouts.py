"""One table gives the same verdicts in every form that it can be written in."""

import csv
import dataclasses
import io
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import holdwater as hw

NAMES = ["Skua", "Petrel", "Fulmar", "Gannet", "Tern", "Dunlin", "Avocet", "Curlew"]
SAYINGS = {
    "seats": "The {} has {} seats.",
    "price_usd": "The {} costs ${}.",
    "weight_kg": "The {} weighs {} kg.",
    "range_km": "The range of the {} is {} km.",
}


def records(header, rows):
    return [dict(zip(header, row, strict=True)) for row in rows]


def delimited(delimiter):
    def write(header, rows):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows([header, *rows])
        return text.getvalue()

    return write


def markdown(header, rows):
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in [header, ["---"] * len(header), *rows])


def html(header, rows):
    lines = [("th", header), *(("td", row) for row in rows)]
    cells = ("".join(f"<{tag}>{cell}</{tag}>" for cell in row) for tag, row in lines)
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in cells)}</table>"


def instances(header, rows):
    model = dataclasses.make_dataclass("Craft", header)
    return repr([model(*row) for row in rows])


FORMS = {
    "records": records,
    "JSON": lambda *table: json.dumps(records(*table), indent=2),
    "repr": lambda *table: repr(records(*table)),
    "repr of dataclasses": instances,
    "CSV": delimited(","),
    "CSV with semicolons": delimited(";"),
    "CSV with bare carriage returns": lambda *table: delimited(",")(*table).replace("\r\n", "\r"),
    "TSV": delimited("\t"),
    "Markdown": markdown,
    "Markdown on its side": lambda header, rows: markdown(
        *(side := list(zip(header, *rows, strict=True)))[:1], side[1:]
    ),
    "HTML": html,
    "columns and rows": lambda header, rows: {"columns": header, "rows": rows},
    "aligned with spaces": lambda header, rows: "\n".join(
        "".join(f"{c!s:<12}" for c in row) for row in [header, *rows]
    ),
}


@st.composite
def tables(draw):
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=6, unique=True))
    fields = draw(st.lists(st.sampled_from(sorted(SAYINGS)), min_size=1, unique=True))
    size = len(names) * len(fields)
    amounts = iter(draw(st.lists(st.integers(11, 999), min_size=size, max_size=size, unique=True)))
    return ["model", *fields], [[name, *(next(amounts) for _ in fields)] for name in names]


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=25)
@given(tables())
def test_a_rows_own_value_passes_and_its_neighbours_fails(form, table):
    header, rows = table
    context = hw.Context(FORMS[form](header, rows))
    for row, neighbour in zip(rows, [*rows[1:], rows[0]], strict=True):
        for column, field in enumerate(header[1:], 1):
            own, other = (
                hw.validate(SAYINGS[field].format(row[0], r[column]), context) for r in (row, neighbour)
            )
            assert own.passed, str(own)
            assert not other.passed, str(other)
            assert str(row[column]) in other.findings[0].expected


@pytest.mark.parametrize(("field", "saying"), [("weight_g", "weighs {} g"), ("reviews", "has {} reviews")])
def test_among_many_records_no_other_records_value_passes(field, saying):
    chance = random.Random(4)
    weights = chance.sample(range(100, 9000), 2000)
    context = hw.Context([{"sku": f"P-{1000 + n}", field: weight} for n, weight in enumerate(weights)])
    for own, other in (chance.sample(range(2000), 2) for _ in range(200)):
        assert hw.validate(f"P-{1000 + own} {saying.format(weights[own])}.", context)
        assert not hw.validate(f"P-{1000 + own} {saying.format(weights[other])}.", context)


@pytest.mark.parametrize("form", [form for form in FORMS if form not in ("records", "columns and rows")])
def test_evidence_is_the_callers_own_text(form):
    text = FORMS[form](["model", "seats", "price_usd"], [["Skua", 240, 18], ["Petrel", 415, 31]])
    (finding,) = hw.validate("The Petrel has 240 seats.", text).findings
    (evidence,) = finding.evidence
    assert evidence.text == evidence.span.of(text)
    assert "415" in evidence.text


@pytest.mark.parametrize(
    "text",
    [
        '{"plan": "Pro", "note": "The fee is $25", ',
        "<table><tr><td>The fee is $25<td",
        "| a | b\n|--\nThe fee is $25.",
    ],
)
def test_broken_markup_is_read_as_prose(text):
    assert hw.validate("The fee is $25.", text)
    assert not hw.validate("The fee is $35.", text)
