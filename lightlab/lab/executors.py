"""Runs one job's batches on an executor. The job travels once to each worker."""

import contextlib
import functools
import itertools
import os
import pickle
import tempfile
import threading
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from lightlab.base import arguments, machine
from lightlab.shading.cache import Cache

# Enough that no worker waits for its next batch, and so few that memory stays bounded.
_BATCHES_PER_WORKER = 3


def workers(executor: Any) -> int:
    """How many batches `executor` runs at once."""
    if _is_dask(executor):
        return sum(_client(executor).nthreads().values()) or 1
    if not callable(getattr(executor, "submit", None)):
        raise TypeError(
            "executor must be a concurrent.futures executor or a Dask Client, "
            f"not {arguments.describe(executor)}"
        )
    return getattr(executor, "_max_workers", None) or os.cpu_count() or 1


def run[Batch, Result](
    executor: Any, job: Callable[[Batch], Result], batches: Iterable[Batch]
) -> Generator[Result]:
    """`job(batch)` for each batch, in order. Closing the iterator cancels what has not begun."""
    with _shipped(executor, job) as submit:
        yield from in_order(submit, batches, workers(executor))


def in_order[Batch](
    submit: Callable[[Batch], Any], batches: Iterable[Batch], workers: int
) -> Generator[Any]:
    """The result of each batch's future. Only a few for each worker are submitted ahead."""
    pending: deque[Any] = deque()
    remaining = iter(batches)
    try:
        while True:
            room = _BATCHES_PER_WORKER * workers - len(pending)
            pending.extend(map(submit, itertools.islice(remaining, room)))
            if not pending:
                return
            yield pending[0].result()
            pending.popleft()
    finally:
        for future in pending:
            future.cancel()


def _is_dask(executor: Any) -> bool:
    return hasattr(_client(executor), "scatter")


def _client(executor: Any) -> Any:
    """The client behind what Dask's `get_executor` gives."""
    return getattr(executor, "_client", executor)


@contextlib.contextmanager
def _shipped(executor: Any, job: Callable[[Any], Any]) -> Iterator[Callable[[Any], Any]]:
    """Yields a function that submits a batch, and no more of the job than a reference to it."""
    if isinstance(executor, ThreadPoolExecutor):
        yield lambda batch: executor.submit(_on_one_thread()(job), batch)
        return
    from lightlab.base import pickling

    data, token = pickling.dumps(job), uuid.uuid4().hex
    if _is_dask(executor):
        submit = functools.partial(_client(executor).submit, pure=False)
        # Dask would rather a large job were scattered, but then it could be lost with a worker.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            parcel = submit(bytes, data)
        yield functools.partial(submit, _work, token, parcel)
    else:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            (path := Path(folder, "job")).write_bytes(data)
            yield functools.partial(executor.submit, _work, token, path)


# The rest runs in the workers.
_jobs = Cache[Callable[[Any], Any]](2)
_lock = threading.Lock()
_counts_before: list[int] = []  # The thread count that each running batch found.


def _work(token: str, parcel: bytes | Path, batch: Any) -> Any:
    with _on_one_thread():
        with _lock:
            job = _jobs.get(token) or _jobs.add(
                token, pickle.loads(parcel.read_bytes() if isinstance(parcel, Path) else parcel)
            )
        return job(batch)


@contextlib.contextmanager
def _on_one_thread() -> Iterator[None]:
    """The executor fills the cores already. The last batch to end restores the count."""
    with _lock:
        _counts_before.append(machine.info().threads)
        machine.set_threads(1)
    try:
        yield
    finally:
        with _lock:
            machine.set_threads(_counts_before.pop())
