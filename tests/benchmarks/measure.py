"""Shared by the benchmarks: samples, timing and tables."""

import itertools
import multiprocessing
import statistics
import time

import numpy as np

import regviz

FOLDS = 10
LONGEST = 60  # seconds for any one job
_seeds = itertools.count(time.time_ns() % 2**32)


def sample(n, layout="uniform", inputs=1):
    """A noisy sine that no run has seen before."""
    rng = np.random.default_rng(next(_seeds))
    if layout == "skewed":  # correlated log-normal inputs, and noise with heavy tails
        logs = 0.5 * (0.7 * rng.normal(size=(n, 1)) + 0.7 * rng.normal(size=(n, inputs)))
        return np.exp(logs), 5 + 3 * np.sin(2 * logs).mean(axis=1) + 0.4 * rng.standard_t(3, n)
    x = rng.uniform(0, 10, (n, inputs))
    if layout == "tied":
        x = np.round(x, 1)
    elif layout == "clustered":
        x = rng.choice([1.0, 2.0, 6.0, 9.0], (n, inputs)) + rng.normal(0, 0.05, (n, inputs))
    return x, 5 + 3 * np.sin(0.2 * np.pi * x).mean(axis=1) + rng.normal(0, 0.6, n)


def ten_folds():
    """With a new seed, so that dealing them is part of every call."""
    return regviz.KFold(FOLDS, seed=next(_seeds) % 2**31)


def within(seconds, measure):
    """What `measure` returns in a process of its own, or infinity if one run takes longer than this."""
    context = multiprocessing.get_context("fork")
    answers, sender = context.Pipe(duplex=False)
    (child := context.Process(target=lambda: sender.send(measure()))).start()
    child.join(seconds + 7)  # a quick run is repeated
    if child.exitcode:
        raise RuntimeError("The job failed.")
    child.kill()
    return answers.recv() if answers.poll() else np.inf


def median_ms(work, make=tuple, budget=1.0, most=25, clock=time.process_time):
    """The median time of work(*make()), with `make` off the clock. A first run warms up, unless it is slow."""
    times, deadline = [], time.perf_counter() + budget
    while len(times) <= most and (time.perf_counter() < deadline or (len(times) < 4 and times[-1] < 2)):
        arguments = make()
        start = clock()
        work(*arguments)
        times.append(clock() - start)
    return 1e3 * statistics.median(times[1:] or times)


def shown(value):
    if not isinstance(value, float):
        return f"{value:,}" if isinstance(value, int) else str(value)
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}" if value < 1 else f"{value:.1f}"


def print_table(title, headings, rows):
    """A Markdown table, a row at a time."""
    print(f"\n### {title}\n\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(shown, row))} |", flush=True)
