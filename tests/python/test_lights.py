"""A file's lights go with its model."""

import base64
import json
from pathlib import Path

import numpy as np
import pytest
from solids import rigid

import frusta

WALL = np.array([[-9, -9, -1], [9, -9, -1], [0, 9, -1]], "<f4")
EYE = np.array([0, 0, 6.0])


def lamp(kind="spot"):
    """A small shade with a light, which faces the wall."""
    data = (WALL / 50).tobytes()
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": 36, "uri": "data:;base64," + base64.b64encode(data).decode()}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}, {"translation": [0.5, 0, 1], "extensions": {"KHR_lights_punctual": {"light": 0}}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": kind, "intensity": 2, "range": 4, "spot": {}}]}},
    }
    Path("lamp.gltf").write_text(json.dumps(document))
    return "lamp.gltf"


def room(kind="spot", **placement):
    scene = frusta.Scene()
    scene.add(WALL, [[0, 1, 2]], **placement)
    return scene, scene.add(lamp(kind), **placement)


def lit(scene, pose=None, scale=1):
    turn, shift = (np.eye(3), 0) if pose is None else (pose[:3, :3], pose[:3, 3])
    camera = frusta.Camera.look_at(turn @ EYE * scale + shift, np.zeros(3) + shift, size=(48, 48), up=turn[:, 1])
    return scene.render(camera, lights="scene").color.astype(int)


@pytest.mark.parametrize("kind", ["spot", "point", "directional"])
@pytest.mark.parametrize("scale", [1, 0.001])
def test_a_model_looks_the_same_wherever_it_is_put(kind, scale):
    pose = rigid(5, (30, -4, 7))
    expected = lit(room(kind)[0])
    assert expected[..., :3].max() > 50
    assert np.abs(lit(room(kind, pose=pose, scale=scale)[0], pose, scale) - expected).mean() < 0.1


def test_a_hidden_models_lights_are_off():
    scene, model = room()
    expected = lit(scene)
    model.visible = False
    with pytest.warns(UserWarning, match="no lights"):
        assert lit(scene)[..., :3].max() == 0
    model.visible = True
    assert np.array_equal(lit(scene), expected)


def test_an_instance_has_lights_of_its_own():
    aside = np.eye(4)
    aside[0, 3] = -1.5
    scene, model = room()
    twin = model.instance(pose=aside)
    loaded_twice, first = room()
    loaded_twice.add(lamp(), pose=aside)
    assert np.array_equal(lit(scene), lit(loaded_twice))
    model.visible = first.visible = False
    assert np.array_equal(lit(scene), lit(loaded_twice))
    twin.pose = np.eye(4)
    assert np.array_equal(lit(scene), lit(room()[0]))
