"""An OBJ file of very many small objects."""

from pathlib import Path

import numpy as np
import pytest
from program import fails, quietly

LIBRARY = "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 1 0\nnewmtl c\nKd 0 0 1\nd 0.5\n"


def tile(number):
    """Quads of each material, and now and then a line, which lie apart and each tilt their own way."""
    x, y = number % 90, number // 90
    corners = [(x, y, 0), (x + 0.8, y, number % 7 / 9), (x + 0.8, y + 0.8, 1), (x, y + 0.8, 0.5)]
    text = f"o tile{number}\nusemtl {'abc'[number % 3]}\n" + "".join(f"v {x} {y} {z}\n" for x, y, z in corners)
    return text + ("f -4 -3 -2\nf -4 -2 -1\n" if number % 2 else "f -4 -3 -2 -1\n") + "l -4 -2\n" * (number % 11 == 0)


def tiles(name, numbers):
    Path("tiles.mtl").write_text(LIBRARY)
    Path(name).write_text("mtllib tiles.mtl\n" + "".join(map(tile, numbers)))
    return name


@pytest.mark.parametrize("output", ["--shadows -o", "--ids", "--face-ids", "--depth", "--normals"])
def test_one_large_file_draws_as_its_small_pieces_do(output):
    pieces = " ".join(tiles(f"{first}.obj", range(first, first + 2000)) for first in (0, 2000, 4000))
    view = f"--view 10,10 --size 300x200 {output} -"
    assert quietly(f"render {tiles('all.obj', range(6000))} {view}") == quietly(f"render {pieces} {view}")


def test_the_counts_are_the_files_own():
    assert b"meshes     6546\n" in quietly(f"info {tiles('all.obj', range(6000))}")


def triangles(count):
    corners = "".join(f"o {i}\nv {i % 300} {i // 300} 0\nv {i % 300 + 1} {i // 300} 0\n" for i in range(count))
    Path("model.obj").write_text(corners.replace(" 0\no", " 0\nf -2 -1 1\no"))
    return "model.obj --threads 2 --size 16x16 --view front"


def test_an_object_takes_about_a_kilobyte():
    quietly(f"render {triangles(50_000)} --max-memory 60M --depth out.npy")
    assert np.load("out.npy").max() > 0
    fails(f"render {triangles(50_000)} --max-memory 25M --depth out.npy", 1, "--max-memory")
