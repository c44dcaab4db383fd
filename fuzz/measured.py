"""Damages measured-BRDF files at random, and loads them.

Each must be refused with a ValueError, or give a model whose light is finite and not negative:
quickly, and with no warning. Usage: python fuzz/measured.py [seconds] [first seed]
"""

import itertools
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

import numpy as np

import lightlab as ll
from lightlab.files import merl, tensor_file

MOST_SECONDS = 3
ODD_FLOATS = [0, -1, 1e-45, 1e-30, 1e-7, 1e12, -1e12, 3e38, 1e300, np.inf, -np.inf, np.nan]
ODD_COUNTS = [0, 1, 2, 3, 255, 2**16 - 1, 2**31, 2**32, 2**63, 2**64 - 1]
TYPES = ["u1", "i1", "u2", "i4", "u8", "i8", "f2", "f4", "f8"]


def rgl_fields(random):
    """Those of a small, sound file: isotropic, or anisotropic with any symmetry."""
    turns, tilts, rows, columns = random.integers([1, 1, 2, 2], 6)
    return {
        "phi_i": np.linspace(-np.pi, random.choice([-0.5, 0, 1]) * np.pi, turns),
        "theta_i": np.linspace(0, 1.5, tilts),
        "ndf": random.random((2, columns)),
        "sigma": random.random((rows, 2)),
        "vndf": random.random((turns, tilts, rows, columns)),
        "rgb": random.random((turns, tilts, 3, columns, rows)),
        "jacobian": np.ones(1, np.uint8),
    }


def damaged_field(values, random):
    match random.integers(6):
        case 0:
            return values.astype(random.choice(TYPES))
        case 1:
            return random.random(random.integers(0, 4, random.integers(7)))
        case 2:
            return np.full(values.shape, random.choice(ODD_FLOATS))
        case 3:
            return values * random.choice(ODD_FLOATS)
        case 4:
            return values.T
    return np.where(random.random(values.shape) < 0.3, random.choice(ODD_FLOATS), values)


def damage_bytes(data, random):
    at = random.integers(1 + min(len(data), random.choice([32, 400, len(data)])))
    match random.integers(5):
        case 0:
            del data[at:]
        case 1:
            data[at:at] = random.bytes(random.integers(1, 9))
        case 2:
            data[at : at + 1] = random.bytes(1)
        case 3:
            data[at : at + 8] = ODD_COUNTS[random.integers(len(ODD_COUNTS))].to_bytes(8, "little")
        case 4:
            at += (4 - at) % 8  # where a MERL file's numbers start
            data[at : at + 8] = np.float64(random.choice(ODD_FLOATS)).tobytes()


def damaged_file(seed):
    random = np.random.default_rng(seed)
    if seed % 100 == 99:  # these are slow, at 35 MB
        level = random.choice([100.0, random.choice(ODD_FLOATS)])
        data = bytearray(merl.MAGIC + np.full(3 * 90 * 90 * 180, level).tobytes())
    else:
        fields = rgl_fields(random)
        with np.errstate(all="ignore"):
            for name in random.choice(list(fields), random.integers(4)):
                fields[name] = np.asarray(damaged_field(fields[name], random))
        data = bytearray(tensor_file.encode(fields))
    for _ in range(random.choice([0, 0, 1, 3])):
        damage_bytes(data, random)
    return data


def attempt(seed, path):
    """Whether the file of that seed loaded. Raises if it broke a rule."""
    path.write_bytes(damaged_file(seed))
    start = time.process_time()
    with warnings.catch_warnings(action="error"):
        try:
            model, refusal = ll.load_brdf(path), ""
        except ValueError as error:
            model, refusal = None, str(error)
        assert time.process_time() - start < MOST_SECONDS
        if model is None:
            reason = refusal.removeprefix(f"cannot read the BRDF {path}: ")
            assert reason.startswith(("it ", "its ", "the angles ")), refusal
            return False
        axes = np.vstack([np.eye(3), -np.eye(3), np.random.default_rng(0).normal(size=(30, 3))])
        for directions in (axes, axes.astype(np.float32)):
            light = model.evaluate((0, 0, 1), directions, directions[:, None])
            assert np.isfinite(light).all()
            assert light.min() >= 0
    return True


def main(seconds=60, first=0):
    end, loaded, finds = time.monotonic() + seconds, 0, []
    with tempfile.TemporaryDirectory() as folder:
        for seed in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(first)):
            try:
                loaded += attempt(seed, Path(folder) / "damaged.bsdf")
            except Exception:
                finds.append(seed)
                print(f"seed {seed}: {traceback.format_exc(limit=-1)}", flush=True)
    print(f"{seed + 1 - first:,} files, {loaded:,} loaded, {len(finds)} finds")
    return bool(finds)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
