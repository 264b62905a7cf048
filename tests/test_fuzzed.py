"""The fuzzer's targets, on the inputs with which it found a fault and on a few new ones."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fuzz.targets import MARKS, TARGETS

WORDS = "Returns take days Step Bước giá đồng tháng not May kg Anna Lee https://example.org/1 et al.".split()


def test_a_fault_that_was_found_stays_fixed(fuzzed_case):
    TARGETS[fuzzed_case["target"]](fuzzed_case["text"])


@pytest.mark.parametrize("target", TARGETS)
@settings(max_examples=25)
@given(pieces=st.lists(st.sampled_from([*MARKS, *(f" {word} " for word in WORDS)]), max_size=30))
def test_each_parser_keeps_its_invariants(target, pieces):
    TARGETS[target]("Returns " + "".join(pieces))
