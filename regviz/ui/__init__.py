"""The window: the only part of regviz that imports Qt."""

import PySide6  # noqa: F401  # before pyqtgraph, which would prefer PyQt6

from regviz.ui.system import require_libraries

require_libraries()
