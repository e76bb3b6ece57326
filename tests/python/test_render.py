"""Cameras, outputs and looks: against a ray cast, and against the program."""

import io
import json
import pickle
import re
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from solids import ALL, FACES, ROOT, SIZE, VERTICES, K, assert_matches, assert_same, program, ray_cast, rigid, write_obj

import frusta
from frusta import Camera


@pytest.fixture
def scene():
    return frusta.load(VERTICES, FACES)


def read_png(data):
    return np.asarray(Image.open(io.BytesIO(data)).convert("RGBA"))


def test_the_manuals_examples_run():
    write_obj("part.glb")  # the content decides the format
    write_obj("bin.obj")
    names = {"frusta": frusta, "np": np, "K": K, "world_to_camera": rigid(1), "poses": [rigid(2), rigid(3)]}
    photo = np.zeros((*SIZE[::-1], 3), np.uint8)
    names |= {"paths": ["part.glb", "bin.obj"], "frames": [(names["poses"], photo)], "observed": photo[..., 0]}
    names |= {"camera": Camera.opencv(K, np.eye(4), SIZE), "hypotheses": np.tile(rigid(2), (500, 1, 1)), "size": SIZE}
    names |= {"vertices": VERTICES, "faces": FACES, "uv": VERTICES[:, :2], "image": photo, "sequence": [VERTICES * 2]}
    names["coefficients"] = (-0.2, 0.05, 0, 0)
    pages = "".join((ROOT / "docs" / page).read_text() for page in ("python.md", "synthetic-data.md"))
    first, *others = re.findall(r"```python\n(.*?)```", pages, re.DOTALL)
    exec(first, names)
    assert_matches(names["out"], ray_cast({1: VERTICES}, rigid(1), size=(640, 480)), ["depth", "ids"])
    for example in others:
        exec(example, names)


@pytest.mark.parametrize("seed", range(4))
def test_every_output_matches_a_ray_cast(scene, seed):
    out = scene.render(Camera.opencv(K, rigid(seed), size=SIZE), outputs=ALL, background="transparent", aa=1)
    hits = ray_cast({1: VERTICES}, rigid(seed))
    assert_matches(out, hits)
    np.testing.assert_array_equal(out.color[..., 3] == 255, out.depth > 0)
    assert [getattr(out, name).dtype.name for name in ALL] == ["uint8", "float32", "float32", "uint32", "uint32"]
    assert all(getattr(out, name).flags.c_contiguous and getattr(out, name).flags.writeable for name in ALL)
    np.testing.assert_allclose(out.K, K)
    np.testing.assert_allclose(out.world_to_camera, rigid(seed), atol=1e-14)
    in_world = scene.render(Camera.opencv(K, rigid(seed)[:3], SIZE), "normals", normal_space="world").normals
    np.testing.assert_allclose(in_world @ rigid(seed)[:3, :3].T, out.normals, atol=1e-5)


def test_the_other_cameras_report_their_own_calibration(scene):
    eye = np.array([3, 2, 5])
    back = eye / np.linalg.norm(eye)
    right = np.cross([0, 1, 0], back) / np.hypot(back[0], back[2])
    camera_to_world = np.column_stack([right, np.cross(back, right), back, eye])
    focal = 30 / np.tan(np.radians(20))
    for camera in (Camera.look_at(eye, (0, 0, 0), size=SIZE, fov=40), Camera.opengl(camera_to_world, SIZE, fov=40)):
        out = scene.render(camera, "depth")
        np.testing.assert_allclose(out.K, [[focal, 0, 39.5], [0, focal, 29.5], [0, 0, 1]])
        np.testing.assert_allclose(np.linalg.inv(out.world_to_camera)[:3], camera_to_world * [1, -1, -1, 1], atol=1e-12)
        assert_matches(out, ray_cast({1: VERTICES}, out.world_to_camera, out.K), ["depth"])
    out = scene.render(Camera.auto(size=SIZE), "depth")
    assert_matches(out, ray_cast({1: VERTICES}, out.world_to_camera, out.K), ["depth"])


def test_an_stl_stands_on_z():
    facets = np.zeros(12, [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    facets["corners"] = VERTICES[FACES]
    Path("box.stl").write_bytes(bytes(80) + (12).to_bytes(4, "little") + facets.tobytes())
    out = frusta.load("box.stl").render(Camera.look_at((0.1, -6, 0), (0.1, 0, 0), size=SIZE), "depth")
    np.testing.assert_allclose(out.world_to_camera[:3], [[1, 0, 0, -0.1], [0, 0, -1, 0], [0, 1, 0, 6]], atol=1e-14)
    assert_matches(out, ray_cast({1: VERTICES}, out.world_to_camera, out.K), ["depth"])


def test_a_batch_is_its_frames_stacked(scene):
    poses = np.stack([rigid(seed) for seed in range(3)])
    batch = scene.render(Camera.opencv(K, poses, SIZE), ALL)
    singles = [Camera.opencv(K, pose, SIZE) for pose in poses]
    assert_same(batch, scene.render(singles, ALL))
    for name in (*ALL, "K", "world_to_camera"):
        np.testing.assert_array_equal(getattr(batch, name), [getattr(scene.render(c, ALL), name) for c in singles])
    for count in (0, 1):
        assert scene.render(Camera.opencv(K, poses[:count], SIZE), "depth").depth.shape == (count, 60, 80)


def test_a_list_may_mix_every_kind_of_camera(scene):
    cameras = [
        Camera.look_at([(0, 1, 6), (5, 1, 2)], (0, 0, 0), size=SIZE),
        Camera.auto("top", SIZE, up=(0, 0, 1), near=0.5),
        Camera.opencv(K, rigid(1), SIZE),
        Camera.auto("left", SIZE),
        Camera.look_at((1, 4, 5), (0, 0, 0), size=SIZE),
        Camera.look_at((2, 4, 5), (0, 0, 0), size=SIZE),
        Camera.look_at((2, 4, 5), (0, 0, 0), (1, 0, 0), SIZE),
    ]
    batch = scene.render(cameras, ALL, grid=True)
    apart = [scene.render([camera], ALL, grid=True) for camera in cameras]
    for name in (*ALL, "K", "world_to_camera"):
        np.testing.assert_array_equal(getattr(batch, name), np.concatenate([getattr(part, name) for part in apart]))
    assert len({depth.tobytes() for depth in batch.depth}) == 8


@pytest.mark.parametrize(
    ("flags", "camera", "look"),
    [
        ("--view top --ortho auto --margin 0.2", {"view": "top", "ortho": "auto", "margin": 0.2}, {}),
        ("--view 100,-20 --fov 50 --up 0,0,1 --grid", {"view": (100, -20), "fov": 50, "up": (0, 0, 1)}, {"grid": True}),
        ("--fov 70 --near 2 --far 3", {"fov": 70, "near": 2, "far": 3}, {}),
        ("--shading basic --color #ff8000 --aa 1", {}, {"shading": "basic", "color": (255, 128, 0), "aa": 1}),
        ("--shading unlit --background #102030", {}, {"shading": "unlit", "background": "#102030"}),
        ("--lights head --exposure -1.5 --tonemap aces", {}, {"lights": "head", "exposure": -1.5, "tonemap": "aces"}),
        ("--shadows --grid --gizmo", {}, {"shadows": True, "grid": True, "gizmo": True}),
        ("--ao off --edges --up -z", {"up": "-z"}, {"ao": False, "edges": True}),
        ("--ground --quality high", {}, {"ground": True, "quality": "high"}),
        (
            "--environment sky.png --environment-rotation 400",
            {},
            {"environment": "sky.png", "environment_rotation": 400},
        ),
        ("--wireframe --cull back", {}, {"wireframe": True, "cull": "back"}),
        ("--environment sky.png --sky", {}, {"environment": "sky.png", "sky": True}),
        ("--background transparent", {}, {"background": "transparent"}),
    ],
)
def test_the_picture_is_the_programs(flags, camera, look):
    Image.fromarray(np.random.default_rng(1).integers(0, 256, (4, 8, 3), np.uint8)).save("sky.png")
    expected = read_png(program("render", write_obj("box.obj"), "--size", "80x60", *flags.split(), "-o", "-"))
    np.testing.assert_array_equal(
        frusta.load("box.obj").render(Camera.auto(size=SIZE, **camera), **look).color, expected
    )


def test_a_scenes_up_outlasts_its_first_file():
    expected = read_png(program("render", write_obj("box.obj"), "--size", "80x60", "--up", "x", "--grid", "-o", "-"))
    np.testing.assert_array_equal(
        frusta.load("box.obj", up="x").render(Camera.auto(size=SIZE), grid=True).color, expected
    )
    with pytest.raises(ValueError, match="up is 'w', but must be one of 'x'"):
        frusta.Scene(up="w")


def test_the_keywords_of_reading_reach_the_file():
    Path("flat.obj").write_text("v -1 -1 0\nv 1 -1 0\nv 0 1 0\nvn 0.6 0 0.8\nf 1//1 2//1 3//1\n")
    for recompute, expected in ((False, [0.6, 0, 0.8]), (True, [0, 0, 1])):
        frame = frusta.load("flat.obj", recompute_normals=recompute).render(Camera.auto("front", SIZE), "normals")
        np.testing.assert_allclose(frame.normals[30, 40], expected, atol=1e-6)
    shape = {"count": 3, "type": "VEC3", "componentType": 5126}
    document = {"asset": {"version": "2.0"}, "accessors": [shape], "nodes": [{"mesh": 0}]}
    document["meshes"] = [{"primitives": [{"attributes": {"POSITION": 0}}]}]
    document["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "moss"}, {"name": "sea"}]}}
    Path("shoe.gltf").write_text(json.dumps(document))
    assert frusta.load("shoe.gltf", variant="sea").variants == ("moss", "sea")
    with pytest.raises(ValueError, match="variant 'sand' is not in the file, which has 'moss', 'sea'"):
        frusta.load("shoe.gltf", variant="sand")


@pytest.mark.parametrize("kind", ["webp", "gif"])
def test_a_batch_is_saved_as_the_programs_movie(kind):
    poses = np.tile(np.eye(4), (9, 1, 1))
    poses[:, :3, 3] = np.linspace([0, 0, 5], [1, 0, 9], 9)
    frames = [{"transform_matrix": pose.tolist()} for pose in poses]
    Path("transforms.json").write_text(json.dumps({"camera_angle_x": np.pi / 4, "frames": frames}))
    flags = f"--cameras transforms.json --size 48x48 --frame-rate 5 -o theirs.{kind}"
    program("render", write_obj("box.obj"), *flags.split())
    frusta.load("box.obj").render(Camera.opengl(poses, (48, 48), fov=45)).save(f"ours.{kind}", frame_rate=5)
    assert Path(f"ours.{kind}").read_bytes() == Path(f"theirs.{kind}").read_bytes()


def test_the_default_picture_is_the_programs():
    program("render", write_obj("box.obj"))
    frusta.load(Path("box.obj")).render().save("ours.png")
    assert Path("ours.png").read_bytes() == Path("box.png").read_bytes()


def test_a_panorama_is_read_again_once_it_changes(scene):
    for color, side in (((255, 0, 0), 4), ((0, 0, 255), 64)):
        Image.new("RGB", (2 * side, side), color).save("sky.png")
        out = scene.render(Camera.auto(size=SIZE), environment="sky.png", sky=True, tonemap="none")
        assert tuple(out.color[0, 0, :3]) == color


def test_a_notebook_shows_each_output(scene):
    out = scene.render(Camera.opencv(K, rigid(1), SIZE), ALL)
    color, *others = np.hsplit(read_png(out._repr_png_()), 5)
    np.testing.assert_array_equal(color, out.color)
    for picture in others:
        np.testing.assert_array_equal(picture[..., :3].any(-1), out.depth > 0)
    batch = scene.render(Camera.opencv(K, [rigid(seed) for seed in range(6)], SIZE))
    np.testing.assert_array_equal(read_png(batch._repr_png_())[60:, 80:160], batch.color[5])


def test_cameras_and_frames_can_be_pickled_and_outlive_their_scene():
    cameras = [Camera.opencv(K, rigid(1), SIZE), Camera.auto("left", SIZE)]
    out = frusta.load(VERTICES, FACES).render(cameras, ALL)
    again = frusta.load(VERTICES, FACES).render(pickle.loads(pickle.dumps(cameras)), ALL)
    assert_same(out, pickle.loads(pickle.dumps(again)), (*ALL, "K"))


LARGE = (701, 503)
LARGE_BYTES = 4 * 701 * 503


def large_depth(scene, distance=3, size=LARGE):
    return scene.render(Camera.look_at((0, 0, distance), (0, 0, 0), size=size), "depth").depth


def triangle():
    return frusta.load(np.array([[-1, -1, 0], [1, -1, 0], [0, 1, 0]]), [[0, 1, 2]])


def test_a_result_takes_the_memory_of_a_dropped_one_but_not_while_any_view_of_it_lives():
    scene = triangle()
    first = large_depth(scene)
    address, expected = first.ctypes.data, first[200:].copy()
    part = memoryview(first[200:].view(np.uint32))
    del first
    other = large_depth(scene, 5)
    assert other.ctypes.data != address
    assert part.tobytes() == expected.tobytes()
    del part
    decoy = np.ones_like(other)  # which would get that memory, had it been freed
    again = large_depth(scene, 5)
    assert again.ctypes.data == address != decoy.ctypes.data
    assert again.flags.writeable
    assert np.array_equal(again, other)


def test_a_scene_keeps_the_memory_of_two_renders_and_none_once_it_is_dropped():
    def blocks_held():
        return round(tracemalloc.get_traced_memory()[0] / LARGE_BYTES)

    scene = triangle()
    tracemalloc.start()
    try:
        results = [large_depth(scene) for _ in range(5)]
        assert blocks_held() == 5
        del results
        assert blocks_held() == 2
        for left in 1, 0:
            large_depth(scene, size=(8, 8))
            assert blocks_held() == left
        survivor = large_depth(scene)
        large_depth(scene)
        assert blocks_held() == 2
        del scene
        assert blocks_held() == 1
        assert survivor.max() == pytest.approx(3)
        del survivor
        assert blocks_held() == 0
    finally:
        tracemalloc.stop()


def test_threads_that_share_a_scene_never_share_a_result():
    scene = triangle()

    def nearest(distance):
        depth = large_depth(scene, distance)
        large_depth(scene, 50)
        return depth.max()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(nearest, range(3, 40))) == pytest.approx(list(range(3, 40)))
