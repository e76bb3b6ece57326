"""Khronos's sample models and NASA's Ingenuity, each against what it was made to show."""

import json
import os
import tempfile
from pathlib import Path

import numpy as np
import pytest
from oracle import Model, assert_drawn_as_specified, bounds, info
from program import DATA, depth, fails, picture
from shapes import to_srgb

SAMPLES = DATA / "gltf"
HAS_DRACO = os.environ.get("FRUSTA_HAS_DRACO") != "0"
UNLIT = "--shading unlit"

pytestmark = pytest.mark.skipif(
    not SAMPLES.is_dir() and os.environ.get("CI") != "true", reason=f"no models in {SAMPLES}"
)


def sample(name):
    return SAMPLES / name / "glTF" / f"{name}.gltf"


def colors(name, flags):
    return picture(f"'{sample(name)}' {flags}")[..., :3]


def chart(name, flags=UNLIT, size=400):
    """From the front, with the model's longer side filling the picture."""
    return colors(name, f"--view front --ortho auto --margin 0 --size {size}x{size} {flags}")


def around(pixels, x, y, reach):
    return pixels[y - reach : y + reach, x - reach : x + reach]


def mostly(pixels, channel):
    return pixels[..., channel] > 2 * np.delete(pixels, channel, -1).max(-1) + 30


def changed(name, change):
    """A copy of a sample, with its JSON changed."""
    folder = Path(tempfile.mkdtemp(dir="."))
    for file in sample(name).parent.iterdir():
        (folder / file.name).write_bytes(file.read_bytes())
    document = json.loads(sample(name).read_text())
    change(document)
    (folder / "changed.gltf").write_text(json.dumps(document))
    return folder / "changed.gltf"


@pytest.mark.parametrize(
    "path", sorted(SAMPLES.glob("*/glTF-*/*.gl*")), ids=lambda path: f"{path.stem}-{path.parent.name}"
)
def test_every_encoding_gives_the_same_picture(path):
    if "Draco" in path.parent.name and not HAS_DRACO:
        fails(f"render '{path}'", 1, "KHR_draco_mesh_compression")
        return
    plain = sample(path.parents[1].name)
    flags = "--size 48x48" + " --time 0.6" * ("animations" in json.loads(plain.read_text()))
    difference = abs(picture(f"'{path}' {flags}") - picture(f"'{plain}' {flags}"))
    assert difference.mean() <= (0.2 if path.parent.name in ("glTF-Draco", "glTF-Quantized") else 0)


@pytest.mark.parametrize(
    "name",
    ["Box", "BoxInterleaved", "OrientationTest", "SimpleInstancing", "SimpleSparseAccessor", "SimpleMorph", "Fox"],
)
def test_shapes_at_rest(name):
    assert_drawn_as_specified(sample(name))


@pytest.mark.parametrize(
    ("name", "animation", "time"),
    [
        ("AnimatedMorphCube", 0, 2.2),
        ("BoxAnimated", 0, 1.9),
        ("RiggedFigure", 0, 0.4),
        ("SimpleMorph", 0, 1.7),
        ("SimpleSkin", 0, 0.8),
    ]
    + [("Fox", i, 0.3) for i in range(3)]
    + [("InterpolationTest", i, 0.6) for i in range(9)],
)
def test_poses(name, animation, time):
    assert_drawn_as_specified(sample(name), animation, time)


@pytest.mark.parametrize("name", ["Box", "BoxInterleaved"])
def test_the_boxes_are_red(name):
    assert np.allclose(chart(name, size=4), [to_srgb(np.array(0.8)), 0, 0], atol=1)


@pytest.mark.parametrize("name", ["Box With Spaces", "Unicode❤♻Test"])
def test_textures_with_awkward_names_are_found(name):
    pixels = chart(name, size=64)
    assert 0.03 < (pixels[..., 1] > pixels[..., 2] + 60).mean() < 0.3


def test_vertex_colours_are_the_cubes_coordinates():
    ramp = (np.arange(8) + 0.5) / 8
    expected = np.stack([*np.meshgrid(ramp, ramp[::-1]), np.ones((8, 8))], -1)
    assert np.allclose(chart("BoxVertexColors", size=8), to_srgb(expected), atol=1)


def test_vertex_colours_filter_out_the_crosses():
    pixels = chart("VertexColorTest")
    for channel, x in enumerate((90, 202, 318)):
        square = around(pixels, x, 132, 40)
        assert mostly(square, channel).mean() > 0.1
        assert np.delete(square, channel, -1).max() < 30


def test_alpha_modes_show_no_cross_and_cut_at_their_arrows():
    assert not mostly(colors("AlphaBlendModeTest", f"--view 0,40 --size 600x300 {UNLIT}"), 0).any()
    path = sample("AlphaBlendModeTest")
    model = Model(path)
    arrows = next(node for node in model.nodes if node["name"] == "GreenArrows")
    model.nodes[:] = [arrows]
    marks = sorted(model.triangles()[..., 1].mean(1))
    heights = np.mean(np.array_split(marks, 3), 1)[::-1]
    distances = depth(f"{path} --eye 0,1,5 --target 0,1,0 --ortho 2 --size 800x200")
    for x, height in zip((0, 1.5, 3), heights, strict=True):
        solid = abs(distances[:, round(400 + 100 * x)] - 5) < 0.1
        cut = round(200 - 100 * height)
        assert solid[cut + 4 : cut + 20].all()
        assert not solid[cut - 20 : cut - 4].any()


def test_negative_scales_show_checks_and_are_lit_from_the_same_side():
    pixels = chart("NegativeScaleTest", "")
    assert all(mostly(around(pixels, x, y, 15), 1).any() for x in (200, 273, 347) for y in (96, 141))
    assert not mostly(pixels, 0).any()
    for y in (238, 287, 335):
        assert abs(around(pixels, 239, y, 12) - around(pixels, 316, y, 12)).mean() < 12


def test_texture_settings_match_their_sample_passes():
    pixels = chart("TextureSettingsTest")
    assert not mostly(pixels, 0).any()
    for y in range(79, 365, 40):
        test, sample_pass = (mostly(around(pixels, x, y, 15), 1).mean() for x in (218, 301))
        assert test == pytest.approx(sample_pass, abs=0.04)
        assert test > 0.1


def test_texture_transforms_pick_their_tiles_and_point_at_the_checks():
    pixels = chart("TextureTransformTest")
    assert [(pixels[80, x] > 100).tolist() for x in (20, 160, 300)] == [[0, 1, 0], [0, 0, 1], [0, 1, 1]]
    assert all(pixels[y, x].max() < 60 for x, y in ((40, 298), (188, 250), (318, 275)))


def test_texture_coordinates_put_each_mark_in_its_own_corner():
    dark = chart("TextureCoordinateTest", size=240).max(-1) < 60
    for flipped in (dark, dark[::-1], dark[:, ::-1], dark[::-1, ::-1]):
        assert flipped[:30, :30].mean() > 0.1
        assert not flipped[75:95, :20].any()


def test_the_logo_glows_through_the_second_uvs():
    def glowing(uv_set):
        def blacken(document):
            document["materials"][0]["pbrMetallicRoughness"] = {"baseColorFactor": [0, 0, 0, 1]}
            document["materials"][0]["emissiveTexture"] |= uv_set

        path = changed("MultiUVTest", blacken)
        return picture(f"{path} --view front --ortho auto --margin 0 --size 64x64")[..., 1] > 100

    glow, wrong = glowing({}), glowing({"texCoord": 0})
    assert 0.1 < glow[20:44, 8:56].mean() < 0.6
    assert not glow[:12].any()
    assert (glow != wrong).mean() > 0.1


def test_normal_maps_shade_as_the_geometry_beside_them_with_or_without_tangents():
    def drop_tangents(document):
        del document["meshes"][0]["primitives"][0]["attributes"]["TANGENT"]

    flags = "--view front --ortho auto --margin 0 --size 400x400"
    given = picture(f"{sample('NormalTangentMirrorTest')} {flags}")
    assert abs(picture(f"{changed('NormalTangentMirrorTest', drop_tangents)} {flags}") - given).mean() < 0.05
    for y in (76, 132, 189, 245, 302):
        dome = around(given, 21, y, 9)
        for x in (66, 112, 158):
            assert abs(around(given, x, y, 9) - dome).mean() < abs(around(given, x, y, 9) - dome[::-1]).mean() / 3


def test_the_arrows_point_at_their_targets():
    model = Model(sample("OrientationTest"))
    names = [node["name"] for node in model.nodes]
    for view, name in zip(
        ["right", "left", "top", "bottom", "front", "back"], ["X1", "X2", "Y1", "Y2", "Z1", "Z2"], strict=True
    ):
        target, arrow = (model.nodes[names.index(kind + name)] for kind in ("Target", "Arrow"))
        material = model.json["meshes"][arrow["mesh"]]["primitives"][0]["material"]
        assert material == model.json["meshes"][target["mesh"]]["primitives"][0]["material"]
        color = np.array(model.json["materials"][material]["pbrMetallicRoughness"]["baseColorFactor"][:3])
        pixels = colors("OrientationTest", f"--view {view} --ortho auto --size 100x100 {UNLIT}")
        points = np.argwhere((abs(pixels - to_srgb(color)) < 2).all(-1))
        assert np.sqrt(np.linalg.eigvalsh(np.cov(points.T))[0]) < 3  # together they make one thin line


def test_primitive_modes():
    found = info(sample("MeshPrimitiveModes"))
    assert (found["points"], found["lines"], found["triangles"]) == (7, 6 + 7 + 6, 6 + 4 + 6)
    covered = (
        depth(f"{sample('MeshPrimitiveModes')} --eye 0,-3,5 --target 0,-3,0 --ortho 2 --size 150x50 --cull back") > 0
    )
    assert np.allclose([part.mean() for part in np.hsplit(covered, 3)], 1.5 * np.sqrt(3) / 4, atol=0.02)


def test_both_cameras_see_the_tilted_square():
    widths = [(depth(f"{sample('Cameras')} --camera {i} --size 200x200") > 0).sum(1) for i in (0, 1)]
    perspective, orthographic = (row[row > 0] for row in widths)
    assert set(orthographic) == {100}
    assert np.allclose(perspective[[0, -1]], 100 / np.tan(0.35) / np.array([3 + np.sqrt(0.5), 3]), atol=2)


def test_unlit_colours_are_uniform():
    pixels = chart("UnlitTest", "--aa 1 --background '#000000' --tonemap none", 60)
    assert np.allclose(np.unique(pixels.reshape(-1, 3), axis=0), [[0, 0, 0], [0, 127, 255], [255, 127, 0]], atol=1)


def test_spheres_grow_rougher_rightward_and_more_metallic_upward():
    path = sample("MetalRoughSpheresNoTextures")
    pixels = picture(
        f"{path} --eye 0.003,0.003,1 --target 0.003,0.003,0 --ortho 0.007 --size 210x210 --lights head --tonemap none"
    )
    cells = pixels[..., 0].reshape(7, 30, 7, 30)
    rims = cells[:, 15, :, 21]
    assert (np.diff(rims[:, 0]) > 0).all()
    assert rims[0, 0] < rims[0, 2] < rims[0, 4]


def test_the_bottle_is_brass_with_a_red_cap_and_a_black_sleeve():
    pixels = chart("WaterBottle", "", 100)
    cap, body, sleeve = (around(pixels, 50, y, 2).mean((0, 1)) for y in (8, 40, 96))
    assert cap[0] > 1.5 * cap[1]
    assert min(body[:2]) > 1.3 * body[2]
    assert sleeve.max() < 70


def test_the_toy_car_is_green_on_red_cloth_from_its_own_camera():
    pixels = colors("ToyCar", "--camera Camera001 --size 96x64")
    assert mostly(pixels, 0).mean() > 0.1
    assert (pixels[..., 1] > np.maximum(pixels[..., 0], pixels[..., 2]) + 10).mean() > 0.03


def test_ingenuity_unpacks_to_the_helicopters_size():
    low, high = bounds(SAMPLES / "Ingenuity/Ingenuity.glb")
    assert np.allclose([(high - low).max(), (high - low)[1]], [1.2, 0.49], rtol=0.15)
