"""Small files that ask for a great deal. Each function writes some, and returns the arguments of `frusta render`.

Run as a program, with FRUSTA_BUILD set, this times them all under a cap of 2 GiB: bombs.py [NAME...]
"""

import contextlib
import io
import json
import os
import resource
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

sys.path += [str(Path(__file__).resolve().parent.parent / suite) for suite in ("cli", "gltf")]

import numpy as np
from document import SQUARE_UVS, Document, square
from PIL import Image
from program import command
from samples import FACE, TRIANGLE, draco_model, lines, noise, ply_header
from shapes import write

CAP = 2 << 30
REFUSED = {}  # each with words of its message
TEDIOUS = []  # these could keep a careless reader busy for minutes, and are only timed


def refused(words):
    return lambda bomb: REFUSED.setdefault(bomb, words) and bomb


def tedious(bomb):
    TEDIOUS.append(bomb)
    return bomb


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))


def packed(document, ballast=0):
    """A file that is larger may unpack to more."""
    document.data += bytes(ballast)
    text = json.dumps({"buffers": [{"byteLength": len(document.data)}]} | document, separators=(",", ":")).encode()
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(document.data), b"BIN")
    return write("m.glb", struct.pack("<4sII", b"glTF", 2, 12 + len(chunks + document.data)) + chunks + document.data)


def zeros(document, count, shape="VEC3", component=5126):
    return document.add("accessors", componentType=component, type=shape, count=count)


def instanced(document, count):
    return {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": zeros(document, count)}}}


def long_strip(document, count):
    return document.primitive(indices=document.accessor(np.arange(count + 2) % 4, "u1"), mode=5)


# ---- Counts ----------------------------------------------------------------------------------------------------------


@refused("cut short")
def stl_count():
    return write("m.stl", struct.pack("<80xI", 2**32 - 1) + bytes(50))


@refused("cut short")
def ply_count():
    return write("m.ply", ply_header("binary_little_endian", 700_000_000) + "abcd" * 9)


@refused("out of range")
def obj_index():
    return write("m.obj", TRIANGLE + "f 1 2 4000000000\n")


@refused("--max-file-size")
def sparse_file():
    os.truncate(write("m.stl", "solid"), 17 << 30)
    return "m.stl"


@refused("--max-expansion")
def accessor_of_zeros():
    document = Document()
    document.shape(zeros(document, 2_100_000_000), None)
    return packed(document)


@refused("--max-memory")
def accessor_of_zeros_with_ballast():
    document = Document()
    document.shape(zeros(document, 90_000_000), None)
    return packed(document, 5 << 20)


@refused("--max-expansion")
def shared_accessor():
    document = Document()
    document.add("nodes", mesh=document.add("meshes", primitives=[long_strip(document, 1_000_000)] * 50))
    return packed(document)


@refused("--max-expansion")
def one_buffer_named_often():
    document = Document()
    document.shape(zeros(document, 30_000_000), None)
    write("a.bin", bytes(100_000))
    document["buffers"] = [{"uri": "./" * i + "a.bin", "byteLength": 100_000} for i in range(30)]
    document["bufferViews"] = [{"buffer": i, "byteLength": 36} for i in range(30)]
    for i in range(30):
        document.shape(document.add("accessors", bufferView=i, componentType=5126, type="VEC3", count=3), None)
    document["nodes"].reverse()
    return write("m.gltf", json.dumps(document))


@refused("--max-expansion")
def shared_sparse_accessor():
    document = Document()
    places = document.view(np.arange(60_000, dtype="<u2").tobytes())
    sparse = {"count": 60_000, "indices": {"bufferView": places, "componentType": 5123}}
    position = zeros(document, 60_000, component=5121)
    document["accessors"][position]["sparse"] = sparse | {"values": {"bufferView": document.view(bytes(180_000))}}
    document.add("nodes", mesh=document.add("meshes", primitives=[document.primitive(position)] * 2000))
    return packed(document)


@refused("--max-expansion")
def empty_morph_targets():
    document = Document()
    document.shape(zeros(document, 300_000), None, targets=[{}] * 50_000)
    return packed(document)


@refused("--max-expansion")
def shared_keys():
    document = square()
    sampler = {"input": zeros(document, 20_000_000, "SCALAR"), "output": zeros(document, 20_000_000)}
    channel = {"sampler": 0, "target": {"node": 0, "path": "scale"}}
    document.add("animations", samplers=[sampler], channels=[channel] * 100)
    return packed(document)


# ---- Trees and instances ---------------------------------------------------------------------------------------------


@refused("cycle")
def cycle():
    document = square()
    document["nodes"] += [{"children": [(i + 1) % 1000 + 1]} for i in range(1000)]
    return packed(document)


@refused("already a child")
def doubling_tree():
    document = square()
    document["nodes"] += [{"children": [i, i]} for i in range(40)]
    return packed(document)


@refused("--max-objects")
def billions_of_instances():
    document = square()
    document["nodes"][0]["extensions"] = instanced(document, 2_000_000_000)
    return packed(document)


@refused("--max-objects")
def nodes_times_primitives():
    document = Document()
    mesh = document.add("meshes", primitives=[document.primitive()] * 10_000)
    document["nodes"] = [{"mesh": mesh}] * 30_000
    return packed(document)


@refused("--max-expansion")
def morphed_nodes_times_primitives():
    document = Document()
    mesh = document.add("meshes", primitives=[document.primitive(targets=[{}])] * 1900)
    document["nodes"] = [{"mesh": mesh, "weights": [1]}] * 1900
    return packed(document)


@refused("--max-triangles")
def nodes_times_triangles():
    document = Document()
    document["nodes"] = [{"mesh": document.add("meshes", primitives=[long_strip(document, 200_000)])}] * 20_000
    return packed(document)


@refused("--max-expansion")
def instances_times_triangles():
    document = Document()
    mesh = document.add("meshes", primitives=[long_strip(document, 9000)])
    document.add("nodes", mesh=mesh, extensions=instanced(document, 100_000))
    return packed(document)


@refused("depth")
def nested_json():
    return write("m.gltf", '{"asset":' + "[" * 1_000_000)


@refused("--max-memory")
def empty_objects():
    return write("m.gltf", '{"asset":{"version":"2.0"},"extras":[' + "{}," * 8_000_000 + "0]}")


@refused("--max-memory")
def empty_cameras():
    return f"{write('m.obj', TRIANGLE + FACE)} --cameras " + write("c.json", '{"frames":[' + "{}," * 8_000_000 + "0]}")


# ---- Compressed meshes -----------------------------------------------------------------------------------------------


@refused("--max-expansion")
def meshopt_count():
    document = square()
    packing = {"buffer": 0, "byteLength": 40, "byteStride": 12, "count": 10**9, "mode": "ATTRIBUTES"}
    document["bufferViews"][0]["extensions"] = {"EXT_meshopt_compression": packing}
    return packed(document)


def varint(number):
    return bytes([number & 127 | 128]) + varint(number >> 7) if number > 127 else bytes([number])


def draco_cloud(count):
    """Its points are all at the origin, which takes the same few bytes however many they are."""
    attribute = bytes([1, 1, 0, 6, 3, 0, 0, 1])  # a position of three integers, and the decoder for those
    symbols = bytes([254, 1, 1, 1, 1, 0x01, 0x40, 1, 0])  # no prediction, and a table of one symbol
    return b"DRACO\2\3\0\0\0\0" + struct.pack("<I", count) + attribute + symbols


@refused("--max-expansion")
def draco_faces():
    counts = varint(200_000_000) + varint(400_000_000) + b"\0" + varint(400_000_000) + b"\0"
    return packed(draco_model(b"DRACO\2\2\1\1\0\0\0" + counts + bytes(40)))


@refused("--max-expansion")
def draco_points():
    return packed(draco_model(draco_cloud(100_000_000), mode=0))


@refused("--max-memory")
def draco_points_with_ballast():
    return packed(draco_model(draco_cloud(100_000_000), mode=0), 8 << 20)


# ---- Images ----------------------------------------------------------------------------------------------------------


def blank_png(width, height):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0))
    rows = zlib.compress(bytes((1 + (width + 7) // 8) * height), 4)
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


def blank_webp(side):
    """Lossless, with one symbol in each of its five codes, so that a pixel takes no bits."""
    bits = 0x2F | (side - 1) << 8 | (side - 1) << 22 | 0x11111 << 43
    data = bits.to_bytes(12, "little")
    return b"RIFF" + struct.pack("<I", 12 + len(data)) + b"WEBPVP8L" + struct.pack("<I", len(data)) + data


def painted(*images):
    document = Document()
    for image in images:
        texture = document.add("textures", source=document.add("images", bufferView=document.view(image)))
        document.shape(TEXCOORD_0=SQUARE_UVS, material=document.painted({"index": texture}))
    return document


def with_materials(materials):
    write("m.mtl", "".join(f"newmtl {i}\n{maps}\n" for i, maps in enumerate(materials)))
    return write("m.obj", f"mtllib m.mtl\n{TRIANGLE}" + "".join(f"usemtl {i}\n{FACE}" for i in range(len(materials))))


@refused("--max-texture-size")
def wide_png():
    return with_materials([f"map_Kd {write('a.png', blank_png(1_000_000, 8))}"])


@refused("--max-texture-size")
def tall_jpeg():
    jpeg = noise(8, "jpeg", "L")
    at = jpeg.index(b"\xff\xc0") + 5
    return packed(painted(jpeg[:at] + struct.pack(">HH", 65_000, 65_000) + jpeg[at + 4 :]))


@refused("100 scans")
def jpeg_of_many_scans():
    out = io.BytesIO()
    Image.new("L", (2048, 2048)).save(out, "jpeg", progressive=True)
    body = out.getvalue()[:-2]
    return packed(painted(body + body[body.rindex(b"\xff\xda") :] * 5000 + b"\xff\xd9"))


@refused("--max-expansion")
def many_webps():
    return packed(painted(*[blank_webp(8192)] * 100))


@refused("--max-memory")
def many_webps_with_ballast():
    return packed(painted(*[blank_webp(8192)] * 12), 4 << 20)


@refused("--max-memory")
def largest_webp():
    return packed(painted(blank_webp(16384)))


@tedious
def pairs_of_maps():
    names = [write(f"{i}.png", blank_png(*(8192, 1)[:: 1 if i % 2 else -1])) for i in range(8)]
    return with_materials([f"map_Kd {a}\nmap_d {b}" for a in names for b in names])


@refused("--max-memory")
def radiance_of_runs():
    row = b"\2\2\x2c\x00" + (b"\xff\x80" * 88 + b"\xd8\x80") * 4
    sky = write("a.hdr", b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 11264 +X 11264\n" + row * 11264)
    return f"{write('m.obj', TRIANGLE + FACE)} --environment {sky}"


@refused("--max-memory")
def exr_of_vast_tiles():
    def attribute(name, kind, value):
        return f"{name}\0{kind}\0".encode() + struct.pack("<I", len(value)) + value

    channels = b"".join(name + struct.pack("<xi4xii", 2, 1, 1) for name in (b"B", b"G", b"R")) + b"\0"
    header = attribute("channels", "chlist", channels) + attribute("compression", "compression", b"\0")
    header += attribute("dataWindow", "box2i", bytes(16)) + attribute("displayWindow", "box2i", bytes(16))
    header += attribute("lineOrder", "lineOrder", b"\0") + attribute("screenWindowCenter", "v2f", bytes(8))
    header += b"".join(attribute(n, "float", struct.pack("<f", 1)) for n in ("pixelAspectRatio", "screenWindowWidth"))
    header = b"v/1\1\2\2\0\0" + header + attribute("tiles", "tiledesc", struct.pack("<IIx", 16384, 16384)) + b"\0"
    sky = write("a.exr", header + struct.pack("<Q16xI12x", len(header) + 8, 12))
    return f"{write('m.obj', TRIANGLE + FACE)} --environment {sky}"


# ---- Work ------------------------------------------------------------------------------------------------------------


@refused("look for")
def winding_paths():
    return write("m.obj", lines("mtllib " + "./" * 1900 + "{}.mtl", zip(range(50))) + TRIANGLE + FACE)


@tedious
def largest_png():
    return packed(painted(blank_png(16384, 16384)))


@tedious
def file_past_memory():
    os.truncate(write("m.stl", "solid"), 3 << 30)
    return "m.stl"


@tedious
def endless_names():
    return write("m.obj", ("mtllib " + "a " * 2000 + "\n") * 300 + TRIANGLE + FACE)


@tedious
def paths_that_lead_nowhere():
    Path("d").mkdir()
    names = lines("mtllib " + "d/../" * 400 + "x/" * 1000 + "{}.mtl", zip(range(200)))
    return write("m.obj", names + TRIANGLE + FACE) + " --confine ."


@tedious
def paths_that_turn_back():
    Path("d").mkdir()
    names = lines("mtllib " + "d/../" * 780 + "{}.mtl", zip(range(200)))
    return write("m.obj", names + TRIANGLE + FACE) + " --confine ."


@tedious
def cameras_times_objects():
    document = square()
    lens = document.add("cameras", type="perspective", perspective={"yfov": 1, "znear": 1})
    for member in [{"mesh": 0}, {"camera": lens}] * 50_000:
        document.add("nodes", **member)
    return document.save() + " --camera absent"


@tedious
def missing_files_in_a_crowd():
    for i in range(5000):
        write(f"{i}.txt", "")
    return with_materials([f"map_Kd {i}.png" for i in range(20_000)])


@tedious
def one_library_named_often():
    write("m.mtl", "# a\n" * 1_000_000)
    paths = ("".join("./" if bit == "1" else ".//" for bit in f"{i:014b}") for i in range(10_000))
    return write("m.obj", lines("mtllib {}m.mtl", zip(paths)) + TRIANGLE + FACE)


@tedious
def one_texture_named_often():
    write("a.png", blank_png(4096, 4096))
    return with_materials([f"map_Kd {'./' * (i % 500)}a.png\nbump a.png\nmap_d a.png" for i in range(10_000)])


@tedious
def one_image_repeated():
    document = painted(blank_png(4096, 4096))
    for _ in range(300):
        texture = document.add("textures", source=document.add("images", bufferView=0))
        document.shape(TEXCOORD_0=SQUARE_UVS, material=document.painted({"index": texture}))
    return packed(document)


@tedious
def many_warnings():
    document = square(material=0)
    document["extras"] = [0] * 300_000
    document.add("materials", extensions={f"X{i}": {} for i in range(100_000)})
    return packed(document)


@tedious
def spectral_colors():
    return with_materials(["Kd spectral\n" * 200_000])


@tedious
def long_material_name():
    return write("m.obj", f"{TRIANGLE}usemtl {'a' * 1_000_000}\n" + "s 1\nf 1 1 2\n" * 100_000 + FACE)


@tedious
def tangled_polygon():
    rng = np.random.default_rng(1)
    corners = " ".join(map(str, rng.integers(1, 100, 1_000_000)))
    return write("m.obj", lines("v {} {} 0", rng.integers(0, 999, (99, 2))) + f"f {corners}\n")


@tedious
def vast_polygon():
    turns = np.linspace(0, 2 * np.pi, 200_000, endpoint=False)
    outline = (3 + np.sin(50 * turns))[:, None] * np.c_[np.cos(turns), np.sin(turns)]
    return write("m.obj", lines("v {} {} 0", outline) + f"f {' '.join(map(str, range(1, 200_001)))}\n")


@tedious
def vast_fan():
    rim = np.random.default_rng(1).normal(size=(300_000, 3)).round(3)
    faces = lines("f 1 {} {}", zip(range(2, 300_001), range(3, 300_002), strict=True))
    return write("m.obj", "v 0 0 0\n" + lines("v {} {} {}", rim) + faces)


@tedious
def many_empty_objects():
    return write("m.obj", TRIANGLE + "o\n" * 10_000_000 + FACE)


def main():
    for bomb in [*REFUSED, *TEDIOUS]:
        if bomb.__name__ in sys.argv or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                line = command(f"render {bomb()} --size 8x8 -o /dev/null")
                start = os.times()
                result = subprocess.run(line, preexec_fn=cap_memory, capture_output=True, text=True, check=False)
                end = os.times()
            busy = end.children_user + end.children_system - start.children_user - start.children_system
            times = f"{end.elapsed - start.elapsed:5.2f} s, {busy:5.2f} s of CPU"
            print(f"{bomb.__name__:32}{times}  exit {result.returncode}  {result.stderr[-70:].strip()!r}")


if __name__ == "__main__":
    main()
