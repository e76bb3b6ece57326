"""Large primitives and Draco meshes are unpacked on several threads, which must change nothing."""

import os
import struct
from pathlib import Path

import numpy as np
import pytest
from document import Document
from oracle import assert_drawn_as_specified
from program import files, run

SIDE = 15  # vertices, which makes 1176 corners: enough to be worth a thread
GRID = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)
INDICES = np.stack(
    [GRID[:-1, :-1], GRID[:-1, 1:], GRID[1:, 1:], GRID[:-1, :-1], GRID[1:, 1:], GRID[1:, :-1]], 2
).ravel()
needs_draco = pytest.mark.skipif(os.environ.get("FRUSTA_HAS_DRACO") == "0", reason="built without Draco")


def sheet(number):
    """Each is rough in its own way, and has its own place."""
    y, x = np.divmod(GRID.ravel(), SIDE)
    bumps = np.random.default_rng(number).random(GRID.size)
    return np.stack([x + number % 3 * SIDE, y + number // 3 * SIDE, bumps], 1)


def sheets(count, **members):
    document = Document()
    primitives = [document.primitive(sheet(i), INDICES, **members) for i in range(count)]
    document.add("nodes", mesh=document.add("meshes", primitives=primitives))
    return document, primitives


def on_any_threads(arguments, status=0):
    """What a run says, once it has been seen to say and write the same on 1, 2 and 5 threads."""
    outputs = "--size 96x96 -o c.png --depth d.npy --ids i.npy --face-ids f.npy --normals n.npy"
    results = [(run(f"render {arguments} {outputs} --threads {n}", status).stderr, files()) for n in (1, 2, 5)]
    assert results[0] == results[1] == results[2]
    return results[0][0].decode()


def test_every_kind_keeps_its_place():
    document, primitives = sheets(3)
    primitives.insert(1, document.primitive())
    primitives.append(primitives[0] | {"material": document.add("materials")})
    shared = primitives[0]["indices"]
    lift = document.accessor(np.tile([0, 0, 4], (GRID.size, 1)))
    morphed = document.mesh(sheet(3), shared, targets=[{"POSITION": lift}])
    document.add("nodes", mesh=morphed, weights=[1])
    document.add("nodes", mesh=morphed, weights=[0.5], translation=[SIDE, 0, 0])
    bound = {"JOINTS_0": document.accessor(np.zeros((GRID.size, 4)), "u1"), "WEIGHTS_0": [[1, 0, 0, 0]] * GRID.size}
    joint = document.add("nodes", translation=[0, 0, 3])
    skin = document.add("skins", joints=[joint], inverseBindMatrices=document.accessor([np.eye(4)]))
    document.add("nodes", mesh=document.mesh(sheet(5), shared, **bound), skin=skin)
    document.shape(sheet(6)[INDICES], None)
    assert on_any_threads(document.save()) == ""
    assert_drawn_as_specified("model.gltf", size=24)


def test_faces_are_numbered_on_through_several_batches():
    document, primitives = sheets(300)
    primitives.insert(7, {"attributes": {}})
    primitives[280]["attributes"]["POSITION"] = document.accessor(sheet(279) * np.nan)
    first, second = on_any_threads(f"{document.save()} --eye 37,1492,9 --target 37,1492,0 --ortho 12").splitlines()
    assert "primitives[7]: has no POSITION" in first
    assert f"left out {len(INDICES) // 3} of the primitives" in second
    assert set((np.load("f.npy").ravel() - 1) // (len(INDICES) // 3)) == {299}


def test_the_first_fault_is_the_one_named():
    document, primitives = sheets(40)
    for i in (17, 18, 39):
        primitives[i]["indices"] = document.accessor(INDICES + i, "<u2")
    assert "primitives[17].indices: index" in on_any_threads(document.save(), 1)


def clouds(count, points):
    """Each has all its points at the origin, which takes a few bytes, and an accessor that admits to only one."""
    packed = (
        b"DRACO\2\3\0\0\0\0" + struct.pack("<I", points) + bytes([1, 1, 0, 6, 3, 0, 0, 1, 254, 1, 1, 1, 1, 1, 64, 1, 0])
    )
    document = Document()
    for _ in range(count):
        extension = {"bufferView": document.view(packed), "attributes": {"POSITION": 0}}
        position = document.add("accessors", componentType=5126, type="VEC3", count=1)
        primitive = {"attributes": {"POSITION": position}, "extensions": {"KHR_draco_mesh_compression": extension}}
        document.add("nodes", mesh=document.add("meshes", primitives=[primitive | {"mode": 0}]))
    Path("model.glb").write_bytes(document.glb())
    return "model.glb"


@needs_draco
@pytest.mark.parametrize(
    ("count", "flag", "words"),
    [(8, "--max-triangles 250000", "meshes[2].primitives[0]"), (40, "--max-expansion 1", "--max-expansion")],
)
def test_a_limit_holds_for_all_the_draco_meshes_together(count, flag, words):
    assert words in on_any_threads(f"{clouds(count, 100_000)} {flag}", 1)
