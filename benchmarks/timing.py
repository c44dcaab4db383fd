"""How every benchmark times and reports."""

import math
import time


def race(*runners, rounds=9):
    """Each runner's best time in milliseconds.

    They take turns, so that all meet the same machine. Each gets a number that no other call
    has, so that it can avoid repeating a frame; an untimed call comes before each timed one.
    """
    best = [math.inf] * len(runners)
    for turn in range(rounds):
        for index, run in enumerate(runners):
            run(2 * turn)
            start = time.perf_counter()
            run(2 * turn + 1)
            best[index] = min(best[index], (time.perf_counter() - start) * 1e3)
    return best


def report(name, ours, theirs=None, peer=""):
    """Prints one row. Above 1x, lightlab is faster."""
    row = f"{name:44} {ours:10.3f} ms"
    print(
        row + (f"   {peer:10} {theirs:10.3f} ms {theirs / ours:7.2f}x" if theirs else ""),
        flush=True,
    )
