"""Small tables of kinds that mislead a reader. Some can be read in two ways, and allow a refusal or a note."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from regviz.data.tables import read_table
from regviz.errors import InputError

FOLDER = Path(__file__).with_name("typed")
CASES = {case["file"]: case for case in json.loads((FOLDER / "expected.json").read_bytes())}


@pytest.mark.parametrize("name", CASES)
def test_a_table_gives_its_line_or_says_why_not(name):
    case = CASES[name]
    try:
        table = read_table(FOLDER / name)
        chosen = table.select([table.find(case["x"])], table.find(case["y"]))
    except InputError as refusal:
        assert "ambiguous" in case and re.search(case.get("mentions", "Pass --"), str(refusal))
        return
    if not re.search(case.get("mentions", "(?!)"), " ".join(chosen.notes)):
        assert chosen.data.n == case["usable_rows"]
        line = np.polyfit(chosen.data.x[:, 0], chosen.data.y, 1)
        assert line == pytest.approx([case["slope"], case["intercept"]], rel=1e-9)
