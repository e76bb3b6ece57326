"""The pictures of the pipeline's examples, against answers worked out in doubles."""

import os
import re
import subprocess
from functools import reduce
from pathlib import Path

import numpy as np
import optics
import pytest
from optics import rotation, translation
from PIL import Image

BIN = Path(os.environ["FRUSTA_BUILD"]) / "bin"
EXAMPLES = ["triangle", "cube", "tilted-plane", "crates", "gbuffer"]
X, Y, Z = np.eye(3)
WIDTH, HEIGHT = 256, 144
SMALL = f"--size={WIDTH},{HEIGHT}", "--aliased"
# Snapping to 1/256 of a pixel moves an edge past a few centres. Half a pixel's error would move it past hundreds.
STRAYS = 8


@pytest.fixture
def run(tmp_path):
    def run(name, *options, status=0):
        result = subprocess.run([BIN / name, *options], cwd=tmp_path, capture_output=True, text=True, check=False)
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture
def draw(run, tmp_path):
    def draw(name, *options):
        run(name, *options)
        return np.asarray(Image.open(tmp_path / f"{name}.png").convert("RGB")).astype(int)

    return draw


def differences(picture, expected, tolerance=0):
    return (np.abs(picture - expected) > tolerance).any(axis=2)


def away_from_edges(labels):
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(labels, 1, mode="edge"), (3, 3))
    return (windows == labels[..., None, None]).all(axis=(2, 3))


def history(seconds):
    return [*(frame / 30 for frame in range(int(np.ceil(30 * seconds)))), seconds]


# ---- The triangle ----------------------------------------------------------------------------------------------------

CORNFLOWER_BLUE = (100, 149, 237)


def expected_triangle(side, seconds=0):
    """The picture, and what is covered."""
    corners = np.array([[0, 0.8, 0, 1], [-0.8, -0.6, 0, 1], [0.8, -0.6, 0, 1]]).T
    clip = optics.direct3d_perspective(45, 1) @ translation(0, 0, -3) @ rotation(Z, np.radians(30) + seconds) @ corners
    x, y = np.broadcast_arrays(*optics.pixel_centers("xna", side, side))
    weights = np.dstack([x, y, np.ones_like(x)]) @ np.linalg.inv(clip[[0, 1, 3]] / clip[3]).T
    covered = (weights > 0).all(axis=2)
    colors = weights @ [(255, 0, 0), (0, 220, 90), (60, 140, 255)]
    return np.where(covered[..., None], colors, CORNFLOWER_BLUE), covered


def test_the_triangle_has_its_corners_where_arithmetic_by_hand_puts_them(draw):
    picture = draw("triangle")
    expected, covered = expected_triangle(540)
    assert not differences(picture, expected, 1)[away_from_edges(covered)].any()
    # Turned by 30 degrees the corners are (-0.4, 0.693), (-0.393, -0.920) and (0.993, -0.120), and one unit is
    # 270 / (3 tan 22.5) = 217.3 pixels.
    rows, columns = np.nonzero(differences(picture, CORNFLOWER_BLUE))
    assert [columns.min(), rows.min(), columns.max(), rows.max()] == pytest.approx([183.1, 119.5, 485.7, 469.8], abs=1)


@pytest.mark.parametrize(
    ("options", "seconds"), [([], 0), (["--clockwise"], 0), (["--clockwise", "--cull"], 0), (["--time=2"], 2)]
)
def test_the_triangle_is_exact_with_one_sample(draw, options, seconds):
    picture = draw("triangle", "--size=200,200", "--aliased", *options)
    assert differences(picture, expected_triangle(200, seconds)[0], 1).sum() <= STRAYS


def test_culling_leaves_nothing_of_the_triangle(draw):
    assert (draw("triangle", "--cull") == CORNFLOWER_BLUE).all()


# ---- The cube --------------------------------------------------------------------------------------------------------

# By face, and last the background.
CUBE_COLORS = np.array(list(bytes.fromhex("EF476F 06D6A0 FFD166 9B5DE5 2E9BDA F78C42 12141F"))).reshape(7, 3)


def cube_surfaces(seconds, move=(0, 0, 0), size=(WIDTH, HEIGHT), order=list):
    eye, right, up, forward = 2 * Z, X, Y, -Z
    view = np.array([*([*axis, -axis @ eye] for axis in (right, up, forward)), [0, 0, 0, 1]])
    turns = rotation(Z, 0.2 * seconds), rotation(Y, 0.8 * seconds), rotation(X, 0.5 * seconds)
    factors = optics.textbook_perspective(60, size[0] / size[1]), view, translation(*move), *turns
    matrix = reduce(np.matmul, order([*factors, np.diag([0.5, 0.5, 0.5, 1])]))
    return optics.box_surfaces(matrix, (1, 1, 1), optics.pixel_centers("textbook", *size), near_depth=-1)


def cube_faces(*arguments, **options):
    entry, leaving = cube_surfaces(*arguments, **options)
    return entry.or_nearer(leaving).face


def test_the_cube_shows_three_faces(draw):
    faces = cube_faces(1, size=(960, 540))
    assert set(np.unique(faces)) == {-1, 1, 2, 4}
    assert not differences(draw("cube"), CUBE_COLORS[faces])[away_from_edges(faces)].any()


@pytest.mark.parametrize(("seconds", "move"), [(0, (0, 0, 0)), (3, (0.9, -0.3, -1)), (5.5, (0, 0, 0))])
def test_the_cube_turns_and_moves(draw, seconds, move):
    picture = draw("cube", *SMALL, f"--time={seconds}", "--move={},{},{}".format(*move))
    assert differences(picture, CUBE_COLORS[cube_faces(seconds, move)]).sum() <= STRAYS


def test_in_reversed_order_a_move_along_z_goes_where_the_cube_has_turned(draw):
    columns = []
    for z in (0, -0.8):
        picture = draw("cube", *SMALL, "--time=0.5", "--reversed-order", f"--move=0,0,{z}")
        assert differences(picture, CUBE_COLORS[cube_faces(0.5, (0, 0, z), order=reversed)]).sum() <= STRAYS
        columns.append(np.nonzero(~differences(picture, CUBE_COLORS[4]))[1].mean())
    assert columns[0] - columns[1] > WIDTH / 20


def test_the_flickering_cube_shows_its_far_walls_with_new_colours_for_each_triangle_and_frame(draw):
    used = []
    for seconds in (1, 1.016):
        picture = draw("cube", *SMALL, "--flicker", f"--time={seconds}")
        faces = cube_surfaces(seconds)[1].face
        assert (differences(picture, CUBE_COLORS[-1]) != (faces >= 0)).sum() <= STRAYS
        for face in (0, 3, 5):
            colors = np.unique(picture[(faces == face) & away_from_edges(faces)], axis=0)
            assert len(colors) == 2
            used += map(tuple, colors)
    assert len(set(used)) == len(used)


def test_an_uncleared_cube_lies_over_all_that_came_before(draw):
    faces = reduce(lambda old, new: np.where(new >= 0, new, old), map(cube_faces, history(0.55)))
    assert (faces != cube_faces(0.55)).sum() > 20 * STRAYS
    assert differences(draw("cube", *SMALL, "--no-clear", "--time=0.55"), CUBE_COLORS[faces]).sum() <= STRAYS


# ---- The plane and the crates ----------------------------------------------------------------------------------------

NIGHT = (0.012, 0.03, 0.045)
STEP_BACK = translation(0, 0, -3)
PERSPECTIVE = optics.direct3d_perspective(45, 16 / 9)
PLACES = [
    *[(0, 0, 0), (2, 5, -15), (-1.5, -2.2, -2.5), (2.3, -0.7, -2), (-3.4, -0.9, -4.5)],
    *[(3.2, 1.4, -4.5), (-5.5, 2.6, -8.5), (0.9, -1.5, -3.5), (1.4, 1.1, -6), (-1.3, 1, -1.5)],
]
# The directions in which u and v grow on each face.
U_AXES, V_AXES = np.array([-Z, Z, X, X, X, -X]), np.array([-Y, -Y, Z, -Z, -Y, -Y])


def to_linear(srgb):
    value = srgb / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


@pytest.fixture(scope="module")
def ramp(tmp_path_factory):
    """The option for a texture whose light is (u, v, 1). Filtering leaves a ramp as it is, away from its ends."""
    steps = np.searchsorted(to_linear(np.arange(255) + 0.5), (np.arange(256) + 0.5) / 256)
    path = tmp_path_factory.mktemp("texture") / "ramp.png"
    Image.fromarray(np.dstack([*np.meshgrid(steps, steps), np.full((256, 256), 255)]).astype(np.uint8)).save(path)
    return f"--texture={path}"


def uv_of(surface):
    return 0.5 + np.dstack([(surface.point * axes[surface.face]).sum(axis=2) for axes in (U_AXES, V_AXES)])


def ramp_differences(picture, surface):
    light = np.dstack([uv_of(surface), np.ones_like(surface.depth)])
    # A pixel at a face's border reaches past the ramp's end, and only its blue is certain. Elsewhere the texture and
    # the picture each round to a byte.
    certain = away_from_edges(surface.face) & (np.abs(light[..., :2] - 0.5) < 0.45).all(axis=2) | (surface.face < 0)
    tolerance = np.where(certain[..., None], 0.012, (1, 1, 0.012))
    return differences(to_linear(picture), np.where(surface.face[..., None] >= 0, light, NIGHT), tolerance).sum()


def plane_surface(degrees, size=(WIDTH, HEIGHT)):
    matrix = PERSPECTIVE @ STEP_BACK @ rotation(X, np.radians(degrees))
    return optics.box_surfaces(matrix, (0.5, 0.5, 1e-7), optics.pixel_centers("direct3d", *size))[0]


def crate_surfaces(seconds=0.8, view=STEP_BACK, projection=PERSPECTIVE, size=(WIDTH, HEIGHT)):
    for i, place in enumerate(PLACES):
        model = translation(*place) @ rotation((1, 0.3, 0.5), np.radians(20 * i) + (seconds if i % 3 == 0 else 0))
        yield optics.box_surfaces(projection @ view @ model, (0.5, 0.5, 0.5), optics.pixel_centers("direct3d", *size))


def nearest_crates(*arguments, **options):
    return reduce(optics.Surface.or_nearer, (entry for entry, _ in crate_surfaces(*arguments, **options)))


@pytest.mark.parametrize(("options", "degrees"), [([], -55), (["--tilt=30"], 30), (["--time=2.5"], -55 * np.cos(2.5))])
def test_the_plane_is_textured_in_perspective(draw, ramp, options, degrees):
    picture = draw("tilted-plane", *SMALL, ramp, *options)
    assert ramp_differences(picture, plane_surface(degrees)) <= STRAYS


def test_the_plane_narrows_towards_its_far_edge(draw):
    picture = draw("tilted-plane")
    # Its edges are 3 +- 0.5 sin 55 away and 0.5 cos 55 off the axis. The focal length is 270 / tan 22.5 pixels.
    widths = differences(to_linear(picture), NIGHT, 0.002).sum(axis=1)
    rows = np.nonzero(widths)[0]
    assert [rows[0], rows[-1] + 1] == pytest.approx([215.2, 342.2], abs=1)
    assert [widths[rows[0] + 1], widths[rows[-1] - 1]] == pytest.approx([191.2, 251.6], abs=2.5)


def test_the_crates_wear_the_side_that_the_plane_shows_face_on(draw):
    # The square spans 1 / (3 tan 22.5) of half the picture: 161 of 400 pixels.
    side = draw("tilted-plane", "--tilt=0", "--size=400,400")[120:280, 120:280]
    rows, columns = np.nonzero(side[..., 0] > 3 * side[..., 1])
    assert len(rows) > 100
    assert max(rows.max(), columns.max()) < 80, "the red arrows belong at the top left"

    picture, surface = draw("crates", "--size=480,270"), nearest_crates(size=(480, 270))
    inside = away_from_edges(surface.face)
    assert np.array_equal(differences(to_linear(picture), NIGHT, 0.002)[inside], surface.face[inside] >= 0)
    u, v = np.minimum(160 * uv_of(surface), 159).astype(int).transpose(2, 0, 1)
    wood = inside & (surface.face >= 0)
    assert np.corrcoef(picture[wood][:, 1], side[v, u][wood][:, 1])[0, 1] > 0.8


@pytest.mark.parametrize(
    ("options", "scene"),
    [
        ([], {}),
        (["--time=0"], {"seconds": 0}),
        (["--fov=90"], {"projection": optics.direct3d_perspective(90, 16 / 9)}),
        (["--fov=20"], {"projection": optics.direct3d_perspective(20, 16 / 9)}),
        (["--aspect=1"], {"projection": optics.direct3d_perspective(45, 1)}),
        (["--shift=2,-1,-4", "--turn=20"], {"view": rotation(Y, np.radians(20)) @ translation(2, -1, -4)}),
        (["--orthographic"], {"projection": optics.direct3d_orthographic(4, 2.25)}),
    ],
    ids=" ".join,
)
def test_the_nearest_crate_is_seen(draw, ramp, options, scene):
    assert ramp_differences(draw("crates", *SMALL, ramp, *options), nearest_crates(**scene)) <= STRAYS


def test_without_a_depth_buffer_the_last_face_drawn_is_seen(draw, ramp):
    crates = (entry.unless(leaving.face > entry.face, leaving) for entry, leaving in crate_surfaces())
    last = reduce(lambda old, new: old.unless(new.face >= 0, new), crates)
    assert (last.face != nearest_crates().face).sum() > 100 * STRAYS
    assert ramp_differences(draw("crates", *SMALL, ramp, "--no-depth-buffer"), last) <= STRAYS


def test_with_stale_depths_only_what_has_come_nearer_is_seen(draw, ramp):
    *before, now = map(nearest_crates, history(0.09))
    nearer = now.depth < np.min([surface.depth for surface in before], axis=0)
    assert 50 * STRAYS < nearer.sum() < (now.face >= 0).sum() / 2
    picture = draw("crates", *SMALL, ramp, "--no-depth-clear", "--time=0.09")
    assert ramp_differences(picture, now._replace(face=np.where(nearer, now.face, -1))) <= STRAYS


# ---- The G-buffer ----------------------------------------------------------------------------------------------------

PAINTS = np.array([(0.6, 0.6, 0.6), (0.8, 0.45, 0.25), (0.3, 0.55, 0.8)])
LIGHT_COLORS = [(3, 0.4, 0.3), (2.6, 2, 0.4), (0.4, 2.6, 0.6), (0.4, 2.2, 3), (0.7, 0.8, 4), (2.8, 0.6, 2.6)]


def to_srgb(linear):
    linear = np.clip(linear, 0, 1)
    return 255 * np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def boxes_seen():
    """The view matrix, and each pixel's id, albedo, and normal and point in the world."""
    eye = np.array([6, 8, 11])
    back = (eye - (0, -0.7, 0)) / np.linalg.norm(eye - (0, -0.7, 0))
    right = np.cross(Y, back) / np.linalg.norm(np.cross(Y, back))
    view = np.array([*([*axis, -axis @ eye] for axis in (right, np.cross(back, right), back)), [0, 0, 0, 1]])
    boxes = [((0, -0.25, 0), (5.5, 0.25, 5.5))]
    for i in range(25):
        half_height = 0.2 + 0.15 * ((i + 1) * 3 % 4)
        boxes.append(((2 * (i % 5) - 4, half_height, 2 * (i // 5) - 4), (0.45, half_height, 0.45)))
    to_clip = optics.direct3d_perspective(35, WIDTH / HEIGHT) @ view
    centers = optics.pixel_centers("direct3d", WIDTH, HEIGHT)
    surfaces = [optics.box_surfaces(to_clip @ translation(*center), size, centers)[0] for center, size in boxes]
    nearest, box = reduce(optics.Surface.or_nearer, surfaces), np.argmin([each.depth for each in surfaces], axis=0)
    hit = nearest.face >= 0
    albedo = np.where(hit[..., None], PAINTS[box % 3], (0.2, 0.25, 0.4))
    normals = np.array([X, -X, Y, -Y, Z, -Z, 0 * X])[nearest.face]
    return view, (box + 1) * hit, albedo, normals, nearest.point + np.array([center for center, _ in boxes])[box]


@pytest.mark.parametrize(("seconds", "selected"), [(0, 14), (3, 1), (1, 0)])
def test_deferred_lighting_is_what_rays_find(draw, seconds, selected):
    _, ids, albedo, normals, points = boxes_seen()
    light = np.full(points.shape, 0.04)
    for i, color in enumerate(LIGHT_COLORS):
        angle = seconds / 2 + np.radians(60 * i)
        to_light = (4 * np.cos(angle), 2, 4 * np.sin(angle)) - points
        light += (np.maximum((normals * to_light).sum(axis=2), 0) / np.linalg.norm(to_light, axis=2) ** 3)[
            ..., None
        ] * color
    chosen = np.pad((ids == selected) & (ids > 0), 2)
    outline = (chosen[:-4, 2:-2] | chosen[4:, 2:-2] | chosen[2:-2, :-4] | chosen[2:-2, 4:]) & ~chosen[2:-2, 2:-2]
    assert outline.any() == (selected > 0)
    expected = to_srgb(np.where(outline[..., None], 1, albedo * light))
    picture = draw("gbuffer", *SMALL, f"--time={seconds}", f"--select={selected}")
    assert differences(picture, expected, 1.5).sum() <= 2 * STRAYS


def test_the_layers_are_what_rays_find(draw):
    view, ids, albedo, normals, points = boxes_seen()
    depth = np.where(ids > 0, -(points @ view[2, :3] + view[2, 3]), 100)
    layers = (
        albedo,
        normals @ view[:3, :3].T / 2 + 0.5,
        np.dstack([depth / 20] * 3),
        ids[..., None] // (1, 3, 9) % 3 / 2,
    )
    expected = np.hstack([np.hsplit(layer, 4)[i] for i, layer in enumerate(layers)])
    assert differences(draw("gbuffer", *SMALL, "--layers"), to_srgb(expected), 1).sum() <= 2 * STRAYS


# ---- The command line ------------------------------------------------------------------------------------------------


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_help_and_the_readme_name_the_same_options(run, tmp_path, name):
    readme = (Path(__file__).parents[2] / "examples/README.md").read_text()
    section = readme.partition(f"### `{name}`")[2].partition("\n#")[0]
    shared = readme.partition("## The pipeline")[2].partition("\n#")[0]
    assert set(re.findall(r"--[a-z-]+", run(name, "--help").stdout)) == set(
        re.findall(r"--[a-z][a-z-]+", shared + section)
    )
    assert not list(tmp_path.iterdir())


def test_the_output_can_be_named(run, tmp_path):
    run("cube", "--size=30,20", "-o", "mine.png")
    assert [(path.name, Image.open(path).size) for path in tmp_path.iterdir()] == [("mine.png", (30, 20))]


@pytest.mark.parametrize(
    ("options", "status", "culprit"),
    [
        (["--colour"], 2, "--colour"),
        (["picture.png"], 2, "picture.png"),
        (["--shift=1,2"], 2, "X,Y,Z"),
        (["--fov=nan"], 2, "--fov"),
        (["--time=-1"], 2, "--time"),
        (["--size=0,5"], 2, "--size"),
        (["--live", "-o", "picture.png"], 2, "--output"),
        (["--fov=180"], 1, "fov"),
        (["--texture=absent.png"], 1, "absent.png"),
        (["--size=8,8", "-o", "absent/picture.png"], 1, "absent/picture.png"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(run, tmp_path, options, status, culprit):
    assert culprit in run("crates", *options, status=status).stderr
    assert not list(tmp_path.iterdir())
