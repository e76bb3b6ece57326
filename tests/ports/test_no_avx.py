"""The program on an emulated x86-64 with nothing past SSE3, where libm and the codecs take other paths too."""

import os
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

BIN = Path(os.environ["FRUSTA_BUILD"], "bin").resolve()
OLD_CPU = shlex.split(os.environ["FRUSTA_EMULATOR"])


def render(launcher, folder, arguments, isa=""):
    folder.mkdir(exist_ok=True)
    command = [*launcher, BIN / "frusta", "render", *shlex.split(arguments)]
    environment = os.environ | {"FRUSTA_ISA": isa}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)


@pytest.fixture
def model(tmp_path):
    """A textured heap of triangles with no normals."""
    random = np.random.default_rng(1)
    Image.fromarray(random.integers(0, 256, (30, 40, 3), np.uint8)).save(tmp_path / "map.jpg")
    (tmp_path / "heap.mtl").write_text("newmtl m\nmap_Kd map.jpg\n")
    lines = ["mtllib heap.mtl", "usemtl m"]
    lines += [f"v {x} {y} {z}\nvt {x} {y}" for x, y, z in random.random((30, 3))]
    lines += [f"f {a}/{a} {b}/{b} {c}/{c}" for a, b, c in random.integers(1, 31, (12, 3))]
    (tmp_path / "heap.obj").write_text("\n".join(lines))
    return tmp_path / "heap.obj"


@pytest.mark.parametrize(
    "flags",
    [
        "--grid -o a.png --depth d.npy --normals n.exr --ids i.png --camera-out c.json",
        "--view 17,23 --fov 31 --turntable 3 --aa 1 --shading basic -o {frame}.jpg",
        "--size 24x16 --exposure 0.3 --color #c08040 -o a.webp",
    ],
)
def test_every_file_has_the_bytes_that_this_cpu_gives(tmp_path, model, flags):
    made = []
    for launcher, folder in (([], tmp_path / "here"), (OLD_CPU, tmp_path / "there")):
        result = render(launcher, folder, f"{model} --size 64x48 {flags}")
        assert (result.returncode, result.stderr) == (0, "")
        made.append({path.name: path.read_bytes() for path in folder.iterdir()})
    assert made[0]
    assert made[0] == made[1]


def test_avx2_is_refused(tmp_path, model):
    result = render(OLD_CPU, tmp_path, str(model), isa="avx2")
    assert result.returncode == 2
    assert "avx2, which this CPU lacks; its best is portable" in result.stderr
