"""One name, one thing."""

import ast
from collections import Counter
from pathlib import Path

import regviz


def test_no_two_classes_share_a_name():
    modules = (ast.parse(path.read_text(encoding="utf-8")) for path in Path(regviz.__file__).parent.rglob("*.py"))
    names = Counter(node.name for module in modules for node in module.body if isinstance(node, ast.ClassDef))
    assert len(names) > 100 and [name for name, count in names.items() if count > 1 and name[0] != "_"] == []
