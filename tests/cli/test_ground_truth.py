"""Depth, normals, ids and face ids, and their files."""

import base64
import json
from pathlib import Path

import numpy as np
import pytest
from program import fails, picture, quietly, read_picture, run
from shapes import FACING_SQUARE, SQUARE, unit, write
from vision import FLIP, Camera, array, cast, looking, opencv_read, scattered, write_triangles

ALL = "--depth d.npy --normals n.npy --ids i.npy --face-ids f.npy"
OUTSIDE = looking((1.5, 1, 3.5))


@pytest.fixture
def soup(folder):
    return write_triangles("soup.obj", scattered())


@pytest.mark.parametrize(
    ("camera", "near", "far"),
    [
        (Camera(OUTSIDE), 0, np.inf),
        (Camera(OUTSIDE), 1e-9, 1e12),
        (Camera(OUTSIDE), 3.5, 4.5),
        (Camera(looking((0.1, 0.2, 0.3), (-1, 0, -1))), 0, np.inf),
        (Camera(looking((300, 200, 900)), k=(20000, 20000, 47, 31, 0)), 1e-3, 1e6),
        (Camera(OUTSIDE, ortho=3), 0, np.inf),
        (Camera(OUTSIDE, ortho=3), 1e-9, 1e12),
        (Camera(OUTSIDE, ortho=3), 3.5, 4.5),
        (Camera(looking((3000, 2000, 9000)), ortho=3), 0, np.inf),
        (Camera(looking((0.5, 0.6, 1.7)), ortho=3), 0, np.inf),
    ],
    ids=range(10),
)
def test_all_outputs_are_those_of_the_triangle_that_a_ray_hits(soup, camera, near, far):
    planes = f"--near {near} --far {far}" if near else ""
    quietly(f"render {soup} {camera.flags()} {planes} {ALL}")
    depth, normals, ids, faces = (np.load(f"{name}.npy") for name in "dnif")
    assert [a.dtype for a in (depth, normals, ids, faces)] == [np.float32, np.float32, np.uint32, np.uint32]
    seen = cast(camera, scattered(), near, far)
    assert np.count_nonzero(faces != seen.triangle) <= 6  # centres on an edge
    assert all(np.array_equal(hit, faces > 0) for hit in (depth > 0, ids == 1, normals.any(-1)))
    same = (faces == seen.triangle) & (faces > 0)
    facing = same & (seen.cosine >= 0.5)
    assert np.count_nonzero(facing) > 300
    assert abs(depth[facing] / seen.depth[facing] - 1).max() < 1e-5
    assert abs(normals - seen.normal @ camera.to_world[:3, :3])[same].max() < 1e-5


def test_normals_are_in_the_axes_asked_for(soup):
    flags = f"{soup} --size 96x64 --eye 1.5,1,3.5 --target 0,0,0 --up 0.2,1,0.1"
    world = array("--normals", f"{flags} --normal-space world")
    assert world.any()
    assert np.allclose(array("--normals", flags), world @ (OUTSIDE @ FLIP)[:3, :3], atol=1e-6)
    assert np.allclose(array("--normals", f"{flags} --axes opencv"), world @ OUTSIDE[:3, :3], atol=1e-6)


def test_the_normals_of_vertices_are_interpolated_and_have_unit_length():
    write("m.obj", SQUARE + "vn -0.6 0 0.8\nvn 0.6 0 0.8\nf 1//1 2//2 3//2 4//1\n")
    x = np.linspace(-15, 15, 16) / 16
    expected = unit(np.column_stack([0.6 * x, 0 * x, 0.8 + 0 * x]))
    assert np.allclose(array("--normals", f"m.obj {FACING_SQUARE} --size 16x16"), expected, atol=1e-6)


@pytest.mark.parametrize("missing", ["nan nan nan", "0 0 0"])
def test_a_point_with_no_normal_faces_the_camera_and_the_others_keep_theirs(missing):
    def cloud(normal):
        properties = "".join(f"property float {name}\n" for name in ("x", "y", "z", "nx", "ny", "nz"))
        points = f"-0.5 0 0 0.6 0 0.8\n0.5 0 0 {normal}\n"
        write("m.ply", f"ply\nformat ascii 1.0\nelement vertex 2\n{properties}end_header\n{points}")
        return f"m.ply {FACING_SQUARE} --size 16x16 --point-size 4"

    assert np.allclose(array("--normals", cloud(missing))[8, [4, 12]], [(0.6, 0, 0.8), (0, 0, 1)], atol=1e-6)
    assert np.array_equal(picture(cloud(missing)), picture(cloud("0 0 1")))


def test_colour_and_its_samples_change_no_other_output(soup):
    write("marks.obj", "v -1 0 2\nv 1 0.5 1\nv 0 1 1\nv 0.3 0.3 2\nl 1 2 3\np 4\n")
    results = []
    for look in ["", "-o c.png --aa 1", "-o c.png --aa 4 --sky --grid --gizmo --shadows"]:
        quietly(f"render {soup} marks.obj {Camera(OUTSIDE).flags()} {ALL} {look}")
        results.append([Path(f"{name}.npy").read_bytes() for name in "dnif"])
    assert results[0] == results[1] == results[2]
    marks = np.load("i.npy") == 2
    assert marks.sum() > 20
    assert (np.load("n.npy")[marks] == [0, 0, -1]).all()
    assert (np.load("f.npy")[marks] == 1).all()
    assert np.load("d.npy")[marks].all()


# ---- Numbering. Each face is in a cell of its own along X, which is one pixel of the picture.


def along_row(flag, arguments, count):
    camera = f"--size {count}x1 --ortho 1 --eye {count / 2},0.45,5 --target {count / 2},0.45,0 --point-size 1"
    run(f"render {arguments} {camera} {flag} row.npy")
    return np.load("row.npy")[0].tolist()


def triangle(cell):
    return [(cell, 0, 0), (cell + 1, 0, 0), (cell + 0.5, 1, 0)]


def quad(cell):
    return [(cell, 0, 0), (cell + 1, 0, 0), (cell + 1, 0.8, 0), (cell, 0.8, 0)]


def notched(cell):
    return [(cell, 1, 0), (cell, 0, 0), (cell + 1, 0, 0), (cell + 1, 1, 0), (cell + 0.5, 0.7, 0)]


NOT_FINITE = [(0, 0, 0), (1, 0, 0), (float("nan"), 1, 0)]
SHORT = [(0, 0, 0), (1, 0, 0)]


def statement(corners, keyword="f"):
    vertices = "".join(f"v {x} {y} {z}\n" for x, y, z in corners)
    return vertices + f"{keyword} {' '.join(str(i) for i in range(-len(corners), 0))}\n"


def write_obj(faces):
    return write("m.obj", "".join(face if isinstance(face, str) else statement(face) for face in faces))


def write_ply(faces):
    corners = [corner for face in faces for corner in face]
    starts = np.cumsum([0] + [len(face) for face in faces])
    header = f"ply\nformat ascii 1.0\nelement vertex {len(corners)}\n" + "".join(f"property float {c}\n" for c in "xyz")
    header += f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    rows = corners + [[len(face), *range(start, start + len(face))] for face, start in zip(faces, starts, strict=False)]
    return write("m.ply", header + "".join(" ".join(map(str, row)) + "\n" for row in rows))


@pytest.mark.parametrize("save", [write_obj, write_ply])
@pytest.mark.parametrize(
    ("faces", "expected"),
    [
        ([triangle(2), triangle(0), triangle(1)], [2, 3, 1]),
        ([quad(0), notched(1), triangle(2), quad(3)], [1, 2, 3, 4]),
        ([triangle(0), SHORT, triangle(1)], [1, 3]),
        ([NOT_FINITE, triangle(0), NOT_FINITE, triangle(1)], [2, 4]),
        ([SHORT, quad(0), NOT_FINITE, [(0, 0, 0)] * 3, notched(1)], [2, 5]),
    ],
)
def test_a_polygon_is_one_face_and_those_left_out_still_count(save, faces, expected):
    assert along_row("--face-ids", save(faces), len(expected)) == expected


def test_an_obj_object_numbers_its_faces_through_all_its_materials():
    write("m.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n")
    first = ["mtllib m.mtl\no one\n", triangle(0), "usemtl red\n", quad(1), "usemtl blue\n", quad(2)]
    write_obj([*first, "o two\n", SHORT, triangle(3), "usemtl red\n", triangle(4), "usemtl blue\n", triangle(5)])
    assert along_row("--face-ids", "m.obj", 7) == [1, 2, 3, 2, 3, 4, 0]
    assert along_row("--ids", "m.obj --camera-out c.json", 7) == [1, 1, 1, 2, 2, 2, 0]
    assert json.loads(Path("c.json").read_text())["ids"] == {"1": "one", "2": "two"}
    assert along_row("--ids", "m.obj --ids-by material --camera-out c.json", 7) == [3, 1, 2, 2, 1, 2, 0]
    assert json.loads(Path("c.json").read_text())["ids"] == {"1": "red", "2": "blue", "3": ""}


def test_lines_and_points_are_counted_apart():
    def upright(cell):
        return statement([(cell + 0.5, y, 0) for y in (-2, -1, 2)], "l")

    write_obj([triangle(0), upright(1), upright(2), statement([(3.5, 0.45, 0), (4.5, 0.45, 0)], "p")])
    assert along_row("--face-ids", "m.obj", 5) == [1, 1, 2, 1, 2]


def test_a_long_obj_keeps_count_from_one_chunk_to_the_next():
    count = 16000
    vertices = "".join(f"v {x} {y} {z}\n" for cell in range(count) for x, y, z in triangle(cell))
    faces = "".join(f"f {i + 1} {i + 2} {i + 3}\n" for i in range(0, 3 * count, 3))
    hidden = "f 1 1 1\n" * 50000
    write("m.obj", vertices + "f 1 1 1 1 1\nf 1 2\n" + hidden + faces)
    assert along_row("--face-ids", "m.obj", count) == list(range(50003, 50003 + count))


def write_stl(*solids):
    def facet(corners):
        vertices = "".join(f"vertex {x} {y} {z}\n" for x, y, z in corners)
        return f"facet normal 0 0 1\nouter loop\n{vertices}endloop\nendfacet\n"

    return write("m.stl", "".join(f"solid s\n{''.join(map(facet, faces))}endsolid\n" for faces in solids))


def test_each_stl_solid_is_an_object_and_files_may_be_counted_instead():
    write_stl([triangle(0), triangle(1)], [triangle(2), NOT_FINITE, triangle(3)])
    files = f"{write_obj([triangle(4)])} m.stl"
    assert along_row("--face-ids", files, 5) == [1, 2, 1, 3, 1]
    assert along_row("--ids", files, 5) == [2, 2, 3, 3, 1]
    assert along_row("--ids", f"{files} --ids-by file --camera-out c.json", 5) == [2, 2, 2, 2, 1]
    assert json.loads(Path("c.json").read_text())["ids"] == {"1": "m.obj", "2": "m.stl"}


@pytest.mark.parametrize("alpha", ["OPAQUE", "MASK", "BLEND"])
def test_a_gltf_mesh_numbers_its_faces_through_all_its_primitives(alpha):
    data = np.array([triangle(0), triangle(1), NOT_FINITE, triangle(2)], "<f4").tobytes()
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": [
            {"bufferView": 0, "byteOffset": start, "componentType": 5126, "type": "VEC3", "count": 6}
            for start in (0, 72)
        ],
        "materials": [{"alphaMode": alpha}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": i}, "material": 0} for i in (0, 1)]}],
        "nodes": [{"mesh": 0, "translation": [3, 0, 0]}, {"mesh": 0}],
    }
    write("m.gltf", json.dumps(document))
    assert along_row("--face-ids", "m.gltf -o c.png", 6) == [1, 2, 4, 1, 2, 4]
    assert along_row("--ids", "m.gltf", 6) == [2, 2, 2, 1, 1, 1]


# ---- Files


def test_opencv_reads_every_format_as_numpy_does(soup):
    flags = f"{soup} {Camera(OUTSIDE).flags()}"
    quietly(f"render {flags} {ALL}")
    quietly(f"render {flags} {ALL.replace('npy', 'png')}")
    quietly(f"render {flags} {ALL.replace('npy', 'raw')}")
    quietly(f"render {flags} --depth d.exr --normals n.exr --depth-scale 5")
    quietly(f"render {flags} --depth fine.png --depth-scale 5000")
    depth, normals, ids, faces = arrays = [np.load(f"{name}.npy") for name in "dnif"]
    assert normals.shape == (64, 96, 3)
    for name, values in zip("dnif", arrays, strict=True):
        assert Path(f"{name}.raw").read_bytes() == values.tobytes()
    assert np.array_equal(opencv_read("d.exr"), depth)
    assert np.array_equal(opencv_read("n.exr"), normals)
    for name, values in [
        ("d", 1000 * depth.astype(float)),
        ("fine", 5000 * depth.astype(float)),
        ("i", ids),
        ("f", faces),
    ]:
        assert opencv_read(f"{name}.png").dtype == np.uint16
        assert np.array_equal(opencv_read(f"{name}.png"), np.floor(values + 0.5))
        assert np.array_equal(read_picture(f"{name}.png"), opencv_read(f"{name}.png"))
    assert abs(opencv_read("n.png") - (normals + 1) * 127.5 * (ids > 0)[..., None]).max() <= 0.501


def test_a_depth_that_a_png_cannot_hold_is_reported():
    write("m.obj", SQUARE + "f 1 2 3 4\n")
    flags = f"render m.obj {FACING_SQUARE} --size 4x4 -o c.png --depth d.png --depth-scale"
    fails(f"{flags} 13108", 1, "d.png", "too large", "--depth-scale 10000")
    fails(f"{flags} 0.01", 1, "d.png", "too small", "--depth-scale 10000")
    fails(f"{flags} 0", 2, "--depth-scale")
    quietly(f"{flags} 13107")
    assert (opencv_read("d.png") == 65535).all()


def test_an_id_that_a_png_cannot_hold_is_reported():
    write("m.obj", SQUARE + "f 1 1 1\n" * 65535 + "f 1 2 3 4\n")
    fails(f"render m.obj {FACING_SQUARE} --size 4x4 --face-ids f.png", 1, "f.png", "65536", ".npy")


@pytest.mark.parametrize("flags", ["--ids i.exr", "--face-ids f.jpg", "--normals n.webp"])
def test_a_format_that_cannot_hold_the_output_is_refused(flags):
    fails(f"render absent.obj {flags}", 2, flags, "npy")
