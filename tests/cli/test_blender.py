"""One scene, as Blender exported it to GLB and by each of its OBJ exporters, is one picture. See blender/record.py."""

from pathlib import Path

import numpy as np
import pytest
from program import picture

RECORDED = Path(__file__).parent / "blender"
# In the order of the grid.
DOMES = [line[2:] for line in (RECORDED / "plain.obj").read_text().splitlines() if line.startswith("o ")]
COLUMNS, CELL = 5, 32
CAMERA = "--eye 4,-3,20 --target 4,-3,0 --up 0,1,0 --ortho 8 --size 160x128 --aa 1"
# What an exporter has no statement for.
UNWRITTEN = {"physical": set(), "plain": {"coated", "glass"}, "legacy": {"coated", "glass", "painted"}}


def domes(name, look):
    whole = picture(f"{RECORDED / name} {CAMERA} {look}")
    corners = [(CELL * (i // COLUMNS), CELL * (i % COLUMNS)) for i in range(len(DOMES))]
    return {dome: whole[y : y + CELL, x : x + CELL] for dome, (y, x) in zip(DOMES, corners, strict=True)}


@pytest.mark.parametrize("look", ["--shading unlit", "", "--lights head"])
@pytest.mark.parametrize("exporter", UNWRITTEN)
def test_an_obj_looks_as_the_glb_does(exporter, look):
    expected, found = domes("scene.glb", look), domes(f"{exporter}.obj", look)
    errors = {dome: np.abs(found[dome] - expected[dome]).max() for dome in set(DOMES) - UNWRITTEN[exporter]}
    assert {dome: error for dome, error in errors.items() if error > 1} == {}


def test_the_domes_show_their_materials():
    assert (domes("plain.obj", "--shading unlit")["glossy"] == (200, 100, 50, 255)).all()
    assert len({dome.tobytes() for dome in domes("physical.obj", "").values()}) == len(DOMES)
