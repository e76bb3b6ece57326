"""Models as exporters and downloads really leave them."""

import struct
from pathlib import Path

import numpy as np
import pytest
from program import fails, picture, run

FLAT = "--view front --up 0,1,0 --shading unlit --size 64x64 --background #000000"
TRIANGLES = [((i, 0.5, 1), (i + 1, 0.5, 1), (i, 99, 1)) for i in range(400)]
VERTICES = [corner for triangle in TRIANGLES for corner in triangle]


def obj():
    return "".join("".join(f"v {x} {y} {z}\n" for x, y, z in t) + "f -3 -2 -1\n" for t in TRIANGLES).encode()


def text_stl():
    loops = ("".join(f"vertex {x} {y} {z}\n" for x, y, z in triangle) for triangle in TRIANGLES)
    facets = "".join(f"facet normal 0 0 1\nouter loop\n{loop}endloop\nendfacet\n" for loop in loops)
    return f"solid a\n{facets}endsolid a\n".encode()


def binary_stl(spares=(0,) * 400):
    facets = (struct.pack("<12fH", 0, 0, 1, *np.ravel(t), spare) for t, spare in zip(TRIANGLES, spares, strict=True))
    return b"solid a".ljust(80) + struct.pack("<I", len(TRIANGLES)) + b"".join(facets)


def ply_header(encoding, faces=True):
    vertices = f"element vertex {len(VERTICES)}\n" + "".join(f"property float {axis}\n" for axis in "xyz")
    triangles = f"element face {len(TRIANGLES)}\nproperty list uchar int vertex_indices\n" * faces
    return f"ply\nformat {encoding} 1.0\n{vertices}{triangles}end_header\n".encode()


def text_ply():
    lines = [f"{x} {y} {z}\n" for x, y, z in VERTICES] + [f"3 {i} {i + 1} {i + 2}\n" for i in range(0, 1200, 3)]
    return ply_header("ascii") + "".join(lines).encode()


def binary_ply(faces=True):
    triangles = b"".join(struct.pack("<B3i", 3, i, i + 1, i + 2) for i in range(0, 1200, 3)) * faces
    return ply_header("binary_little_endian", faces) + np.array(VERTICES, "<f4").tobytes() + triangles


def write_with_zeros(whole, begin, end=None):
    content = bytearray(whole)
    content[begin:end] = bytes(len(content[begin:end]))
    Path("model").write_bytes(content)


@pytest.mark.parametrize("gap", [(-1024, None), (-4096, None), (-4096, -2048), (300, None), (0, None)])
@pytest.mark.parametrize("make", [obj, text_stl, binary_stl, text_ply, binary_ply])
def test_an_unfinished_download_is_refused(make, gap):
    write_with_zeros(make(), 0, 0)
    assert picture(f"model {FLAT}")[..., :3].any()
    write_with_zeros(make(), *gap)
    assert b"cut short" in run("render model -o out.png", 1).stderr.splitlines()[-1]


@pytest.mark.parametrize(("make", "gap"), [(obj, (0, 4096)), (obj, (200, 4096)), (obj, (-2,)), (text_ply, (-2,))])
def test_so_is_text_that_lacks_its_start_or_its_last_digit(make, gap):
    write_with_zeros(make(), *gap)
    fails("render model -o out.png", 1, "cut short")


def test_zeros_in_a_binary_cloud_may_be_points_but_are_named():
    write_with_zeros(binary_ply(faces=False), -4096)
    assert b"unfinished download" in run("render model -o out.png").stderr


@pytest.mark.parametrize(
    ("make", "tail"), [(obj, b"\0"), (obj, b"\0\r\n"), (text_stl, bytes(4096)), (text_ply, bytes(4096))]
)
def test_zeros_after_a_whole_file_are_passed_over(make, tail):
    Path("clean").write_bytes(make())
    Path("padded").write_bytes(make() + tail)
    assert (picture(f"padded {FLAT}") == picture(f"clean {FLAT}")).all()


def test_noise_in_an_stls_spare_bytes_is_no_colour():
    Path("clean").write_bytes(binary_stl())
    Path("noisy").write_bytes(binary_stl(np.random.default_rng(1).integers(0, 65536, 400)))
    assert (picture(f"noisy {FLAT}") == picture(f"clean {FLAT}")).all()


@pytest.mark.parametrize("element", ["l 1 2 3 4 1", "p 1 2 3 4"])
@pytest.mark.parametrize(("shading", "color"), [("pbr", (200, 255, 0)), ("unlit", (200, 0, 0))])
def test_lines_and_points_without_normals_add_their_emission(element, shading, color):
    Path("a.mtl").write_text("newmtl a\nKd 200 0 0\nKe 0 1 0\n")
    Path("a.obj").write_text(f"mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n{element}\n")
    drawn = picture(f"a.obj {FLAT} --aa 1 --shading {shading}")[..., :3].reshape(-1, 3)
    assert set(map(tuple, drawn)) == {(0, 0, 0), color}
