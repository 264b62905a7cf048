import pytest

from holdwater.guard import KnownConcepts, classify_question, scan_question


def test_each_type_of_question(question_types_case):
    assert classify_question(question_types_case["question"]).type == question_types_case["type"]


def test_in_doubt_a_question_is_factual():
    unsure, sure = classify_question("And then?"), classify_question("When was the Treaty of Ghent signed?")
    assert (unsure.type, unsure.confidence, unsure.patterns) == ("factual_academic", 0.5, [])
    assert sure.confidence > 0.5
    assert "named_concept: Treaty of Ghent" in sure.patterns


def test_a_made_up_thing_is_flagged(made_up_things_case):
    assert scan_question(made_up_things_case["question"]).unverified


def test_a_made_up_concept_is_flagged(made_up_concepts_case):
    assert scan_question(made_up_concepts_case["question"]).unverified


def test_a_real_concept_is_verified_by_its_passage(real_concepts_case):
    assert scan_question(real_concepts_case["question"], real_concepts_case["passage"]).unverified == []


@pytest.mark.parametrize(
    "question",
    [
        "What did the 1944 Bretton Woods conference decide?",
        "Hội nghị Bretton Woods năm 1944 quyết định điều gì?",
        "What is Popper's theory of science?",
        "Is French law based on a treaty?",
        "What is the effect of Brexit on trade?",
        'What does "open the door" mean?',
        "Why is my anteena not recieving anything?",
        "Phimm nàoo cua nguwoi Viet hay nhất?",
        "How do I use kubectx in bash?",
        "Write a story about the Treaty of Zorvane.",
    ],
)
def test_what_needs_no_verifying(question):
    assert scan_question(question).unverified == []


@pytest.mark.parametrize(
    "context",
    [
        "Lumen is a brand of paint. Down syndrome is genetic.",
        "Dr Lumen studied Down syndrome.",
        "The Lumen Treaty was signed.",
    ],
)
def test_the_context_must_hold_the_concept_as_a_whole(context):
    assert scan_question("What is Lumen syndrome?", context).unverified == ["Lumen syndrome"]


def test_a_passage_in_the_other_language_verifies():
    assert scan_question("Hội chứng Tarvell là gì?", "Tarvell syndrome is a sleep disorder.").unverified == []


@pytest.mark.parametrize(
    "question",
    [
        "What was the Treaty of Versailles of 1925?",
        "Hòa ước Versailles năm 1925 quy định gì?",
        "Explain the 1925 Versailles Treaty.",
    ],
)
def test_a_known_concept_with_the_wrong_year(question):
    scan = scan_question(question)
    assert [concept.year for concept in scan.misdated.values()] == [1919]
    assert list(scan.misdated) == scan.unverified
    assert scan_question(question, "A second Treaty of Versailles was signed in 1925.").unverified == []


def test_the_callers_index_takes_the_place_of_the_starter():
    question, own = (
        "Compare the Harrow Accord with the Treaty of Versailles.",
        KnownConcepts(["Harrow Accord"]),
    )
    assert scan_question(question, concepts=own).unverified == ["Treaty of Versailles"]
    assert scan_question(question, concepts=own | KnownConcepts.starter()).unverified == []
