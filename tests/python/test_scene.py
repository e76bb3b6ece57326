"""Models from arrays, and moving them between frames."""

import gc
import weakref
from pathlib import Path

import numpy as np
import pytest
from solids import ALL, FACES, SIZE, VERTICES, K, assert_matches, assert_same, moved, ray_cast, rigid, write_obj

import frusta
from frusta import Camera

VIEW = rigid(7, (0, 0, 9))
CAMERA = Camera.opencv(K, VIEW, SIZE)


def test_models_move_hide_and_multiply_between_frames():
    scene = frusta.Scene()
    left, right = rigid(1, (-1.5, 0, 0)), rigid(2, (1, 0.5, 0))
    first = scene.add(write_obj("box.obj"), id=7, pose=left)
    second = scene.add(VERTICES, FACES, id=10**9, pose=right, scale=(0.5, 2, -1))
    boxes = {7: moved(VERTICES, left), 10**9: moved(VERTICES * (0.5, 2, -1), right)}

    def check():
        assert_matches(scene.render(CAMERA, ALL, cull="back"), ray_cast(boxes, VIEW))
        points = np.concatenate(list(boxes.values()))
        np.testing.assert_allclose(scene.bounds, [points.min(0), points.max(0)], atol=1e-6)

    check()
    first.pose, first.scale = rigid(3, (0, 1, 1)), 0.75
    boxes[7] = moved(VERTICES * 0.75, rigid(3, (0, 1, 1)))
    check()
    third = first.instance(pose=left)
    boxes[3] = moved(VERTICES * 0.75, left)
    check()
    first.visible = False
    hidden = boxes.pop(7)
    check()
    first.visible, third.id = True, 4
    boxes[7], boxes[4] = hidden, boxes.pop(3)
    check()
    assert scene.models == (first, second, third)
    assert scene.object_names == ("box", "", "box")


@pytest.mark.parametrize("how", ["vertices", "pose", "both"])
def test_a_distant_model_keeps_its_detail(how):
    far = np.array([4.1e8 + 0.3, -5.3e7, 1e9])
    shift, turn = np.eye(4), rigid(5, (0, 0, 0))
    shift[:3, 3] = far
    stray = np.vstack([VERTICES + far, [0, 0, 0]])
    scene = {
        "vertices": lambda: frusta.load(np.vstack([moved(VERTICES, turn) + far, [0, 0, 0]]), FACES),
        "pose": lambda: frusta.load(VERTICES, FACES, pose=shift @ turn),
        "both": lambda: frusta.load(stray, FACES, pose=shift @ turn @ np.linalg.inv(shift)),
    }[how]()
    out = scene.render(Camera.opencv(K, VIEW @ np.linalg.inv(shift), SIZE), ALL)
    assert_matches(out, ray_cast({1: moved(VERTICES, turn)}, VIEW))


def unaligned(array):
    return np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


@pytest.mark.parametrize(
    "change",
    [
        *(lambda a, t=t: a.astype(t) for t in ("i1", "i8", ">i4", "f2", "f4", ">f8", np.longdouble, object)),
        np.asfortranarray,
        np.ndarray.tolist,
        unaligned,
        lambda a: a[::-1].copy()[::-1],
        lambda a: np.repeat(a, 2, axis=1)[:, ::2],
        np.ma.array,
    ],
)
def test_arrays_of_any_type_and_stride_draw_alike(change):
    view = np.array([[0.0, 1, 0, 3], [0, 0, 1, 4], [1, 0, 0, 30], [0, 0, 0, 1]])
    pose = np.array([[0.0, -1, 0, 1], [1, 0, 0, 2], [0, 0, 1, 0], [0, 0, 0, 1]])
    arrays = [VERTICES * 4, FACES.astype(np.uint32), pose, np.array([[90.0, 0, 40], [0, 90, 30], [0, 0, 1]]), view]

    def draw(vertices, faces, pose, intrinsics, view):
        return frusta.load(vertices, faces, pose=pose).render(Camera.opencv(intrinsics, view, SIZE), ALL)

    assert_same(draw(*map(change, arrays)), draw(*arrays))


def test_arrays_are_copied():
    vertices, pose, view = VERTICES.copy(), np.eye(4), VIEW.copy()
    scene, camera = frusta.load(vertices, FACES, pose=pose), Camera.opencv(K, view, SIZE)
    vertices[:] = pose[:] = view[:] = 0
    scene.models[0].id = 1
    assert_matches(scene.render(camera, ALL), ray_cast({1: VERTICES}, VIEW))
    with pytest.raises(ValueError, match="read-only"):
        scene.models[0].pose[0, 3] = 1


@pytest.mark.parametrize("colors", [np.array([200, 100, 7, 255], np.uint8), np.array([200, 100, 7]) / 255])
def test_vertex_colours_are_srgb(colors):
    out = frusta.load(VERTICES, FACES, colors=np.tile(colors, (8, 1))).render(CAMERA, ALL, shading="unlit", aa=1)
    assert np.unique(out.color[out.depth > 0], axis=0).tolist() == [[200, 100, 7, 255]]


def test_given_normals_are_used():
    square = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]
    scene = frusta.load(square, [[0, 1, 2], [0, 2, 3]], normals=[[0.6, 0, 0.8]] * 4)
    np.testing.assert_allclose(
        scene.render(Camera.auto("front", SIZE), "normals").normals[30, 40], [0.6, 0, 0.8], atol=1e-4
    )


def test_points_and_lines():
    camera = Camera.opencv([[10, 0, 20], [0, 10, 10], [0, 0, 1]], np.eye(4), SIZE)
    vertices = [[0, 0, 2], [4, 0, 2]]
    depth = frusta.load(vertices).render(camera, "depth", point_size=3).depth
    assert np.argwhere(depth).tolist() == [[y, x] for y in (9, 10, 11) for x in (19, 20, 21, 39, 40, 41)]
    depth = frusta.load(vertices, [[0, 1]]).render(camera, "depth").depth
    np.testing.assert_allclose(depth[10, 21:40], 2, rtol=1e-6)
    assert np.count_nonzero(depth) <= 21


def test_a_scene_is_freed_without_the_garbage_collector():
    gc.disable()
    try:
        scene = frusta.load(VERTICES, FACES)
        model = scene.models[0].instance()
        scene.render(CAMERA, ALL)
        handle = weakref.ref(scene._contents.scene)
        del scene
        model.scale = 2
        del model
        assert handle() is None
    finally:
        gc.enable()


def test_a_model_of_very_many_objects_moves_hides_and_multiplies():
    corners = "".join(f"v {x} {y} {z}\n" for x, y, z in VERTICES)
    faces = [f"f {a} {b} {c}\n" for a, b, c in FACES + 1]
    Path("many.obj").write_text(corners + "".join(f"o {i}\n{faces[i % len(faces)]}" for i in range(4200)))
    scene = frusta.Scene()
    left, right = rigid(1, (-1.5, 0, 0)), rigid(2, (1, 0.5, 0))
    first = scene.add("many.obj", pose=left)
    first.instance(pose=right)
    for visible, poses in [(True, [left, right]), (False, [right])]:
        first.visible = visible
        boxes = frusta.Scene()
        for pose in poses:
            boxes.add(VERTICES, FACES, pose=pose)
        np.testing.assert_allclose(scene.render(CAMERA, "depth").depth, boxes.render(CAMERA, "depth").depth, 1e-5)
