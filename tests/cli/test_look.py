"""Colours against their formulas, and the kinds of model file whose faults show in a picture."""

import os

import numpy as np
import pytest
from PIL import Image
from program import BACKGROUND, DATA, depth, margins, picture, quietly, read_picture, run
from shapes import BOX, FACING_SQUARE, SQUARE, rays, to_linear, to_srgb, unit, write, write_box

MODELS = sorted(
    path for kind in ("obj", "stl", "ply") for path in (DATA / kind).rglob("*") if path.suffix.lower() == f".{kind}"
)


def colors(pixels):
    return {tuple(color) for color in np.unique(pixels.reshape(-1, 4), axis=0)}


def test_unlit_colors_are_exact(box):
    flat = f"{box} --size 64x64 --shading unlit --aa 1"
    assert colors(picture(flat)) == {(0xBC, 0xBC, 0xBC, 255), BACKGROUND}
    assert colors(picture(f"{flat} --color #000000 --background #01fE80")) == {(0, 0, 0, 255), (1, 254, 128, 255)}
    chosen = picture(f"{flat} --color #C81e03 --background #000000")
    assert (chosen == np.where(depth(flat)[..., None] > 0, (200, 30, 3, 255), (0, 0, 0, 255))).all()


@pytest.mark.parametrize("flag", ["--shading basic"])
@pytest.mark.parametrize("face", ["f 1 2 3 4", "f 4 3 2 1"])
def test_basic_shading_follows_its_formula_on_either_side(flag, face):
    eye, normal = np.array([0.3, 0.15, 0.8]), np.array([0, 0, 1])
    model = write("square.obj", SQUARE + face)
    actual = picture(f"{model} --size 64x48 --eye 0.3,0.15,0.8 --target 0,0,0 --fov 50 --color #c86428 {flag}")
    light = unit(eye)
    halfway = unit(light - unit(rays((64, 48), eye, (0, 0, 0), fov=50)[1]))
    expected = to_linear([200, 100, 40]) * (0.15 + 0.85 * (normal @ light)) + 0.2 * (halfway @ normal)[..., None] ** 32
    np.testing.assert_allclose(actual[..., :3], to_srgb(expected), atol=1)


def test_four_samples_blend_in_linear_light(box):
    white = f"{box} --size 128x128 --shading unlit --color #ffffff --background #000000"
    assert np.unique(picture(white)[..., 0]) == pytest.approx(to_srgb(np.arange(5) / 4), abs=0.51)
    assert (picture(white) == picture(f"{white} --aa 4")).all()
    assert (depth(f"{white} --aa 4") == depth(f"{white} --aa 1")).all()


def test_transparent_edges_have_no_fringe(box):
    pixels = picture(f"{box} --size 128x128 --shading unlit --color #c86428 --background transparent")
    assert np.unique(pixels[..., 3]) == pytest.approx(np.arange(5) * 255 / 4, abs=0.5)
    assert (pixels[pixels[..., 3] > 0][:, :3] == (200, 100, 40)).all()


@pytest.mark.parametrize(("flag", "count"), [("", 2), ("--cull auto", 2), ("--cull none", 2), ("--cull back", 1)])
def test_culling(flag, count):
    model = write("halves.obj", SQUARE + "f 1 2 3\nf 1 4 3\n")
    hit = depth(f"{model} {FACING_SQUARE} --size 8x8 {flag}") > 0
    assert hit[7, 7]
    assert hit[0, 0] == (count == 2)


@pytest.mark.parametrize(("eye", "color"), [("1,2,3", (255, 0, 0, 255)), ("1,2,-3", (0, 0, 255, 255))])
def test_of_coincident_faces_the_front_one_shows(eye, color):
    write("two.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n")
    model = write("two.obj", f"mtllib two.mtl\n{SQUARE}usemtl blue\nf 4 3 2 1\nusemtl red\nf 1 2 3 4\n")
    assert colors(picture(f"{model} --size 200x200 --eye {eye} --shading unlit --aa 1")) == {color, BACKGROUND}


@pytest.mark.parametrize("start", range(6))
def test_a_concave_polygon_keeps_its_notch(start):
    outline = "v -1 -1 0\nv 1 -1 0\nv 1 0 0\nv 0 0 0\nv 0 1 0\nv -1 1 0\n"
    model = write("l.obj", outline + "f " + " ".join(str((start + i) % 6 + 1) for i in range(6)))
    expected = np.kron([[5, 0], [5, 5]], np.ones((8, 8)))
    np.testing.assert_allclose(depth(f"{model} {FACING_SQUARE} --size 16x16"), expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        ("wood tile.png", "RGB", {}),
        ("wood tile.png", "P", {}),
        ("wood tile.webp", "RGB", {"lossless": True}),
        ("wood tile.jpg", "L", {"quality": 100}),
        ("wood tile.jpg", "RGB", {"quality": 100, "subsampling": 0, "progressive": True}),
        ("wood tile.jpg", "CMYK", {"quality": 100, "subsampling": 0}),
    ],
)
def test_a_tiled_texture(name, mode, options):
    Image.fromarray(np.random.default_rng(1).integers(0, 256, (16, 16, 3), np.uint8)).convert(mode).save(
        name, **options
    )
    write("wood.mtl", f"newmtl wood\nmap_Kd -s 2 2 1 {name}\n")
    model = write(
        "wood.obj", f"mtllib wood.mtl\n{SQUARE}vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl wood\nf 1/1 2/2 3/3 4/4"
    )
    with Image.open(name) as texture:
        expected = np.tile(texture.convert("RGBA"), (2, 2, 1))
    actual = picture(f"{model} {FACING_SQUARE} --size 32x32 --shading unlit --aa 1")
    np.testing.assert_allclose(actual, expected, atol=1)


@pytest.mark.parametrize(("scale", "offset"), [(1e-6, 0), (1e6, 0), (0.04, (500000, 4000000, 0))])
def test_scale_and_place_do_not_change_the_picture(box, scale, offset):
    moved = write_box("moved.obj", BOX * scale + offset)
    difference = np.abs(picture(f"{moved} --size 200x200") - picture(f"{box} --size 200x200")).max(-1)
    assert np.count_nonzero(difference > 1) <= 4


def test_a_camera_far_from_the_origin_keeps_its_precision():
    near, far = (write_box(f"{x}.obj", BOX * 0.04 + [x, 8 * x, 0]) for x in (0, 500000))
    expected = depth(f"{near} --size 64x64 --eye 0.1,0.1,0.2 --target 0,0,0")
    actual = depth(f"{far} --size 64x64 --eye 500000.1,4000000.1,0.2 --target 500000,4000000,0")
    np.testing.assert_allclose(actual, expected, rtol=1e-5)


FLAT = "--size 40x40 --view front --ortho 4 --aa 1 --shading unlit --background #000000"


@pytest.mark.parametrize(("flag", "side"), [("", 2), ("--point-size 6", 6)])
def test_points_are_squares_in_their_own_colors(flag, side):
    header = "ply\nformat ascii 1.0\nelement vertex 2\n"
    header += "".join(f"property float {name}\n" for name in "xyz")
    header += "".join(f"property uchar {name}\n" for name in ("red", "green", "blue"))
    cloud = write("cloud.ply", f"{header}end_header\n-1 1 0 200 10 30\n1 -1 0 5 90 250\n")
    expected = np.zeros((40, 40, 3))
    for center, color in ((10, (200, 10, 30)), (30, (5, 90, 250))):
        span = slice(center - side // 2, center + side // 2)
        expected[span, span] = color
    assert (picture(f"{cloud} {FLAT} {flag}")[..., :3] == expected).all()
    assert ((depth(f"{cloud} {FLAT} {flag}") > 0) == expected.any(-1)).all()


def test_lines_and_wireframes_are_one_pixel_wide():
    corners = "v -1.05 -1.05 0\nv 1.05 -1.05 0\nv 1.05 1.05 0\nv -1.05 1.05 0\n"
    outline = np.zeros((40, 40), bool)
    outline[9:31, 9:31] = True
    outline[10:30, 10:30] = False
    loop = write("loop.obj", corners + "l 1 2 3 4 1\n")
    assert (picture(f"{loop} {FLAT}")[..., :3].any(-1) == outline).all()
    outline[np.arange(9, 31), np.arange(30, 8, -1)] = True
    square = write("square.obj", corners + "f 1 2 3\nf 1 3 4\n")
    assert (picture(f"{square} {FLAT} --wireframe")[..., :3].any(-1) == outline).all()


def test_a_line_on_a_surface_is_not_buried():
    model = write("marked.obj", "v -1 -1 0 1 0 0\nv 1 -1 0 1 0 0\nv 0 1 0 1 0 0\nf 1 2 3\n")
    mark = write("mark.obj", "v -.3 -.5 0 0 1 0\nv .2 0 0 0 1 0\nl 1 2\n")
    view = "--size 200x200 --eye 2,1,2 --target 0,0,0 --aa 1 --shading unlit"
    alone, over = (picture(f"{files} {view}")[..., 1] == 255 for files in (mark, f"{model} {mark}"))
    assert alone.sum() > 20
    assert (alone == over).all()


def test_the_public_models_are_there():
    if not DATA.is_dir() and os.environ.get("CI") != "true":
        pytest.skip(f"no public models in {DATA}")
    assert {path.suffix.lower() for path in MODELS} == {".obj", ".stl", ".ply"}


@pytest.mark.parametrize("model", MODELS, ids=lambda path: path.name)
def test_a_public_model_is_well_framed_with_no_options(model):
    run(f"render '{model}'")
    pixels = read_picture(f"{model.stem}.png")
    assert pixels.shape == (1024, 1024, 4)
    drawn = (pixels != BACKGROUND).any(-1)
    left, right, top, bottom = margins(drawn)
    assert min(left, top) == pytest.approx(0.05, abs=0.005)
    assert (left, top) == pytest.approx((right, bottom), abs=0.005)
    assert drawn.mean() > (0 if b'"triangles": 0,' in run(f"info '{model}' --json").stdout else 0.03)
    assert pixels[drawn][:, :3].max() > 64


def test_the_bytes_do_not_depend_on_threads_or_instruction_set(box):
    line = f"render {box} --size 301x203 -o -"
    expected = quietly(line)
    for threads in (1, 2, 7):
        assert quietly(f"{line} --threads {threads}", env=os.environ | {"FRUSTA_ISA": "portable"}) == expected
