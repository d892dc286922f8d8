"""The real command, stopped once the fit has first been painted. Prints the clock and the memory as JSON."""

import json
import os
import resource
import time

from regviz.cli import main
from regviz.cli.loading import loading

with loading():  # as the command would
    from regviz.ui.widgets import plot

paint = plot._Layer.paint


def report():
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(json.dumps({"clock": time.monotonic(), "memory": memory}), flush=True)
    os._exit(0)


def watched(layer, *arguments):
    paint(layer, *arguments)
    if layer is layer._plot._layers.get("fit"):
        plot.pg.QtCore.QTimer.singleShot(0, report)


plot._Layer.paint = watched
main([])
