import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
    database=None,
)
settings.load_profile("seeded")

CASES = Path(__file__).with_name("cases")


def pytest_generate_tests(metafunc):
    """A test with an argument such as `support_case` runs once for each row of cases/support.jsonl."""
    for name in metafunc.fixturenames:
        if name.endswith("_case"):
            lines = (CASES / f"{name.removesuffix('_case')}.jsonl").read_text(encoding="utf-8").splitlines()
            metafunc.parametrize(name, [_case(json.loads(line)) for line in lines])


def _case(row):
    marks = [pytest.mark.xfail(reason=row["known_miss"], strict=True)] if "known_miss" in row else []
    return pytest.param(row, id=row["id"], marks=marks)
