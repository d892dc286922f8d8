import pytest

from tests.fuzz import PARSERS, outcomes


@pytest.mark.parametrize("name", PARSERS)
def test_damaged_input_gives_a_result_or_a_refusal(name, tmp_path):
    assert [(given, fault) for given, fault, _ in outcomes(name, 12, 0, tmp_path) if fault] == []
