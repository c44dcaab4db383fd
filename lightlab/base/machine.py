"""The threads and the SIMD tier that the C core runs on."""

import os
from typing import NamedTuple

from lightlab import _core
from lightlab.base import arguments, limits


class Info(NamedTuple):
    """How the core runs here. `tiers` are all that this processor and this build allow."""

    tier: str
    lanes: int
    threads: int
    tiers: tuple[str, ...]


def info() -> Info:
    """The SIMD tier, its float32 lanes, and the number of threads. "scalar" is the slow tier."""
    return Info(*_core.settings(), _core.TIERS)


def set_threads(count: int | None) -> None:
    """Sets how many threads draw and evaluate. None is one for each core that this process may use.

    Results are the same for any count.
    """
    if count is None:
        affinity = getattr(os, "sched_getaffinity", None)
        count = min(len(affinity(0)) if affinity else os.cpu_count() or 1, limits.THREADS)
    _core.set_threads(arguments.integer("count", count, 1, limits.THREADS))


def start() -> None:
    """Applies the defaults, or LIGHTLAB_THREADS and LIGHTLAB_TIER."""
    threads = os.environ.get("LIGHTLAB_THREADS", "").strip()
    if threads and not (threads.isdecimal() and 1 <= int(threads) <= limits.THREADS):
        raise ValueError(f"LIGHTLAB_THREADS must be from 1 to {limits.THREADS}, not {threads!r}")
    set_threads(int(threads) if threads else None)
    if tier := os.environ.get("LIGHTLAB_TIER"):
        _core.set_tier(arguments.word("LIGHTLAB_TIER", tier, _core.TIERS))
