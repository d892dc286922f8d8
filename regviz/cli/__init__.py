"""The command line: argument parsing and printing."""

import os
import sys
from collections.abc import Sequence

from threadpoolctl import threadpool_limits

from regviz.cli.arguments import parse
from regviz.cli.loading import loading
from regviz.cli.streams import checked_output, choose_encodings
from regviz.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    choose_encodings()
    try:
        with checked_output():
            options = parse(sys.argv[1:] if arguments is None else list(arguments))
            with loading():
                from regviz.cli.commands import COMMANDS
            # A second BLAS thread makes small factorisations many times slower on a busy machine.
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for SciPy's copy, which loads later
            with threadpool_limits(1, "blas"):
                return COMMANDS[options.command](options) or 0
    except InputError as error:
        print(f"regviz: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
