import json

import numpy as np
import pytest

from regviz.data.tables import read_table


def test_published_tables_give_their_rows_and_lines(reference_data, subtests):
    folder = reference_data / "wild"
    for case in json.loads((folder / "expected.json").read_text()):
        with subtests.test(case["file"]):
            table = read_table(folder / case["file"])
            data = table.select([table.find(case["x"])], table.find(case["y"])).data
            assert data.n == case["usable_rows"]
            line = np.polyfit(data.x[:, 0], data.y, 1)
            assert line == pytest.approx([case["slope"], case["intercept"]], rel=1e-9)
