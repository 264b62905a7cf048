import pytest

import holdwater as hw

JOBS = {
    "jobs": [
        {"name": "lint", "status": "passed"},
        {"name": "tests", "status": "failed"},
        {"name": "deploy", "status": "skipped"},
    ]
}
CHECKS = {"checks": [{"name": "firewall", "passed": True}, {"name": "encryption", "passed": False}]}
CARD = {"balance": 842.5, "autopay": {"enabled": True}}
PARK = {"park": "Elk Lake", "campfires": False, "dogs": False, "cats": True}
DUTY = {"duty": 27, "paid": False}
ROOMS = {"phong": [{"ten": "Hoa Sen", "huong": "hướng biển"}, {"ten": "Hoa Mai", "huong": "hướng núi"}]}
ORDER = {"items": [{"name": "Mug", "qty": 2, "price": 8.5}, {"name": "Plate", "qty": 1, "price": 12}]}
DON_HANG = {
    "trang_thai": "đang giao",
    "san_pham": [
        {"ten": "Áo thun", "so_luong": 2, "gia": 150000},
        {"ten": "Mũ", "so_luong": 1, "gia": 80000},
    ],
}
STRICT = hw.Settings(strictness="strict")


@pytest.mark.parametrize(
    ("context", "response", "words"),
    [
        (JOBS, "The lint job failed.", "failed"),
        (JOBS, "- lint: passed\n- deploy: passed", "passed"),
        (ROOMS, "Phòng Hoa Mai có hướng biển.", "biển"),
        (CHECKS, "The firewall check failed.", "failed"),
        (CARD, "Your autopay is switched off.", "autopay is switched off"),
        ({"coversBattery": True}, "Battery: not covered", "Battery: not covered"),
    ],
)
def test_a_field_is_held_to_its_own_record(context, response, words):
    (finding,) = hw.validate(response, context, settings=STRICT).findings
    assert finding.code == "contradicts_source"
    assert words in finding.span.of(response)


@pytest.mark.parametrize(
    ("context", "response"),
    [
        (JOBS, "The lint job passed, the tests failed and deploy was skipped."),
        (JOBS, "Deploy was skipped because the tests failed."),
        (JOBS, "The lint job has not failed."),
        (ROOMS, "Phòng Hoa Mai có hướng núi, còn phòng Hoa Sen có hướng biển."),
        (CHECKS, "The firewall check passed, but the encryption check failed."),
        (CARD, "Your autopay is on."),
        (PARK, "Campfires are banned at Elk Lake."),
        (PARK, "Cats are allowed, dogs are not."),
        ({"status": "suspended", "reason": "card expired"}, "Your card has expired."),
        (ORDER, "The total is $29.00."),
        (DON_HANG, "Tổng cộng là 380.000 đồng."),
        (DUTY, "The duty of 27 needs to be paid."),
    ],
)
def test_a_true_account_of_records_passes(context, response):
    result = hw.validate(response, context)
    assert result.passed, str(result)


@pytest.mark.parametrize(
    ("context", "response"), [(ORDER, "The total is $31.70."), (DON_HANG, "Tổng cộng là 397.000 đồng.")]
)
def test_a_wrong_total_of_a_list_fails(context, response):
    assert not hw.validate(response, context)
