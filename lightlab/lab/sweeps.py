"""Grids of renders, in memory or in a folder, on this machine or on many."""

import contextlib
import importlib.metadata
import math
import os
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from lightlab.base import arguments, images, machine, optional
from lightlab.base.saving import PathLike
from lightlab.lab import executors
from lightlab.lab.fingerprint import Fingerprints
from lightlab.lab.sweep_folder import Folder
from lightlab.lab.sweep_plan import Plan, setting
from lightlab.lab.sweep_result import Sweep
from lightlab.rendering import display
from lightlab.rendering.renderer import Renderer, Size

__all__ = ["Sweep", "sweep"]

ARRAY_BYTES = 2**33
_BATCH_FRAMES, _BATCH_BYTES = 32, 2**24
_QUIET_SECONDS = 2


def sweep(
    subject: Any = None,
    /,
    *,
    parameters: Mapping[str, Iterable[Any]] | None = None,
    mesh: Any = None,
    scene: Any = None,
    size: Size = 256,
    samples: int = 4,
    dtype: DTypeLike | None = None,
    exposure: float = 0.0,
    tone_map: str | None = None,
    folder: PathLike | None = None,
    executor: Any = None,
    progress: bool = True,
    **axes: Iterable[Any],
) -> Sweep:
    """Renders every combination of the values on the axes, such as `gloss=[5, 20, 80]`.

    `subject` is a scene, or a model, a material or a shader, shown on the showpiece, a `mesh` or a
    `scene`. An axis is a parameter, an input of `Material`, `model`, `light`, `camera`, `ambient`,
    `background` or `time`; a dict labels its values. `parameters` holds axes whose names are taken.
    `subject` may also be a function that takes any axes by keyword and returns one of those things.

    Frames are float32 in memory, and uint8 PNG files in a `folder`, where float32 means EXR. Run
    again, a folder's sweep makes only the missing frames. `executor` is a pool or a Dask client.
    `exposure` and `tone_map` apply wherever frames become bytes.
    """
    if not isinstance(parameters, Mapping | None):
        raise TypeError(f"parameters must be a dict of lists, not {arguments.describe(parameters)}")
    if not isinstance(folder, str | os.PathLike | None):
        raise TypeError(f"folder must be a folder's name, not {arguments.describe(folder)}")
    if dtype is None:
        dtype = np.float32 if folder is None else np.uint8
    renderer = Renderer(size, samples=samples, dtype=dtype)
    look, progress = display.checked(exposure, tone_map), arguments.flag("progress", progress)
    if executor is not None:
        executors.workers(executor)
    plan = Plan(subject, setting(mesh, scene), parameters or {}, axes)
    job = _Job(plan, renderer, look, encodes=folder is not None)
    settings = {
        "axes": list(plan.labels.items()),
        "size": renderer.size,
        "samples": renderer.samples,
        "dtype": renderer.dtype.name,
        "exposure": look[0],
        "tone_map": look[1],
        "color_space": plan.scene(0).color_space,
    }
    if folder is not None:
        settings["lightlab"] = importlib.metadata.version("lightlab-shading")
        settings["scenes"] = plan.fingerprint()
        files = Folder(folder, settings)
        _make(job, files.begin(), executor, progress, files.write)
        return Sweep(settings, files)
    if (needed := plan.count * job.frame_bytes) > ARRAY_BYTES:
        raise ValueError(
            f"these {plan.count:,} frames would take {needed / 2**30:.0f} GiB, over the limit of "
            f"{ARRAY_BYTES // 2**30} GiB in memory; give the sweep a folder, or a smaller size"
        )
    frames = np.empty((plan.count, *renderer.size[::-1], 4), renderer.dtype)
    _make(job, range(plan.count), executor, progress, frames.__setitem__)
    return Sweep(settings, frames.reshape(*plan.shape, *frames.shape[1:]))


class _Job:
    """Called with frames' numbers, it gives their pixels, or their files' bytes if it `encodes`."""

    def __init__(
        self, plan: Plan, renderer: Renderer, look: tuple[float, str], *, encodes: bool
    ) -> None:
        self.plan, self.encodes = plan, encodes
        self._size, self._samples, self._dtype = renderer.size, renderer.samples, renderer.dtype
        self._look = None if look == (0, "none") or self._dtype != np.uint8 else look
        self.frame_bytes = math.prod(self._size) * 4 * self._dtype.itemsize

    def __call__(self, numbers: Sequence[int]) -> list[Any]:
        frames = self.frames(numbers)
        return list(map(self.encoded, frames) if self.encodes else frames)

    def frames(self, numbers: Sequence[int]) -> Iterator[NDArray[Any]]:
        """Their pixels, one frame at a time."""
        dtype = np.float32 if self._look else self._dtype
        renderer = Renderer(self._size, samples=self._samples, dtype=dtype)
        for number in numbers:
            frame = renderer.render(self.plan.scene(number))
            if self._look:
                yield frame.image(exposure=self._look[0], tone_map=self._look[1])
            else:
                yield frame.color

    def encoded(self, pixels: NDArray[Any]) -> bytes:
        """The file of a frame."""
        return images.png_bytes(pixels) if self._dtype == np.uint8 else images.exr_bytes(pixels)

    def __getstate__(self) -> tuple[dict[str, Any], str | None]:
        return self.__dict__, self._witness()

    def __setstate__(self, state: tuple[dict[str, Any], str | None]) -> None:
        self.__dict__.update(state[0])
        if self._witness() != state[1]:
            raise ValueError(
                "a worker traces the scene differently: the module that defines its model is "
                "another version there, or has other globals. Start new workers"
            )

    def _witness(self) -> str | None:
        """Functions of an importable module travel by name, so a worker may run an older one."""
        # What a function builds there may differ in its last bits, so only plain scenes count.
        if not self.encodes or self.plan.function:
            return None
        return Fingerprints()([item.materials for item in self.plan.scene(0).objects])


def _make(
    job: _Job,
    numbers: Sequence[int],
    executor: Any,
    progress: bool,
    keep: Callable[[int, Any], None],
) -> None:
    """Hands each of `numbers` to `keep`, with its frame."""
    if not numbers:
        return
    made = _here(job, numbers) if executor is None else _elsewhere(job, numbers, executor)
    total = job.plan.count
    with contextlib.closing(made):
        frames = _counted(made, total - len(numbers), total) if progress else made
        for number, frame in zip(numbers, frames, strict=True):
            keep(number, frame)


def _here(job: _Job, numbers: Sequence[int]) -> Generator[Any]:
    if not job.encodes:
        yield from job.frames(numbers)
        return
    # Compressing a frame takes longer than drawing it, so that is shared among threads too.
    with ThreadPoolExecutor(threads := machine.info().threads) as pool:
        yield from executors.in_order(
            lambda pixels: pool.submit(job.encoded, pixels), job.frames(numbers), threads
        )


def _elsewhere(job: _Job, numbers: Sequence[int], executor: Any) -> Generator[Any]:
    even_share = len(numbers) // (4 * executors.workers(executor))
    step = max(min(_BATCH_FRAMES, _BATCH_BYTES // job.frame_bytes, even_share), 1)
    batches = (tuple(numbers[start : start + step]) for start in range(0, len(numbers), step))
    with contextlib.closing(executors.run(executor, job, batches)) as results:
        for frames in results:
            yield from frames


def _counted(items: Iterator[Any], done: int, total: int) -> Iterator[Any]:
    """`items`, with a progress bar once they have taken a while."""
    start = time.monotonic()
    for item in items:
        yield item
        done += 1
        if done < total and time.monotonic() - start > _QUIET_SECONDS:
            try:
                bar = optional.require("tqdm.auto", "A progress bar").tqdm
                items = bar(items, initial=done, total=total, unit="frame")
            except ImportError as error:  # That is no reason to lose a long run.
                warnings.warn(str(error), stacklevel=4)
            yield from items
            return
