"""The wheel carries the module that reads OpenEXR."""

import runpy
from pathlib import Path

import numpy as np
from solids import ROOT

import frusta


def test_a_panorama_is_read_by_the_module_in_the_package():
    write_exr = runpy.run_path(ROOT / "tests/cli/exr.py")["write_exr"]
    write_exr("sky.exr", {name: np.full((2, 4), name == "G", np.float32) for name in "RGB"})
    Path("a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    out = frusta.load("a.obj").render(frusta.Camera.auto(size=(8, 8)), environment="sky.exr", sky=True, tonemap="none")
    assert tuple(out.color[0, 0, :3]) == (0, 255, 0)
    assert f"{Path(frusta.__file__).parent}/lib/libfrusta-exr" in Path("/proc/self/maps").read_text()
