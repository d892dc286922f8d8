"""The window: the only part of regviz that imports Qt."""

from regviz.ui.binding import use_pyside
from regviz.ui.system import require_libraries

require_libraries()
use_pyside()
