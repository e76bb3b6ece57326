"""Writing small glTF files."""

import base64
import io
import json
import struct
from pathlib import Path

import numpy as np
from PIL import Image

TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
CODES = {np.dtype(name): code for code, name in TYPES.items()}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
SHAPES = {width: name for name, width in WIDTHS.items()}

SQUARE = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]
SQUARE_UVS = [[0, 1], [1, 1], [1, 0], [0, 0]]
SQUARE_INDICES = [0, 1, 2, 0, 2, 3]


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def encoded(pixels, kind="png"):
    out = io.BytesIO()
    Image.fromarray(np.array(pixels, "u1")).save(out, kind, lossless=True)
    return out.getvalue()


def turn(axis, degrees):
    half = np.radians(degrees) / 2
    return [*(np.sin(half) * np.array(axis) / np.linalg.norm(axis)), np.cos(half)]


class Document(dict):
    """The JSON, with the bytes of its one buffer."""

    def __init__(self):
        super().__init__(asset={"version": "2.0"})
        self.data = b""

    def add(self, array, **members):
        self.setdefault(array, []).append(members)
        return len(self[array]) - 1

    def view(self, data, **members):
        self.data += bytes(-len(self.data) % 4)
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.data), byteLength=len(data), **members)
        self.data += data
        return index

    def accessor(self, values, dtype="<f4", **members):
        array = np.array(values, dtype).reshape(len(values), -1)
        shape = {"componentType": CODES[array.dtype], "type": SHAPES[array.shape[1]], "count": len(array)}
        return self.add("accessors", bufferView=self.view(array.tobytes()), **shape, **members)

    def primitive(self, positions=SQUARE, indices=SQUARE_INDICES, **members):
        """Members in capitals are attributes, as values or as an accessor's index."""
        given = {"POSITION": positions} | {name: members.pop(name) for name in list(members) if name.isupper()}
        attributes = {name: v if isinstance(v, int) else self.accessor(v) for name, v in given.items()}
        if indices is not None:
            members["indices"] = indices if isinstance(indices, int) else self.accessor(indices, "<u2")
        return {"attributes": attributes, **members}

    def mesh(self, *arguments, **members):
        return self.add("meshes", primitives=[self.primitive(*arguments, **members)])

    def shape(self, *arguments, **members):
        return self.add("nodes", mesh=self.mesh(*arguments, **members))

    def texture(self, pixels, **sampler):
        source = self.add("images", bufferView=self.view(encoded(pixels)), mimeType="image/png")
        return self.add("textures", source=source, sampler=self.add("samplers", **{"magFilter": 9728} | sampler))

    def painted(self, texture, **members):
        return self.add("materials", pbrMetallicRoughness={"baseColorTexture": texture}, **members)

    def animation(self, *channels, **members):
        """Each channel is a node, a path, an interpolation, times and values."""
        samplers = [
            {"input": self.accessor(times), "output": self.accessor(values), "interpolation": interpolation}
            for _, _, interpolation, times, values in channels
        ]
        targets = [{"sampler": i, "target": {"node": c[0], "path": c[1]}} for i, c in enumerate(channels)]
        return self.add("animations", samplers=samplers, channels=targets, **members)

    def text(self, **buffer):
        return json.dumps({"buffers": [{"byteLength": len(self.data), **buffer}]} | self, indent=1)

    def save(self, name="model.gltf"):
        Path(name).write_text(self.text(uri=data_uri(self.data)))
        return name

    def glb(self):
        text = self.text().encode()
        chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self.data + bytes(-len(self.data) % 4))]
        body = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in chunks)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def square(**members):
    document = Document()
    document.shape(**members)
    return document
