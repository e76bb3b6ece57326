"""KHR_node_visibility, at rest and animated."""

import json
from pathlib import Path

import numpy as np
import pytest
from document import Document, square
from oracle import bounds
from program import picture, quietly, read_picture, run

FLAT = "--view front --shading unlit --size 16x16"
VISIBLE = "extensions/KHR_node_visibility/visible"


def visibility(visible):
    return {"KHR_node_visibility": {"visible": visible}}


def green_behind_red():
    """The red square, node 1, is also the larger. Node 2 is its parent."""
    document = Document()
    for color in ([0, 1, 0, 1], [1, 0, 0, 1]):
        document.shape(material=document.add("materials", pbrMetallicRoughness={"baseColorFactor": color}))
    document.add("nodes", children=[1], translation=[0, 0, 1], scale=[5, 5, 5])
    document["extensionsUsed"] = document["extensionsRequired"] = ["KHR_node_visibility"]
    return document


def point_at(document, pointer, times, values, dtype="u1"):
    sampler = {"input": document.accessor(times), "output": document.accessor(values, dtype), "interpolation": "STEP"}
    target = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}
    document.add("animations", samplers=[sampler], channels=[{"sampler": 0, "target": target}])


def middle(arguments):
    return picture(f"{arguments} {FLAT}")[8, 8, :3].tolist()


@pytest.mark.parametrize(("own", "parent"), [(False, None), (None, False), (True, False), (False, True)])
def test_a_node_is_hidden_by_itself_or_an_ancestor(own, parent):
    document = green_behind_red()
    document["nodes"][1]["extensions"], document["nodes"][2]["extensions"] = visibility(own), visibility(parent)
    assert middle(document.save()) == [0, 255, 0]
    assert bounds("model.gltf").tolist() == [[-1, -1, 0], [1, 1, 0]]
    del document["nodes"][1:]
    assert np.array_equal(picture(f"model.gltf {FLAT}"), picture(f"{document.save('alone.gltf')} {FLAT}"))


@pytest.mark.parametrize("members", [{}, {"visible": True}])
def test_a_node_is_visible_by_default(members):
    document = green_behind_red()
    document["nodes"][2]["extensions"] = {"KHR_node_visibility": members}
    assert middle(document.save()) == [255, 0, 0]


def test_a_hidden_node_has_no_light_but_keeps_its_camera():
    document = square()
    lights = [{"type": "directional", "color": color} for color in ([0, 1, 0], [1, 0, 0])]
    document["extensions"] = {"KHR_lights_punctual": {"lights": lights}}
    document.add("nodes", extensions={"KHR_lights_punctual": {"light": 0}})
    camera = document.add("cameras", type="perspective", perspective={"yfov": 0.2, "znear": 0.1})
    lamp = document.add("nodes", camera=camera, extensions={"KHR_lights_punctual": {"light": 1}})
    document.add("nodes", children=[lamp], translation=[0, 0, 5], extensions=visibility(False))
    seen = picture(f"{document.save()} --camera 0 --lights scene --tonemap none --size 8x8")
    assert seen[..., 0].max() == 0
    assert seen[..., 1].min() > 50


def test_an_animation_shows_and_hides():
    document = green_behind_red()
    document["nodes"][2]["extensions"] = visibility(False)
    point_at(document, f"/nodes/2/{VISIBLE}", [0, 1, 2], [0, 7, 0])
    reds = [middle(f"{document.save()} --time {time}")[0] for time in (0, 0.9, 1, 1.9, 2)]
    assert reds == [0, 0, 255, 255, 0]


def test_a_clip_is_framed_by_the_poses_that_show_something():
    document = square()
    document["nodes"][0] |= {"translation": [100, 0, 0], "extensions": visibility(True)}
    still = picture(f"{document.save()} {FLAT}")
    point_at(document, f"/nodes/0/{VISIBLE}", [0, 1], [1, 0])
    run(f"render {document.save()} {FLAT} --fps 1 -o {{frame}}.png")
    assert np.array_equal(read_picture(min(Path().glob("*.png"))), still)


def test_a_pointer_moves_a_node_and_warns_of_anything_else():
    document = green_behind_red()
    point_at(document, "/nodes/2/translation", [0], [[0, 0, -1]], "<f4")
    assert middle(f"{document.save()} --time 0") == [0, 255, 0]
    for pointer in ("/nodes/3/scale", "/nodes/2", "/nodes/-1/scale", "/materials/0/alphaCutoff"):
        document["animations"] = []
        point_at(document, pointer, [0], [[0, 0, 0]], "<f4")
        assert b"KHR_animation_pointer" in run(f"info {document.save()}").stderr


def test_hidden_objects_keep_their_ids():
    document = green_behind_red()
    document["nodes"][0]["extensions"] = visibility(False)
    quietly(f"render {document.save()} --size 8x8 --ids ids.npy")
    assert np.load("ids.npy").max() == 2
    assert json.loads(quietly("info model.gltf --json"))["triangles"] == 2
