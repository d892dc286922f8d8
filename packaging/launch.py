"""Runs regviz from this checkout, with nothing installed but Python.

    python3 packaging/launch.py [ARGUMENTS]            the app and its command line
    python3 packaging/launch.py test [PYTEST ARGUMENTS]
    python3 packaging/launch.py lint | benchmark | build

This file keeps to syntax that every Python reads, so that an old one can say what is wrong.
"""

import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        "regviz needs Python 3.11 or later, and this is " + sys.version.split()[0] + ". Run it with a newer one:\n"
        "  Ubuntu 22.04: sudo apt-get install python3.11-venv, then use python3.11\n"
        "  Red Hat 9:    sudo dnf install python3.12, then use python3.12\n"
        "  Windows:      winget install Python.Python.3.13, then use py -3.13\n"
        "  macOS:        brew install python@3.13, then use python3.13"
    )

from tasks import main

sys.exit(main(sys.argv[1:]))
