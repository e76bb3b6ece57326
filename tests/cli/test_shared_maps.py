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


def write_leaf(hidden, alpha=255):
    """A green square on a hidden colour, with its alpha also as masks of two sizes."""
    texels = np.full((30, 34, 4), (*hidden, 0), np.uint8)
    texels[9:22, 8:23] = (0, 200, 0, alpha)
    Image.fromarray(texels).save("leaf.png")
    Image.fromarray(texels[..., :3]).save("color.png")
    Image.fromarray(texels[..., 3]).save("mask.png")
    Image.fromarray(texels[..., 3].repeat(2, 0).repeat(3, 1)).save("fine.png")


@pytest.mark.parametrize("size", ["128x128", "8x8"])
@pytest.mark.parametrize(
    ("material", "alpha"),
    [
        ("map_Kd leaf.png", 255),
        ("map_Kd leaf.png\nmap_d leaf.png", 255),
        ("map_Kd leaf.png\nmap_d leaf.png", 128),
        ("map_Kd color.png\nmap_d mask.png", 255),
        ("map_Kd color.png\nmap_d fine.png", 128),
    ],
)
def test_the_colour_under_clear_texels_makes_no_rim(material, alpha, size):
    write_model([material] * 2)
    write_leaf((255, 0, 255), alpha)
    colors = picture(f"a.obj {FRONT} --size {size} --shading unlit")[..., :3]
    assert colors[..., 1].any()
    assert not colors[..., [0, 2]].any()
    if alpha == 255:
        assert set(np.unique(colors[..., 1])) == {0, 200}


def test_each_leaf_of_an_atlas_keeps_its_own_colour_to_its_edge():
    texels = np.full((64, 64, 4), (255, 255, 255, 0), np.uint8)
    texels[8:56, 8:28], texels[8:56, 35:56] = (200, 0, 0, 255), (0, 0, 200, 255)
    Image.fromarray(texels).save("atlas.png")
    write_model(["map_Kd atlas.png"])
    colors = picture(f"a.obj {FRONT} --size 256x256 --shading unlit")[..., :3]
    assert set(map(tuple, colors.reshape(-1, 3))) == {(0, 0, 0), (200, 0, 0), (0, 0, 200)}


def test_a_material_with_no_mask_still_shows_what_another_hides():
    write_leaf((255, 0, 255))
    write_model(["map_Kd color.png\nmap_d mask.png", "map_Kd color.png"])
    assert (picture(f"a.obj {FRONT} --shading unlit")[..., :3] == (255, 0, 255)).all(axis=2).sum() > 1000
