import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import lightlab as ll

# As a notebook would have it. Each arrival of the scene leaves a mark, and the picture is black
# unless it is drawn on one thread.
CELL = """
import os, pathlib, uuid
import lightlab as ll

def arrive(folder):
    pathlib.Path(folder, f"{os.getpid()} {uuid.uuid4()}").touch()
    return 0.75

class Gain(float):
    def __reduce__(self):
        return arrive, (MARKS,)

GAIN = Gain(0.75)

@ll.model
def wrapped(s, light, *, wrap=0.5):
    alone = os.getpid() == HOME or ll.info().threads == 1
    return s.albedo * light.color * ll.saturate(light.n_dot_l + wrap) * float(GAIN) * alone
"""
OPTIONS = {"wrap": np.linspace(0, 1, 24), "mesh": ll.meshes.sphere(), "size": 12}


def check_on(executor, tmp_path):
    (marks := tmp_path / "marks").mkdir(parents=True)
    space = {"__name__": "__main__", "MARKS": str(marks), "HOME": os.getpid()}
    exec(CELL, space)
    expected = ll.sweep(space["wrapped"], dtype=np.uint8, **OPTIONS)
    stored = ll.sweep(space["wrapped"], executor=executor, folder=tmp_path / "out", **OPTIONS)
    assert_array_equal(stored, expected)
    processes = [mark.name.split()[0] for mark in marks.iterdir()]
    assert 1 <= len(processes) == len(set(processes)) <= 2
    assert str(os.getpid()) not in processes
    space["GAIN"] = 0.25
    changed = ll.sweep(space["wrapped"], executor=executor, dtype=np.uint8, **OPTIONS)
    assert_array_equal(changed, ll.sweep(space["wrapped"], dtype=np.uint8, **OPTIONS))
    assert not np.array_equal(changed, expected)


@pytest.fixture(scope="module")
def pool():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        yield executor


def test_a_process_pool_draws_a_model_from_a_notebook(pool, tmp_path):
    check_on(pool, tmp_path)


def test_a_workers_error_reaches_the_caller(pool):
    with pytest.raises(ZeroDivisionError):
        ll.sweep(lambda k: ll.Material(albedo=1 / k), k=[1, 0], size=4, executor=pool)


GAIN = 1


def gain():
    """Travels by name, as a function of any module that workers can import."""
    return GAIN


def test_a_worker_with_other_globals_writes_no_frames(pool, tmp_path, monkeypatch):
    monkeypatch.setitem(globals(), "GAIN", 2)
    model = ll.model(lambda s, light: gain() * light.color)
    with pytest.raises(ValueError, match="traces the scene differently"):
        ll.sweep(model, time=[0], size=4, executor=pool, folder=tmp_path)
    assert not list(tmp_path.glob("*.png"))


def test_a_thread_pool_borrows_the_thread_count():
    seen, before = set(), ll.info().threads

    def look(gloss):
        seen.add(ll.info().threads)
        return ll.models.phong(gloss=gloss)

    options = {"gloss": range(1, 20), "size": 8, "mesh": OPTIONS["mesh"]}
    with ThreadPoolExecutor(3) as executor:
        result = ll.sweep(look, executor=executor, **options)
    assert seen == {1, before}
    assert ll.info().threads == before
    assert_array_equal(result, ll.sweep(ll.models.phong, **options))


@pytest.mark.slow
def test_a_dask_cluster_draws_a_model_from_a_notebook(tmp_path):
    from distributed import Client, LocalCluster

    # Without a dashboard's address, the scheduler's web server would listen on every interface.
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=2,
            local_directory=tmp_path,
            worker_dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            **loopback,
        ) as cluster,
        Client(cluster) as client,
    ):
        check_on(client, tmp_path / "client")
        check_on(client.get_executor(), tmp_path / "executor")


@pytest.mark.slow
def test_terms_are_ufuncs_on_dask_and_xarray_arrays():
    import dask.array as da
    import xarray as xr

    cosines, glosses = np.linspace(0, 1, 12, dtype=np.float32), np.float32([2, 20])
    expected = cosines[:, None] ** glosses
    lazy = ll.terms.blinn_phong(da.from_array(cosines[:, None], chunks=5), glosses)
    assert isinstance(lazy, da.Array)
    assert lazy.dtype == np.float32
    np.testing.assert_allclose(lazy.compute(), expected, atol=1e-6)
    by_angle = xr.DataArray(cosines, dims="angle").chunk(5)
    labelled = ll.terms.blinn_phong(by_angle, xr.DataArray(glosses, {"gloss": glosses}))
    assert labelled.dims == ("angle", "gloss")
    assert labelled.chunks
    np.testing.assert_allclose(labelled, expected, atol=1e-6)


def test_terms_travel_to_other_processes(pool):
    assert pool.submit(ll.terms.half_lambert, 0.5).result() == 0.75
