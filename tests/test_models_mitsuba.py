"""Microfacet terms and models against Mitsuba 3."""

import importlib.util
import json
import subprocess
import sys

import mitsuba_values
import pytest
from numpy.testing import assert_allclose

# The first four of each list that mitsuba_values.py prints, from Mitsuba 3.9.1.
RECORDED = {
    "ggx D": [0.6124021, 0.1670609, 0.06000518, 0.757222],
    "beckmann D": [0.8976513, 0.02940249, 0.0, 1.10659],
    "ggx G": [0.8377358, 0.875602, 0.4611075, 0.9478659],
    "beckmann G": [0.9907874, 0.9974549, 0.7768635, 1.0],
    "ggx correlated G": [0.8413122, 0.8772476, 0.5130959, 0.9481379],
    "beckmann correlated G": [0.9907874, 0.9974549, 0.7873154, 1.0],
    "anisotropic D": [0.3363362, 0.07415801, 0.06068176, 0.483178],
    "anisotropic G1": [0.7643542, 0.9945288, 0.5884418, 0.9764891],
    "dielectric F": [0.1188794, 0.04257382, 0.2543337, 0.05490726],
    "dielectric F from inside": [1.0, 0.03009438, 1.0, 0.5335674],
    "conductor F": [0.9439932, 0.9513671, 0.94251, 0.9493753],
    "ggx conductor": [0.1079592, 0.04169322, 0.01803578, 0.1208849],
    "beckmann conductor": [0.1773611, 0.003259056, 0.0, 0.185806],
    "disney metal": [0.03972879, 0.009912443, 0.002083029, 0.04054379],
    "disney diffuse": [0.05415945, 0.1078718, 0.03651364, 0.08463936],
    "disney subsurface": [0.05709315, 0.1005897, 0.06637938, 0.0662635],
    "disney sheen": [0.002876006, 1.073629e-05, 0.0001744926, 5.310029e-05],
}


def agree(theirs):
    ours = mitsuba_values.ours()
    assert ours.keys() == theirs.keys()
    for name, values in theirs.items():
        assert_allclose(ours[name][: len(values)], values, rtol=2e-5, atol=1e-7, err_msg=name)


def test_against_recorded_values():
    agree(RECORDED)


@pytest.mark.skipif(not importlib.util.find_spec("mitsuba"), reason="Mitsuba 3 is not installed")
def test_against_mitsuba_itself():
    printed = subprocess.check_output([sys.executable, mitsuba_values.__file__], text=True)
    agree(json.loads(printed.splitlines()[-1]))
