"""The command line: argument parsing and printing."""

import io
import os
import sys
from collections.abc import Sequence

from threadpoolctl import threadpool_limits

from regviz.cli.arguments import parse
from regviz.cli.commands import COMMANDS
from regviz.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console that lacks λ must not stop the output
    options = parse(sys.argv[1:] if arguments is None else list(arguments))
    try:
        # A second BLAS thread makes small factorisations many times slower on a busy machine.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for SciPy's copy, which loads later
        with threadpool_limits(1, "blas"):
            return COMMANDS[options.command](options) or 0
    except InputError as error:
        print(f"regviz: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
