import gzip
import json
import pickle

import numpy as np
import pandas as pd
import pytest

import holdwater as hw
from holdwater.guard import Concept, KnownConcepts

GHENT = Concept("Treaty of Ghent", ("Hòa ước Ghent",), "treaty", 1814, "ended a war")
INDEX = KnownConcepts([GHENT, {"name": "Kleine-Levin syndrome", "kind": "syndrome"}, "Henry VIII", "Velden", {"name": "Treaty of Paris", "year": 1783}, {"name": "Treaty of Paris", "year": 1856}])  # fmt: skip
CSV = "name,aliases,kind,year,gloss\nTreaty of Ghent,Hòa ước Ghent,treaty,1814,ended a war\n"


@pytest.mark.parametrize(
    "name",
    [
        "treaty of ghent",
        "the Ghent Treaty",
        "HOÀ ƯỚC GHENT",
        "hiep uoc Ghent",
        "Klein-Levin Syndrome",
        "Hội chứng Kleine–Levin",
        "Kleine-Levin's syndrome",
    ],
)
def test_case_accents_order_and_a_small_typo_do_not_matter(name):
    assert name in INDEX


@pytest.mark.parametrize(
    "name",
    [
        "Ghent",
        "Ghent syndrome",
        "Treaty of Kent",
        "Velden syndrome",
        "Second Treaty of Ghent",
        "Henry VII",
        "treaty",
        "",
    ],
)
def test_a_name_must_be_there_as_a_whole(name):
    assert name not in INDEX


def test_a_year_picks_among_concepts_of_one_name():
    assert INDEX.find("Treaty of Paris (1856)").year == 1856


def test_the_nearest_are_by_name_and_then_by_kind():
    assert INDEX.nearest("Ghent Stability Pact")[0] == GHENT
    assert [concept.year for concept in INDEX.nearest("Lunar Accord 1850")] == [1856, 1814, 1783]
    assert INDEX.nearest("zzyzx") == []


def test_the_starter_index_is_broad():
    starter = KnownConcepts.starter()
    assert len(starter) > 1000
    for name in (
        "Hội nghị Bretton Woods",
        "Down syndrome",
        "Nash equilibrium",
        "Karl Popper",
        "Dijkstra's algorithm",
        "World War I",
    ):
        assert name in starter


@pytest.mark.parametrize(
    "saved",
    [
        CSV.encode(),
        CSV.encode("utf-16"),
        (
            "My concepts\r\n\r\n"
            + CSV.replace(",", ";")
            .replace("name", "Name")
            .replace("1814", "1814.0")
            .replace("\n", "\r\n\r\n")
        ).encode("utf-8-sig"),
        json.dumps(vars(GHENT)).encode(),
        gzip.compress(json.dumps([vars(GHENT)], indent=2).encode()),
    ],
    ids=["csv", "utf-16", "a spreadsheet's", "json lines", "gzipped json"],
)
def test_a_file_as_people_save_it(tmp_path, saved):
    (tmp_path / "concepts").write_bytes(saved)
    assert KnownConcepts.from_file(tmp_path / "concepts").find("Ghent Treaty") == GHENT


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (CSV.replace("1814", "early"), "line 2: year must be"),
        (f"{CSV},,treaty,,\n", "line 3: name must be"),
        ("Ghent\nParis\n", "no CSV header with name"),
        ("name,year\n", "has no rows"),
        ("Concept\n\nname\nGhent\n", "line 1 or line 3 could be the header"),
        ("Concept\nlabel;when\nGhent;1814\n", "line 2: this has several columns"),
    ],
)
def test_a_bad_file_names_the_line_and_the_cause(tmp_path, saved, cause):
    (tmp_path / "concepts").write_text(saved, encoding="utf-8")
    with pytest.raises(hw.InputError, match=cause):
        KnownConcepts.from_file(tmp_path / "concepts")


FRAME = pd.DataFrame([{"Name": "Velden", "Aliases": np.array(["Felden", "Velde"]), "Year": 1814, "Kind": "town"}, {"Name": "NaN"}])  # fmt: skip


@pytest.mark.parametrize(
    "saved",
    [
        FRAME.to_csv(),
        FRAME.to_csv(na_rep="NaN"),
        FRAME.to_json(),
        f"Concept\n{FRAME.to_csv()}",
        f"```csv\n{FRAME.to_csv()}```",
    ],
)
def test_a_dataframe_gives_the_same_saved_or_not(tmp_path, saved):
    (tmp_path / "concepts").write_text(saved, encoding="utf-8")
    for index in (KnownConcepts.from_file(tmp_path / "concepts"), KnownConcepts(FRAME.to_dict("records"))):
        assert (len(index), index.find("NaN")) == (2, Concept("NaN"))
        assert index.find("Felden") == Concept("Velden", ("Felden", "Velde"), "town", 1814)


def test_a_column_of_titles_loses_its_header_and_quotation_marks(tmp_path):
    (tmp_path / "titles").write_text('Title\n"Paris, Texas (film)"\n', encoding="utf-16")
    index = KnownConcepts.from_titles(tmp_path / "titles")
    assert (len(index), "Paris, Texas" in index) == (1, True)


@pytest.mark.parametrize("saved", [",title\n0,Velden\n", "title\tyear\nVelden\t1814\n", '["Velden"]', "\n"])
def test_a_file_that_is_no_list_of_titles_is_refused(tmp_path, saved):
    (tmp_path / "titles").write_text(saved, encoding="utf-8")
    with pytest.raises(hw.InputError, match=r"one name a line|is empty"):
        KnownConcepts.from_titles(tmp_path / "titles")


def test_the_names_in_ones_own_documents():
    index = KnownConcepts.from_documents(
        ["We follow the Harrow Protocol. Ask Mira Voss.", "Công ty áp dụng nguyên tắc Kanbrel."]
    )
    assert [
        name in index for name in ("Harrow Protocol", "Mira Voss", "Kanbrel principle", "Harrow syndrome")
    ] == [True, True, True, False]


def test_a_list_of_titles(tmp_path):
    (tmp_path / "titles.gz").write_bytes(
        gzip.compress("page_title\nTreaty_of_Nystad_(1721)\n0\tKleine–Levin_syndrome\r\nVelden\n".encode())
    )
    index = pickle.loads(
        pickle.dumps(KnownConcepts.from_titles(tmp_path / "titles.gz") | KnownConcepts([GHENT]))
    )
    for name in ("Hiệp ước Nystad", "Kliene-Levin syndrome", "Ghent Treaty", "velden"):
        assert name in index
    assert "Velden syndrome" not in index


def test_a_path_is_no_list():
    with pytest.raises(hw.InputError, match="use from_file"):
        KnownConcepts("concepts.csv")


@pytest.mark.parametrize(
    ("call", "argument"),
    [
        (lambda: INDEX.find(None), "name"),
        (lambda: INDEX.nearest(5), "name"),
        (lambda: INDEX.nearest("Treaty of Lund", -1), "count"),
        (lambda: KnownConcepts.from_file(None), "path"),
        (lambda: KnownConcepts.from_titles(5), "titles"),
    ],
)
def test_a_wrong_argument_is_named(call, argument):
    with pytest.raises(hw.InputError, match=f"^{argument} must be"):
        call()


@pytest.mark.parametrize("build", [KnownConcepts, KnownConcepts.from_titles])
def test_the_columns_of_a_table_are_not_taken_for_concepts(build):
    with pytest.raises(hw.InputError, match="not DataFrame; pass its"):
        build(pd.DataFrame({"name": ["Harrow Protocol"]}))
