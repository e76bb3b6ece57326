"""Animations, skins, morph targets and cameras, and the flags that choose among them."""

import os
from pathlib import Path

import numpy as np
import pytest
from document import SQUARE, Document, square, turn
from oracle import assert_drawn_as_specified, bounds, compose, info
from program import depth, fails, margins, picture, quietly, read_picture

TIMES = [0.5, 1, 3]
KEYS = {
    "translation": [[0, 0, 0], [2, 1, 0], [-1, 0, 2]],
    "rotation": [turn([0, 0, 1], 10), -np.array(turn([0, 1, 4], 130)), turn([1, 0, 5], -60)],
    "scale": [[1, 1, 1], [2, 0.5, 1], [1, 3, 1]],
    "weights": [[0, 0], [1, 0.5], [-0.5, 1]],
}
BULGES = [[[0, 0, 1], [0, 0, 0], [1, 0, 0], [0, 0, 0]], [[0, 0, 0], [0, -1, 0], [0, 0, 0], [0, 1, 1]]]


def morphing():
    document = Document()
    document.shape(targets=[{"POSITION": document.accessor(bulge)} for bulge in BULGES])
    document["meshes"][0]["weights"] = [0.25, 0.5]
    return document


@pytest.mark.parametrize("path", KEYS)
@pytest.mark.parametrize("interpolation", ["STEP", "LINEAR", "CUBICSPLINE"])
def test_keys_are_interpolated_as_specified(path, interpolation):
    values = np.array(KEYS[path], float)
    if interpolation == "CUBICSPLINE":
        values = np.stack([0.3 * np.roll(values, 1, 0), values, 0.2 - 0.4 * values], 1)
    document = morphing()
    document.add("nodes", mesh=0, translation=[0, 0, -2])
    document.animation(
        (0, path, interpolation, TIMES, values.reshape(-1, 1 if path == "weights" else values.shape[-1]))
    )
    for time in (0, 0.625, 1, 2.5, 9):
        assert_drawn_as_specified(document.save(), 0, time)


def test_a_nodes_weights_override_its_meshs():
    document = morphing()
    document.add("nodes", mesh=0, translation=[3, 0, 0], weights=[1, 0])
    assert_drawn_as_specified(document.save())


def test_flat_normals_follow_a_morph():
    document = morphing()
    baked = square(positions=SQUARE + 0.25 * np.array(BULGES[0]) + 0.5 * np.array(BULGES[1])).save("baked.gltf")
    assert np.array_equal(picture(f"{document.save()} --size 32x32"), picture(f"{baked} --size 32x32"))


def figure(rows=9, **armature):
    """A strip on two bones, whose second pulls through a second set of influences. Its own node is far astray."""
    y = np.linspace(0, 200, rows).repeat(2)
    share, zeros = y / 200, np.zeros((2 * rows, 3))
    quad = np.array([0, 1, 3, 0, 3, 2])
    document = Document()
    mesh = document.mesh(
        np.c_[np.tile([-40, 40], rows), y, 0 * y],
        document.accessor((quad + 2 * np.arange(rows - 1)[:, None]).ravel(), "<u4"),
        NORMAL=[[0, 0, 1]] * 2 * rows,
        JOINTS_0=document.accessor(np.zeros((2 * rows, 4)), "u1"),
        WEIGHTS_0=np.c_[1 - share, zeros],
        JOINTS_1=document.accessor(np.ones((2 * rows, 4)), "<u2"),
        WEIGHTS_1=np.c_[zeros, share],
        material=document.add("materials"),
    )
    document.add("nodes", mesh=mesh, skin=0, translation=[900, 0, 0])
    document.add("nodes", children=[2], **armature)
    document.add("nodes", children=[3])
    document.add("nodes", translation=[0, 100, 0])
    binds = document.accessor([compose(translation=[0, -height, 0]).T.ravel() for height in (0, 100)])
    document.add("skins", joints=[2, 3], inverseBindMatrices=binds)
    document.animation((3, "rotation", "LINEAR", [0, 1], [turn([1, 0, 1], 0), turn([1, 0, 1], 80)]), name="Bend")
    return document


def test_a_skin_under_a_small_armature_is_framed_where_it_is_drawn():
    path = figure(scale=[0.01] * 3).save()
    assert np.allclose(bounds(path), [[-0.4, 0, 0], [0.4, 2, 0]])
    assert abs(margins(depth(f"{path} --size 100x100") > 0).min() - 0.05) < 0.02
    assert_drawn_as_specified(path, 0, 0.7)


def test_a_distant_skin_keeps_its_detail():
    assert_drawn_as_specified(figure(scale=[0.0005] * 3, translation=[500000, 4000000, 0]).save(), 0, 0.5)


def test_skinned_normals_turn_with_the_bones_and_a_mirrored_skin_shows_its_outside():
    place = {"rotation": turn([1, 1, 0], 25), "scale": [-1, 2, 1]}
    skinned, rigid = figure(**place), figure()
    rigid["nodes"][0] = {"mesh": 0, **place}
    first, second = (picture(f"{d.save()} --size 32x32 --shading basic") for d in (skinned, rigid))
    assert abs(first - second).mean() < 0.05


def test_a_large_skin_gives_the_same_bytes_everywhere():
    line = f"render {figure(rows=20000).save()} --time 0.6 --size 48x48 --depth -"
    assert quietly(f"{line} --threads 3") == quietly(f"{line} --threads 1", env=os.environ | {"FRUSTA_ISA": "portable"})


def travelling():
    document = morphing()
    document.animation((0, "weights", "LINEAR", [0, 0.7], [0, 0, 1, 1]), name="1")
    document.animation((0, "translation", "LINEAR", [0, 0.5, 1], [[0, 0, 0], [6, 5, 4], [9, 0, 0]]), name="Hop")
    return document


@pytest.mark.parametrize("lens", ["", "--ortho auto", "--turntable 9"])
def test_one_framing_holds_the_whole_clip(lens):
    quietly(f"render {travelling().save()} --animation Hop --fps 4 --size 160x120 {lens} --depth '{{frame}}.npy'")
    frames = np.array([np.load(path) > 0 for path in sorted(Path().glob("*.npy"))])
    assert len(frames) == (9 if "turntable" in lens else 5)
    assert frames.any((1, 2)).all()
    assert 0.04 <= margins(frames.any(0)).min() <= (0.2 if "turntable" in lens else 0.07)


def test_a_clips_frames_are_its_poses_to_the_last_key():
    flags = f"{travelling().save()} --eye 1,2,9 --target 0,0,0 --size 24x24"
    quietly(f"render {flags} --fps 10")
    assert len(list(Path().glob("model-*.png"))) == 8
    for frame in (0, 3, 7):
        assert np.array_equal(read_picture(f"model-000{frame}.png"), picture(f"{flags} --animation 1 --time 0.{frame}"))


def filmed():
    document = travelling()
    document.add("cameras", type="orthographic", orthographic={"xmag": 3, "ymag": 2, "znear": 0, "zfar": 50})
    document.add("cameras", name="Lens", type="perspective", perspective={"yfov": np.radians(50), "znear": 4.9})
    document.add("nodes", name="Crane", camera=1, translation=[0, 0, 5], rotation=turn([0, 0, 1], 90), scale=[2, 2, 2])
    document.add("nodes", camera=0, translation=[5, 0, 0], rotation=turn([0, 1, 0], 90))
    document.animation((1, "translation", "LINEAR", [0, 1], [[0, 0, 5], [1, 0, 7]]))
    return document


def test_a_files_camera_is_the_one_that_flags_would_make():
    path = f"{filmed().save()} --size 48x32"
    by_flags = picture(f"{path} --eye 0,0,5 --target 0,0,0 --up -1,0,0 --fov 50 --near 4.9")
    for name in ("1", "Lens", "Crane"):
        assert np.array_equal(picture(f"{path} --camera {name}"), by_flags)
    assert np.allclose(depth(f"{path} --camera 0"), depth(f"{path} --eye 5,0,0 --target 0,0,0 --ortho 4"))
    assert 0 < depth(f"{path} --camera Lens --near 1")[by_flags[..., 0] == by_flags[0, 0, 0]].max() < 4.9
    quietly(f"render {path} --camera Lens --animation 2 --fps 1 --depth '{{frame}}.npy'")
    assert np.allclose(np.load("0001.npy"), depth(f"{path} --eye 1,0,7 --target 1,0,0 --up -1,0,0 --fov 50"))


@pytest.mark.parametrize(
    ("lens", "shape"),
    [
        ({"type": "perspective", "perspective": {"yfov": 1, "znear": 1, "aspectRatio": 16 / 9}}, (576, 1024)),
        ({"type": "perspective", "perspective": {"yfov": 1, "znear": 1, "aspectRatio": 0.5}}, (1024, 512)),
        ({"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}, (1024, 1024)),
        ({"type": "orthographic", "orthographic": {"xmag": 4, "ymag": 1, "znear": 0, "zfar": 9}}, (256, 1024)),
    ],
)
def test_with_no_size_a_camera_has_its_own_shape(lens, shape):
    document = square()
    document.add("nodes", camera=document.add("cameras", **lens), translation=[0, 0, 5])
    own = depth(f"{document.save()} --camera 0")
    assert own.shape == shape
    assert np.array_equal(own, depth(f"model.gltf --camera 0 --size {shape[1]}x{shape[0]}"))
    assert depth("model.gltf --camera 0 --size 30x20").shape == (20, 30)


def test_info_lists_cameras_and_animations():
    found = info(filmed().save())
    assert [(a["name"], round(a["duration"], 6)) for a in found["animations"]] == [("1", 0.7), ("Hop", 1), ("", 1)]
    assert [(c["name"], c["eye"], c["ortho"], c["aspect"]) for c in found["cameras"]] == [
        ("", [5, 0, 0], 4, 1.5),
        ("Lens", [0, 0, 5], None, None),
    ]
    text = quietly("info model.gltf").decode()
    assert "1 Lens: perspective, 50 degrees" in text
    assert "1 Hop: 1 s" in text


def test_several_files_number_their_animations_in_turn():
    flags = "--eye 0,0,30 --target 0,0,0 --size 24x24 --time 0.5"
    first, second = morphing(), travelling().save("second.gltf")
    first.animation((0, "scale", "STEP", [0], [[5, 5, 5]]))
    both = depth(f"{first.save()} {second} --animation 2 {flags}") > 0
    alone = depth(f"{second} --animation Hop {flags}") > 0
    assert np.array_equal(both, alone | (depth(f"model.gltf {flags.removesuffix('--time 0.5')}") > 0))


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--animation Run", "0 (1), 1 (Hop), 2"),
        ("--animation 3", "no such animation"),
        ("--camera 2", "0, 1 (Lens)"),
        ("--camera 0 --eye 1,2,3", "--eye"),
        ("--time 1 --fps 5", "one of them"),
        ("--time -1", "--time"),
        ("--fps 0", "--fps"),
        ("--fps 5 -o one.png", "{frame}"),
    ],
)
def test_bad_usage(flags, words):
    fails(f"render {filmed().save()} {flags}", 2, words)


def test_a_still_model_has_no_time():
    fails(f"render {square().save()} --time 1", 2, "no animation")
