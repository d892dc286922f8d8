"""Finding the files that ship with the app."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel and a frozen build hold them inside the package; a checkout holds them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent

RESOURCES = _ROOT / "resources"
MANUAL = _ROOT / "docs"
