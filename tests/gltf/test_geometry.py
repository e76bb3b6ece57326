"""Containers, accessors, primitives and the tree of nodes."""

import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from document import CODES, SQUARE, SQUARE_INDICES, Document, data_uri, square, turn
from oracle import assert_drawn_as_specified, bounds, compose, info
from program import depth, fails, picture, run

SMALL = "--size 32x32"
FRONT = f"{SMALL} --eye 0,0,5 --target 0,0,0 --ortho 2"
TENT = [[-1, -1, 0], [1, -1, 0], [1, 1, 1], [-1, 1, 0]]


def assert_same(first, second, flags=SMALL):
    assert np.array_equal(picture(f"'{first}' {flags}"), picture(f"'{second}' {flags}"))


def saved_as(document):
    text = document.text(uri=data_uri(document.data))
    Path("my 100% ü.bin").write_bytes(document.data)
    yield document.glb()
    yield document.glb() + b"trailing"
    yield b"\xef\xbb\xbf \r\n" + text.replace("\n", "\r\n").encode()
    yield text.replace("\n", "\r\t").replace('"count": 4', '"count": 4000E-003').encode()
    for uri in ("my%20100%25%20%C3%BC.bin", "my 100% ü.bin", ".\\MY 100% ü.BIN"):
        yield document.text(uri=uri).encode()
    yield document.text(uri=data_uri(document.data).rstrip("=")).encode()
    yield document.text(uri="data:," + "".join(f"%{byte:02x}" for byte in document.data)).encode()


def test_every_container_gives_the_same_picture():
    document = square(positions=TENT)
    expected = picture(f"{document.save()} {SMALL}")
    for content in saved_as(document):
        Path("模型.STL").write_bytes(content)
        assert np.array_equal(picture(f"模型.STL {SMALL}"), expected)
    assert b'"triangles": 2' in run("info - --json", input=document.glb()).stdout


@pytest.mark.parametrize("dtype", ["i1", "u1", "<i2", "<u2"])
@pytest.mark.parametrize("normalized", [False, True])
def test_quantized_positions(dtype, normalized):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    document = Document()
    document.shape(document.accessor([[low, 0, 0], [high, 0, 0], [0, 100, 0]], dtype, normalized=normalized), None)
    expected = np.array([[low, 0, 0], [high, 100, 0]])
    assert np.allclose(bounds(document.save()), np.maximum(expected / high, -1) if normalized else expected)


@pytest.mark.parametrize("dtype", ["u1", "<u2", "<u4"])
def test_interleaved_and_sparse_accessors(dtype):
    document = Document()
    rows = np.c_[np.full((4, 2), 9), SQUARE].astype("<f4")
    view = document.view(rows.tobytes(), byteStride=20)

    def sparse(places, values, kind):
        return {
            "count": len(places),
            "indices": {
                "bufferView": document.view(np.array(places, dtype).tobytes()),
                "componentType": CODES[np.dtype(dtype)],
            },
            "values": {"bufferView": document.view(np.array(values, kind).tobytes())},
        }

    shape = {"componentType": 5126, "type": "VEC3", "count": 4, "sparse": sparse([2], [TENT[2]], "<f4")}
    positions = document.add("accessors", bufferView=view, byteOffset=8, **shape)
    nonzero = sparse([1, 2, 4, 5], [1, 2, 2, 3], dtype)
    indices = document.add("accessors", componentType=CODES[np.dtype(dtype)], type="SCALAR", count=6, sparse=nonzero)
    document.shape(positions, indices)
    assert_same(document.save(), square(positions=TENT).save("plain.gltf"))


@pytest.mark.parametrize(
    ("mode", "as_list", "corners"),
    [(2, 1, [0, 1, 1, 2, 2, 3, 3, 4, 4, 0]), (3, 1, [0, 1, 1, 2, 2, 3, 3, 4]),
     (5, 4, [0, 1, 2, 1, 3, 2, 2, 3, 4]), (6, 4, [1, 2, 0, 2, 3, 0, 3, 4, 0])],
)  # fmt: skip
def test_strips_loops_and_fans_are_the_lists_that_the_specification_gives(mode, as_list, corners):
    points = [[0, 0, 0], [2, 0, 1], [0.5, 1, 0], [2, 2, 0], [0, 3, 1]]
    expected = square(positions=points, indices=corners, mode=as_list).save("list.gltf")
    assert_same(square(positions=points, indices=None, mode=mode).save(), expected, f"{SMALL} --cull back")
    backward = square(positions=points[::-1], indices=[4, 3, 2, 1, 0], mode=mode)
    assert_same(backward.save(), expected, f"{SMALL} --cull back")


def test_primitives_may_share_one_long_array():
    document = Document()
    positions = document.accessor(np.random.default_rng(1).uniform(-1, 1, (300, 3)))
    primitives = [document.primitive(positions, [i + 200, i, i + 7]) for i in range(0, 90, 9)]
    document.add("nodes", mesh=document.add("meshes", primitives=primitives))
    assert_drawn_as_specified(document.save())
    assert info("model.gltf")["vertices"] == 30


def test_draco_stands_in_for_the_accessors_that_it_names():
    has_draco = os.environ.get("FRUSTA_HAS_DRACO") != "0"
    packed = subprocess.check_output(Path(os.environ["FRUSTA_BUILD"], "tests/bin/draco-tent")) if has_draco else b"?"
    document = Document()
    colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [51, 51, 51, 255]]
    document.shape(TENT, COLOR_0=document.accessor(colors, "u1", normalized=True))
    plain = document.save("plain.gltf")
    extension = {"bufferView": document.view(packed), "attributes": {"POSITION": 0, "COLOR_0": 1}}
    document["meshes"][0]["primitives"][0]["extensions"] = {"KHR_draco_mesh_compression": extension}
    assert_same(document.save(), plain)
    document["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    for accessor in document["accessors"]:
        del accessor["bufferView"]
    if has_draco:
        assert_same(document.save(), plain)
        document["bufferViews"][-1]["byteLength"] //= 2
    fails(f"render {document.save()}", 1, "KHR_draco_mesh_compression")


def test_missing_normals_are_flat():
    fold = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0.6]])
    corners = fold[SQUARE_INDICES].reshape(2, 3, 3)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]).repeat(3, 0)
    given = square(positions=corners.reshape(6, 3), indices=None, NORMAL=normals).save("given.gltf")
    assert_same(square(positions=fold).save(), given, f"{FRONT} --shading basic")


def test_nodes_compose_and_objects_keep_their_order():
    document = Document()
    mesh = document.mesh(TENT)
    document.add("nodes", name="leaf", mesh=mesh, translation=[1, 2, 0], rotation=turn([1, 2, 3], 40), scale=[1, 2, -1])
    document.add("nodes", name="hidden", mesh=mesh)
    document.add("nodes", children=[0], matrix=compose([0, 1, 0], turn([0, 1, 0], 30), [2, 1, 1]).T.ravel().tolist())
    document.add("nodes", name="root", mesh=mesh, children=[2], rotation=turn([0, 0, 1], 70))
    assert_drawn_as_specified(document.save())
    document["scenes"] = [{"nodes": [3]}, {"nodes": [1]}]
    assert [o["name"] for o in info(document.save())["objects"]] == ["leaf", "root"]
    document["scene"] = 1
    assert [o["name"] for o in info(document.save())["objects"]] == ["hidden"]


def test_instances_are_objects():
    document = square(positions=TENT)
    attributes = {
        "TRANSLATION": document.accessor([[0, 0, 0], [3, 0, 0], [0, 3, 1]]),
        "ROTATION": document.accessor(
            np.array([turn([1, 1, 0], a) for a in (0, 50, -20)]) * 32767, "<i2", normalized=True
        ),
        "SCALE": document.accessor([[1, 1, 1], [1, 2, 1], [-1, 1, 2]]),
    }
    document["nodes"][0] |= {
        "rotation": turn([0, 0, 1], 30),
        "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}},
    }
    assert_drawn_as_specified(document.save())
    assert len(info("model.gltf")["objects"]) == 3


def test_a_mirrored_node_shows_its_outside():
    document = square(material=0)
    document.add("materials")
    document["nodes"][0]["scale"] = [-1, 1, 1]
    assert depth(f"{document.save()} {FRONT}").all()
    assert b"warning" in run(f"render model.gltf {SMALL} --view back").stderr


@pytest.mark.parametrize("parent", [{"translation": [500000, 4000000, 0]}, {"scale": [1e-6] * 3}, {"scale": [1e6] * 3}])
def test_neither_distance_nor_scale_changes_the_picture(parent):
    document = square(positions=np.array(TENT) / 20)
    document["nodes"][0]["rotation"] = turn([1, 2, 3], 20)
    document.add("nodes", mesh=0, translation=[0.07, 0.013, -0.05])
    near = picture(f"{document.save()} --size 64x64")
    document.add("nodes", children=[0, 1], **parent)
    assert (abs(picture(f"{document.save()} --size 64x64") - near).max(-1) > 1).sum() <= 2


def test_a_tree_may_be_deep():
    document = square()
    document["nodes"] += [{"children": [i], "translation": [1, 0, 0]} for i in range(30000)]
    assert bounds(document.save())[:, 0].tolist() == [29999, 30001]


def test_a_nan_vertex_costs_only_its_triangles():
    result = run(f"info {square(positions=[*SQUARE[:3], [np.nan, 0, 0]]).save()}")
    assert b"triangles  1\n" in result.stdout
    assert result.stderr.count(b"\n") == result.stderr.count(b"NaN") == 1


@pytest.mark.parametrize("normals", [False, True])
@pytest.mark.parametrize("morphs", [False, True])
@pytest.mark.parametrize(
    ("mode", "indices", "face"),
    [(4, [4, 0, 1, 0, 0, 0, 0, 1, 2], 3), (5, [4, 0, 0, 0, 1, 2], 4), (6, [0, 4, 1, 2], 2)],
)
def test_triangles_that_are_left_out_keep_their_numbers(normals, morphs, mode, indices, face):
    """Only each primitive's last triangle has an area and no NaN."""
    document = Document()
    members = {"NORMAL": [[0, 0, 1]] * 5} if normals else {}
    members |= {"targets": [{"POSITION": document.accessor(np.zeros((5, 3)))}]} if morphs else {}
    points = np.array([*SQUARE, [np.nan, 0, 0]])
    halves = [document.primitive(side * points, indices, mode=mode, **members) for side in (1, -1)]
    document.add("nodes", mesh=document.add("meshes", primitives=halves))
    faces = np.load(io.BytesIO(run(f"render {document.save()} {FRONT} --face-ids -").stdout))
    assert (faces[-1, -1], faces[0, 0]) == (face, 2 * face)
