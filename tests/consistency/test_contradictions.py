import pytest

import holdwater as hw

BACKUPS = "The backup runs every 3 hours. Logs are kept on disk. The backup runs every 8 hours."
FEEDS = "Lumen learns from RSS every 4 hours. Lumen learns from arXiv every 6 hours."


def codes(response, context=None, **settings):
    return [f.code for f in hw.validate(response, context, settings=hw.Settings(**settings)).findings]


def test_each_kind_of_conflict_and_agreement(contradictions_case):
    assert ("contradiction" in codes(contradictions_case["response"])) is contradictions_case["contradiction"]


@pytest.mark.parametrize(
    "response",
    [
        "Ana Ruiz was born in Lima in 1950. She was born in 1952.",
        "Born in Lima, Ana Ruiz studied law. Ruiz was born in Quito.",
        "He died on May 8, 1972. He died on 17 January 1945.",
        "The mill was built in the 1820s. It was built in 1874.",
        "The custom dates back to the 16th century. The custom dates back to the 19th century.",
        "The family kept the mill until 1940, when it was sold to the town. It was sold to the town in 1951.",
        "Oak Hall is a stone mill located in Kent. The stone mill is located in Devon.",
        "The author of the play is Ana Ruiz. The author of the play is Tom Bell.",
        "It was the 24th edition of the games. It was the 20th edition of the games.",
        "The arena has a capacity of 20,000 and hosts football. It has a capacity of 35,000.",
        "The flat has one bedroom. The flat has two bedrooms.",
        "Chùa Hải Vân được xây dựng vào thế kỷ 17. Chùa này được xây dựng năm 1920.",
        "Sân Bình An là sân nhà của Đông Hải. Sân Bình An là sân nhà của Tây Sơn.",
    ],
)
def test_what_can_be_true_in_one_way_only(response):
    assert codes(response) == ["contradiction"]


@pytest.mark.parametrize(
    "response",
    [
        "Ana Ruiz was born in Lima. She was born in Peru.",
        "Ana Ruiz was born in 1950. Her son was born in 1975.",
        "The mill was built in the 1820s. It was built in 1824.",
        "The mill was built in 1820. It was built in the early 19th century.",
        "The mill was built in 1820. The chapel was built in 1874.",
        "The mill was sold to Ana Ruiz in 1940. It was sold to Tom Bell in 1951.",
        "The club won the cup in 1997. The club won the cup in 1999.",
        "The next stop of the tour is Hue. The next stop of the tour is Hanoi.",
        "In 1990 the mayor of the town was Ana Ruiz. In 1998 the mayor of the town was Tom Bell.",
        "The arena has a capacity of 20,000 for football. It has a capacity of 35,000 for concerts.",
        "Bake for 10 minutes. Turn the tray. Bake for 20 minutes.",
        "Mia has 15 pens left. She gives away 3 pens. Mia has 12 pens left.",
        "- `eu-north`: 18 minutes.\n- `ap-south`: 64 minutes.",
        "## Basic\nThe price is $10.\n\n## Pro\nThe price is $25.",
        "Chùa Hải Vân được xây dựng vào thế kỷ 17. Chùa này được xây dựng năm 1650.",
    ],
)
def test_what_can_hold_together(response):
    assert codes(response) == []


def test_a_finding_points_at_both_claims():
    result = hw.validate(BACKUPS, None)
    (finding,) = result.findings
    assert finding.span.of(BACKUPS) == "The backup runs every 8 hours"
    assert finding.related.of(BACKUPS) == "The backup runs every 3 hours"
    assert [(c.first, c.second, c.certain) for c in result.consistency.contradictions] == [(0, 2, True)]
    assert not result.passed


def test_another_source_makes_it_only_possible():
    result = hw.validate(FEEDS, None)
    assert [(f.code, f.severity) for f in result.findings] == [("possible_contradiction", "warning")]
    assert [c.certain for c in result.consistency.contradictions] == [False]


def test_a_possible_contradiction_is_dropped_when_the_sources_back_both():
    result = hw.validate(FEEDS, FEEDS)
    assert result.findings == result.consistency.contradictions == []


def test_a_repeated_claim_is_reported_without_a_finding():
    result = hw.validate("The trip takes 2 hours. The trip lasts 120 minutes.", None)
    assert [(pair.first, pair.second) for pair in result.consistency.redundancies] == [(0, 1)]
    assert result.findings == []


def test_the_callers_own_exclusive_names():
    response = "The service queues its jobs in Kafka. The service queues its jobs in RabbitMQ."
    assert codes(response) == []
    assert codes(response, exclusive_names={"queue": ["Kafka", "RabbitMQ"]}) == ["contradiction"]


def test_the_claims_that_the_sources_contradict():
    result = hw.validate(
        "Logs are kept on disk. Backups run every 8 hours.",
        "Backups run every 3 hours. Logs are kept on disk.",
    )
    assert (result.consistency.total_claims, result.consistency.kb_inconsistencies) == (2, [1])


def test_switching_consistency_off_leaves_the_other_findings():
    response, context = f"{BACKUPS} It takes 2 × 3 = 7 minutes [4].", "The backup runs every 3 hours."
    on = hw.validate(response, context)
    off = hw.validate(response, context, settings=hw.Settings(enable_consistency_checks=False))
    assert off.consistency is None
    assert "contradiction" in on.reasons
    assert off.findings == [finding for finding in on.findings if finding.code != "contradiction"] != []


def test_in_parallel_the_result_is_the_same():
    response = f"{BACKUPS} {FEEDS} The gate is open. The gate is not open."
    together = hw.validate(response, None, settings=hw.Settings(consistency_check_parallel=True))
    assert together == hw.validate(response, None)
    assert len(together.findings) == 3


def test_a_conflict_is_found_across_a_long_response():
    filler = " ".join(f"Room {n} has {n + 2} chairs." for n in range(1, 400))
    assert codes(f"The hall opens at 9 am. {filler} The hall opens at 11 am.") == ["contradiction"]
