"""What a file uses many times is held once. A copy for each use would pass the limit several times over."""

import json
from pathlib import Path

import numpy as np
import pytest
from document import SQUARE, SQUARE_UVS, Document, square
from oracle import assert_drawn_as_specified
from program import picture, quietly

LONG_NAME = "n" * 200_000


def keys(document):
    return {"input": document.accessor(np.arange(20_000)), "output": document.accessor(np.ones((20_000, 3)))}


def scaling(document, sampler):
    return {"sampler": sampler, "target": {"node": document.add("nodes"), "path": "scale"}}


def channels_on_one_sampler(document):
    document.add("animations", samplers=[keys(document)], channels=[scaling(document, 0) for _ in range(400)])


def animations_on_one_view(document):
    shared = keys(document)
    for _ in range(400):
        sampler = {key: document.add("accessors", **document["accessors"][index]) for key, index in shared.items()}
        document.add("animations", samplers=[sampler], channels=[scaling(document, 0)])


def mesh_name(document):
    document["meshes"][0]["name"] = LONG_NAME
    document["nodes"] += [{"mesh": 0}] * 600


def name_of_instances(document):
    instancing = {"attributes": {"TRANSLATION": document.accessor(np.zeros((600, 3)))}}
    document.add("nodes", mesh=0, name=LONG_NAME, extensions={"EXT_mesh_gpu_instancing": instancing})


def camera_name(document):
    document.add("cameras", name=LONG_NAME, type="perspective", perspective={"yfov": 1, "znear": 1})
    document["nodes"] += [{"camera": 0}] * 600


def morph_targets(document):
    points = document.accessor(np.ones((10_000, 3)))
    document.shape(points, None, mode=0, targets=[{"POSITION": points}] * 1000)


def weights_of_nodes(document):
    document["meshes"][0]["primitives"][0]["targets"] = [{}] * 2000
    document["nodes"] *= 2000


def influences(document):
    ones = document.accessor(np.ones((10_000, 4)))
    sets = {f"{kind}_{i}": ones for i in range(300) for kind in ("JOINTS", "WEIGHTS")}
    mesh = document.mesh(np.ones((10_000, 3)), None, mode=0, **sets)
    document.add("nodes", mesh=mesh, skin=document.add("skins", joints=[0, document.add("nodes")]))


def primitives(document):
    points = document.accessor(np.random.default_rng(1).random((20_000, 3)) + 99)
    for _ in range(300):
        document.shape(points, None, mode=0, material=document.add("materials"))


def fits(path):
    quietly(f"render {path} --size 8x8 --eye 0,0,3 --target 0,0,0 --max-memory 32M --threads 2 -o out.png")


@pytest.mark.parametrize(
    "add",
    [
        *(channels_on_one_sampler, animations_on_one_view, mesh_name, name_of_instances, camera_name),
        *(morph_targets, weights_of_nodes, influences, primitives),
    ],
)
def test_it_is_held_once(add):
    document = square()
    add(document)
    fits(document.save())


def test_buffers_that_name_one_file_hold_it_once():
    Path("a.bin").write_bytes(np.array(SQUARE, "<f4").tobytes().ljust(60_000))
    document = Document()
    for _ in range(1000):
        view = document.add("bufferViews", buffer=document.add("buffers", uri="a.bin", byteLength=48), byteLength=48)
        document.shape(document.add("accessors", bufferView=view, componentType=5126, type="VEC3", count=3), None)
    Path("model.gltf").write_text(json.dumps(document))
    fits("model.gltf")


def test_the_camera_file_names_every_object():
    document = square()
    document["meshes"][0]["name"] = LONG_NAME
    document["nodes"] *= 3
    quietly(f"render {document.save()} --size 8x8 -o out.png --camera-out cameras.json")
    assert json.loads(Path("cameras.json").read_text())["ids"] == dict.fromkeys("123", LONG_NAME)


def test_a_repeated_primitive_has_its_own_material_and_faces():
    def model(repeat):
        document = Document()
        bumps = {"index": document.texture([[[220, 128, 200]]])}
        uvs = {"TEXCOORD_0": SQUARE_UVS, "TEXCOORD_1": 1 - np.array(SQUARE_UVS)}
        first = document.primitive(**uvs)
        looks = [
            {},
            {"normalTexture": bumps},
            {"normalTexture": bumps | {"texCoord": 1}},
            {"emissiveFactor": [1, 0, 0]},
        ]
        for i, look in enumerate(looks):
            primitive = (first if repeat else document.primitive(**uvs)) | {
                "material": document.add("materials", **look)
            }
            before = [document.primitive(np.array(SQUARE) / 9 - [0, 0, 1])] * i
            document.add(
                "nodes", mesh=document.add("meshes", primitives=[*before, primitive]), translation=[3 * i, 0, 0]
            )
        return f"{document.save()} --size 64x32 --view front"

    assert np.array_equal(picture(model(True)), picture(model(False)))
    assert quietly(f"render {model(True)} --face-ids -") == quietly(f"render {model(False)} --face-ids -")


def test_primitives_that_use_little_of_a_shared_array_are_deformed_by_their_own_part():
    random = np.random.default_rng(2)
    document = Document()
    positions = document.accessor(np.concatenate([np.array(SQUARE) + np.array([3 * i, 0, 0]) for i in range(5)]))
    share = random.random((20, 1))
    shared = {
        "JOINTS_0": document.accessor([[0, 1, 0, 0]] * 16 + [[1, 0, 0, 0]] * 4),
        "WEIGHTS_0": document.accessor(np.hstack([share, 1 - share, np.zeros((20, 2))])),
        "targets": [{"POSITION": document.accessor(random.random((20, 3)))}],
    }
    parts = [document.primitive(positions, 4 * i + np.array([0, 1, 2, 0, 2, 3]), **shared) for i in (3, 1)]
    joints = [document.add("nodes"), document.add("nodes", translation=[0, 1, 1])]
    mesh = document.add("meshes", primitives=parts, weights=[0.5])
    binds = document.accessor([np.eye(4)] * 2)
    document.add("nodes", mesh=mesh, skin=document.add("skins", joints=joints, inverseBindMatrices=binds))
    assert_drawn_as_specified(document.save())
