import json
from pathlib import Path

import numpy as np

from regviz.lessons.files import load_lesson

KEPT = Path(__file__).with_name("version-1.regviz-lesson")


def kept_content():
    return json.loads(KEPT.read_text(encoding="utf-8"))


def loaded(content, folder):
    path = folder / "mine.regviz-lesson"
    path.write_text(json.dumps(content), encoding="utf-8")
    return load_lesson(path)


def wobbly_staircase(seed, jumps=(1.5, 3.0)):
    """1-NN for (1, 1), (2, 2) and (4, 4) by an unsteady hand: the jumps lean and miss a little, the levels drift."""
    random = np.random.default_rng(seed)
    first, second = np.array(jumps) + random.uniform(-0.12, 0.12, 2)
    x = np.linspace(0.7, 4.6, 60)
    y = np.interp(x, [first - 0.1, first + 0.1, second - 0.12, second + 0.12], [1, 2, 2, 4])
    drift = 0.12 * np.sin(3 * x + random.uniform(0, 6))
    return x + random.normal(0, 0.015, 60), y + drift + random.normal(0, 0.035, 60)
