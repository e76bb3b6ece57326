"""An MTL material's maps are files of any sizes, which other materials may share."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from program import depth, picture

FRONT = "--view front --up 0,1,0 --size 64x64 --aa 1 --background #000000"


def write_model(materials):
    """A square for each material, all in one place."""
    Path("a.mtl").write_text("".join(f"newmtl {i}\n{material}\n" for i, material in enumerate(materials)))
    corners = "".join(f"v {u} {v} 0\nvt {u} {v}\n" for u, v in [(0, 0), (1, 0), (1, 1), (0, 1)])
    faces = "".join(f"usemtl {i}\nf 1/1 2/2 3/3 4/4\n" for i in range(len(materials)))
    Path("a.obj").write_text(f"mtllib a.mtl\n{corners}{faces}")


@pytest.mark.parametrize(("shared", "own"), [("map_Kd", "map_d"), ("map_Pr", "map_Pm"), ("map_Pm", "map_Pr")])
def test_memory_follows_the_textures_and_not_their_pairs(shared, own):
    Image.new("RGB", (2048, 2048), (200, 100, 50)).save("large.png")
    for i in range(50):
        Image.new("L", (4, 4), 100 + i).save(f"{i}.png")
    write_model([f"{shared} large.png\n{own} {i}.png" for i in range(50)])
    assert picture(f"a.obj {FRONT} --max-memory 100M")[32, 32, :3].any()


@pytest.mark.parametrize("mode", ["L", "RGBA"])
def test_an_opacity_map_takes_the_place_of_the_colour_maps_alpha(mode):
    Image.new("RGBA", (16, 2), (200, 100, 50, 40)).save("color.png")
    halves = np.repeat(np.uint8([[255, 0]]), 32, axis=1)
    Image.fromarray(halves if mode == "L" else np.dstack([255 - halves] * 3 + [halves])).save("mask.png")
    write_model(["map_Kd color.png\nmap_d mask.png"])
    colors = picture(f"a.obj {FRONT} --shading unlit")[32, [20, 44], :3]
    assert np.abs(colors - [(200, 100, 50), (0, 0, 0)]).max() <= 1
    left, right = depth(f"a.obj {FRONT}")[32, [20, 44]]
    assert 0 < left < np.inf
    assert not 0 < right < np.inf


def test_a_roughness_map_leaves_the_metalness_alone():
    Image.new("L", (2, 2), 51).save("rough.png")
    write_model(["Kd 1 0.5 0\nPm 1\nPr 0.2"])
    expected = picture(f"a.obj {FRONT}")
    write_model(["Kd 1 0.5 0\nPm 1\nmap_Pr rough.png"])
    assert np.abs(picture(f"a.obj {FRONT}") - expected).max() <= 1
