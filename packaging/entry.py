"""Where a built app starts."""

import os
import sys

from regviz.cli import main

if sys.stdout is None or sys.stderr is None:  # a windowed program on Windows has neither
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115

if sys.argv[1:] == ["--self-check"]:
    import self_check

    self_check.main()
else:
    sys.exit(main())
