"""`--ids-by group`."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from program import quietly, run


def row(name, *cells, start=0):
    """Each cell is some statements, and then a unit square's worth of a face, a line or a point."""
    text = ""
    for x, cell in enumerate(cells, start):
        statements, _, element = cell.partition("|")
        text += f"{statements}\nv {x} 0 0\nv {x + 1} 0 0\nv {x + 1} 1 0\nv {x} 1 0\nv {x + 0.5} 0.5 0\n"
        text += {"": "f -5 -4 -3 -2\n", "line": "l -5 -3\n", "point": "p -1\n"}[element]
    Path(name).write_text(text)
    return name


def ids(models, count, flags="--ids-by group"):
    view = f"--eye {count / 2},0.5,9 --target {count / 2},0.5,0 --ortho 1 --size {9 * count}x9"
    run(f"render {models} {view} --ids ids.npy --camera-out c.json {flags}")
    seen = np.load("ids.npy").reshape(9, count, 9)[3:6, :, 3:6].max((0, 2))
    return seen.tolist(), json.loads(Path("c.json").read_text())["ids"]


@pytest.mark.parametrize(
    ("cells", "expected", "names"),
    [
        (["g left", "g right"], [1, 2], ["left", "right"]),
        (["g a", "g b", "g a", ""], [1, 2, 1, 1], ["a", "b"]),
        (["g default\ng a", "g empty\ng b c # two"], [1, 2], ["a", "b c"]),
        (["o body", "g door", "g", "o lid"], [1, 2, 1, 3], ["body", "door", "lid"]),
        (["o a\ng bolts", "o b", "o c\ng nuts", "g bolts"], [1, 1, 2, 1], ["bolts", "nuts"]),
        (["o a", "o b"], [1, 2], ["a", "b"]),
        (["g a\nusemtl x", "usemtl y", "g b", "usemtl x"], [1, 1, 2, 2], ["a", "b"]),
        (["g a|line", "g b", "g c|point", "|line", "g a", "g b|point"], [1, 2, 3, 3, 1, 2], ["a", "b", "c"]),
        (["g a", "f 1 2\ng b\nv nan 0 0\nf 1 2 -1", "g1\ngroup c"], [1, 2, 2], ["a", "b"]),
    ],
)
@pytest.mark.parametrize("ending", ["\n", " \r\n"])
def test_each_face_shows_its_group(cells, expected, names, ending):
    model = Path(row("m.obj", *cells))
    model.write_bytes(model.read_text().replace("\n", ending).encode())
    assert ids(model, len(cells)) == (expected, {str(i): name for i, name in enumerate(names, 1)})


def test_each_file_has_its_own_groups_and_other_formats_go_by_object():
    loop = "outer loop\nvertex 2 0 0\nvertex 3 0 0\nvertex 2.5 1 0\nendloop"
    Path("c.stl").write_text(f"solid part\nfacet normal 0 0 1\n{loop}\nendfacet\nendsolid")
    models = f"{row('a.obj', 'g a', 'g b')} c.stl {row('d.obj', 'g a', start=3)}"
    assert ids(models, 4) == ([1, 2, 3, 4], {"1": "a", "2": "b", "3": "part", "4": "a"})
    quietly("render a.obj --cameras c.json --depth out.npy")


def test_groups_of_very_many_objects():
    cells = [f"o {i}" + f"\ng {i // 3 % 100}" * (i % 3 == 0) for i in range(5000)]
    view = "--eye 2500,0.5,9 --target 2500,0.5,0 --ortho 1 --size 5000x1"
    quietly(f"render {row('m.obj', *cells)} {view} --ids-by group --ids ids.npy")
    assert np.array_equal(np.load("ids.npy")[0], 1 + np.arange(5000) // 3 % 100)


@pytest.mark.parametrize(
    "command", ["info", "render -o -", "render --ids -", "render --face-ids -", "render --normals -"]
)
def test_groups_change_nothing_else(command):
    text = "v 0 0 0\nv 1 0 0.2\nv 1 1 0.2\nv 0 1 0\nv 2 0 0\nv 2 1 0\no bent\ng a\nf 1 2 3 4\ng b\nf 2 5 6 3\n"
    grouped = quietly(f"{command} -", input=text.encode())
    assert grouped == quietly(f"{command} -", input=re.sub("g .\n", "", text).encode())
