import pytest

import holdwater as hw

DOCS = ["Refunds are paid within 5 days.", "The warranty covers cracked screens."]
NAMED = [
    hw.Document(DOCS[0], id="refunds.md"),
    hw.Document(DOCS[1], id="kb-7"),
    hw.Document("Hello.", id="kb-7"),
]


def codes(response, context=DOCS, **settings):
    return [
        (f.code, f.severity)
        for f in hw.validate(response, context, settings=hw.Settings(**settings)).findings
    ]


@pytest.mark.parametrize(
    "response",
    [
        "Refunds are paid within 5 days [1]. The warranty covers cracked screens [2].",
        "Refunds are paid within 5 days [1], and the warranty covers cracked screens [2].",
        "Refunds are paid within 5 days and the warranty covers cracked screens [1][2].",
        "According to [2], the warranty covers cracked screens.",
        "Thanks for asking! Refunds are paid within 5 days. [1]",
        "The warranty covers [2]:\n- cracked screens",
        "Refunds are paid within 5 days [1].\n\nSources:\n[1] Billing handbook",
        "Refunds are paid within 5 days.",
    ],
)
def test_right_citations_are_left_alone(response):
    assert codes(response) == []


@pytest.mark.parametrize("marker", ["[3]", "[0]", "[1, 7]", "[1-400]"])
def test_a_marker_past_the_documents_is_unknown(marker):
    assert codes(f"Refunds are paid within 5 days {marker}.") == [("citation_unknown", "error")]


def test_a_mismatch_names_the_source_that_backs_the_sentence():
    response = "The warranty covers cracked screens [1]."
    (finding,) = hw.validate(response, DOCS).findings
    assert (finding.code, finding.span.of(response), finding.expected) == ("citation_mismatch", "[1]", 2)


def test_a_mismatch_is_found_in_vietnamese():
    documents = ["Tiền được hoàn trong 5 ngày.", "Bảo hành áp dụng cho màn hình bị vỡ."]
    assert codes("Bảo hành áp dụng cho màn hình bị vỡ [1].", documents) == [("citation_mismatch", "error")]
    assert codes("Bảo hành áp dụng cho màn hình bị vỡ [2].", documents) == []


def test_a_fact_without_a_marker_matters_only_if_others_have_one_or_all_must():
    assert codes(f"{DOCS[0]} [1] {DOCS[1]}") == [("citation_missing", "warning")]
    assert codes(DOCS[0], citations="required") == [("citation_missing", "error")]
    assert codes("Refunds are paid within 5 days [9].", citations="off") == []


def test_documents_are_cited_by_id():
    assert hw.validate("The warranty covers cracked screens [kb-7].", NAMED).sentences[0].cited == [2, 3]
    assert codes("Refunds are paid within 5 days [refunds.md].", NAMED) == []
    assert codes("Refunds are paid within 5 days [kb-7].", NAMED) == [("citation_mismatch", "error")]
    assert codes("Refunds are paid within 5 days [kb-9].", NAMED) == [("citation_unknown", "error")]


def test_standing_text_backs_a_fact_but_is_neither_numbered_nor_owed_a_marker():
    context = [hw.Document("Our hotline is open all night.", citable=False), DOCS[0]]

    assert (
        codes(
            "Refunds are paid within 5 days [1]. Our hotline is open all night.",
            context,
            citations="required",
        )
        == []
    )
    assert codes("Refunds are paid within 5 days [2].", context) == [("citation_unknown", "error")]
