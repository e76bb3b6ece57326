"""Where a .gltf file's triangles are, by the specification's formulas in double, and a ray cast to compare with."""

import base64
import json
from pathlib import Path
from urllib.parse import unquote

import numpy as np
from document import TYPES, WIDTHS
from program import depth, quietly


def info(path):
    return json.loads(quietly(f"info '{path}' --json"))


def bounds(path):
    return np.array(list(info(path)["bounds"].values()))


def compose(translation=(0, 0, 0), rotation=(0, 0, 0, 1), scale=(1, 1, 1), matrix=None, **_):
    if matrix:
        return np.reshape(matrix, (4, 4)).T
    *axis, w = np.array(rotation) / np.linalg.norm(rotation)
    cross = np.cross(np.eye(3), axis)
    result = np.eye(4)
    result[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * scale
    result[:3, 3] = translation
    return result


def interpolate(times, values, interpolation, is_rotation, time):
    keys = values.reshape(len(times), 3 if interpolation == "CUBICSPLINE" else 1, -1)
    points = keys[:, keys.shape[1] // 2]
    k = np.searchsorted(times, time, "right") - 1
    if k < 0 or k == len(times) - 1 or interpolation == "STEP":
        return points[max(k, 0)]
    span = times[k + 1] - times[k]
    t = (time - times[k]) / span
    a, b = points[k : k + 2]
    if interpolation == "CUBICSPLINE":
        ends = (2 * t**3 - 3 * t**2 + 1) * a + (3 * t**2 - 2 * t**3) * b
        return ends + span * ((t**3 - 2 * t**2 + t) * keys[k, 2] + (t**3 - t**2) * keys[k + 1, 0])
    angle = np.arccos(min(abs(a @ b), 1)) if is_rotation else 0
    if angle == 0:
        return (1 - t) * a + t * b * (np.sign(a @ b) if is_rotation else 1)
    return np.sin((1 - t) * angle) * a + np.copysign(np.sin(t * angle), a @ b) * b


class Model:
    def __init__(self, path, animation=None, time=0):
        self.json = json.loads(Path(path).read_text())
        self.buffers = [
            base64.b64decode(uri.split(",")[1]) if "," in uri else Path(path).with_name(unquote(uri)).read_bytes()
            for uri in (buffer["uri"] for buffer in self.json["buffers"])
        ]
        self.nodes = self.json["nodes"]
        self.parents = {child: i for i, node in enumerate(self.nodes) for child in node.get("children", [])}
        clip = {"channels": []} if animation is None else self.json["animations"][animation]
        for channel in clip["channels"]:
            sampler, target = clip["samplers"][channel["sampler"]], channel["target"]
            keys = self.read(sampler["input"]).ravel(), self.read(sampler["output"]), sampler.get("interpolation")
            self.nodes[target["node"]][target["path"]] = interpolate(*keys, target["path"] == "rotation", time)

    def elements(self, place, code, count, width):
        view, dtype = self.json["bufferViews"][place["bufferView"]], np.dtype(TYPES[code])
        offset = view.get("byteOffset", 0) + place.get("byteOffset", 0)
        strides = view.get("byteStride", width * dtype.itemsize), dtype.itemsize
        return np.ndarray((count, width), dtype, self.buffers[view["buffer"]], offset, strides)

    def read(self, index):
        accessor = self.json["accessors"][index]
        code, width = accessor["componentType"], WIDTHS[accessor["type"]]
        values = self.elements(accessor, code, accessor["count"], width).astype(float)
        if sparse := accessor.get("sparse"):
            places = self.elements(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)
            values[places.ravel()] = self.elements(sparse["values"], code, sparse["count"], width)
        return np.maximum(values / np.iinfo(TYPES[code]).max, -1) if accessor.get("normalized") else values

    def to_world(self, node):
        local = compose(**self.nodes[node])
        return self.to_world(self.parents[node]) @ local if node in self.parents else local

    def transforms(self, index, attributes):
        """For each instance, a matrix or one for each vertex."""
        node = self.nodes[index]
        if "skin" in node:
            skin = self.json["skins"][node["skin"]]
            binds = self.read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
            joints = np.array([self.to_world(joint) for joint in skin["joints"]]) @ binds
            sets = [name[-1] for name in attributes if name.startswith("JOINTS")]
            picks, weights = (
                np.hstack([self.read(attributes[f"{s}_{n}"]) for n in sets]) for s in ("JOINTS", "WEIGHTS")
            )
            return [np.einsum("vj,vjab->vab", weights, joints[picks.astype(int)])]
        given = node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes", {})
        rows = list(zip(*map(self.read, given.values()), strict=True)) or [()]
        return [self.to_world(index) @ compose(**dict(zip(map(str.lower, given), row, strict=True))) for row in rows]

    def triangles(self):
        found = []
        for index, node in enumerate(self.nodes):
            mesh = self.json["meshes"][node["mesh"]] if "mesh" in node else {"primitives": []}
            for primitive in mesh["primitives"]:
                points = self.read(primitive["attributes"]["POSITION"])
                weights = node.get("weights", mesh.get("weights", []))
                for weight, target in zip(weights, primitive.get("targets", []), strict=False):
                    points += weight * self.read(target["POSITION"])
                corners = self.read(primitive["indices"]) if "indices" in primitive else np.arange(len(points))
                for transform in self.transforms(index, primitive["attributes"]):
                    placed = (transform @ np.c_[points, np.ones(len(points))][..., None])[:, :3, 0]
                    found.append(placed[corners.astype(int).reshape(-1, 3)])
        return np.concatenate(found)


def assert_drawn_as_specified(path, animation=None, time=0, size=40):
    """Compares an orthographic depth image, from a slant, with a ray cast."""
    triangles = Model(path, animation, time).triangles()
    low, high = triangles.min((0, 1)), triangles.max((0, 1))
    middle, height = (low + high) / 2, np.linalg.norm(high - low)
    back = np.array([3, 2, 6]) / 7
    right = np.array([2, 0, -1]) / np.sqrt(5)
    eye = middle + back * height
    x, y, z = ((triangles - eye) @ np.array([right, np.cross(back, right), -back]).T).T
    steps = ((np.arange(size) + 0.5) / size - 0.5) * height
    dx, dy = x - steps[None, :, None, None], y + steps[:, None, None, None]
    areas = np.roll(dx, -1, 2) * np.roll(dy, -2, 2) - np.roll(dx, -2, 2) * np.roll(dy, -1, 2)
    inside = (areas > 0).all(2) | (areas < 0).all(2)
    nearest = np.where(inside, (areas * z).sum(2) / np.where(inside, areas.sum(2), 1), np.inf).min(2)
    expected = np.where(np.isinf(nearest), 0, nearest)

    pose = "" if animation is None else f"--animation {animation} --time {time}"
    eye_text, target_text = (",".join(map(str, point)) for point in (eye, middle))
    found = depth(
        f"'{path}' {pose} --size {size}x{size} --eye {eye_text} --target {target_text} --ortho {height} --cull none"
    )
    assert (expected > 0).sum() > size
    assert (abs(found - expected) > 1e-4 * height).sum() <= 3  # centres within a snapping step of an edge
