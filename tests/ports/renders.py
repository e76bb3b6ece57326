"""Renders that between them pass through every reader, codec and writer, for comparing two programs' bytes.

Each is a function that writes its input in the current folder, and returns the arguments of `frusta render`.
"""

import ctypes
import ctypes.util
import os
import shlex
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np

sys.path += [str(Path(__file__).parent.parent / suite) for suite in ("cli", "gltf", "3mf", "hostile")]

import packages
import samples
from document import Document
from exr import write_exr
from panoramas import write_radiance
from program import PROGRAM
from shapes import write

PICTURE = "-o out.png --depth d.npy"


def heap(flags, kind="jpeg", mode="RGB", **options):
    """A textured heap of triangles with no normals. The texture's name differs in Unicode's form from the one given."""
    random = np.random.default_rng(1)
    write(f"e\u0301.{kind}", samples.noise(37, kind, mode, **options))
    write("heap.mtl", f"newmtl m\nmap_Kd \u00e9.{kind}\n".encode())
    vertices = samples.lines("v {0} {1} {2}\nvt {0} {1}", random.random((30, 3)))
    faces = samples.lines("f {0}/{0} {1}/{1} {2}/{2}", [random.choice(30, 3, replace=False) + 1 for _ in range(12)])
    return write("heap.obj", f"mtllib heap.mtl\nusemtl m\n{vertices}{faces}") + " " + flags


def model(sample, *arguments):
    return f"{sample(*arguments)[0]} {PICTURE}"


def draco():
    return [write("m.glb", samples.draco_model(samples.draco_tent("edgebreaker")).glb())]


def meshopt():
    positions = samples.strip(20).astype("<f4").reshape(-1, 3)
    encode = ctypes.CDLL(ctypes.util.find_library("meshoptimizer")).meshopt_encodeVertexBuffer
    encode.argtypes = [ctypes.c_void_p, ctypes.c_size_t] * 2 + [ctypes.c_size_t]
    packed = ctypes.create_string_buffer(4096)
    size = encode(packed, len(packed), positions.ctypes.data, len(positions), 12)
    document = Document()
    document.view(packed[:size])
    extension = {"buffer": 0, "byteLength": size, "byteStride": 12, "count": len(positions), "mode": "ATTRIBUTES"}
    document["bufferViews"][0] |= {"byteLength": positions.nbytes, "extensions": {"EXT_meshopt_compression": extension}}
    document.data += bytes(positions.nbytes)
    accessor = document.add("accessors", bufferView=0, componentType=5126, type="VEC3", count=len(positions))
    document.add("nodes", mesh=document.add("meshes", primitives=[{"attributes": {"POSITION": accessor}}]))
    return [write("m.glb", document.glb())]


def under_sky(compression=None):
    light = np.random.default_rng(2).random((16, 32, 3)) * 3
    if compression:
        write_exr("plain.exr", dict(zip("RGB", np.moveaxis(light, 2, 0).astype(np.float16), strict=True)))
        subprocess.run(["exrmaketiled", "-z", compression, "plain.exr", "sky"], check=True)
    else:
        write_radiance("sky", light)
    return heap(f"--environment sky --sky {PICTURE}")


def through(cameras):
    return f"{samples.text_stl(9)[0]} --cameras {Path(cameras()[0]).parent} -o {{frame}}.png --camera-out out.json"


MODELS = [samples.obj, samples.text_stl, samples.binary_stl, samples.text_ply, samples.binary_ply, samples.gltf]
MODELS += [samples.glb, samples.still_life, samples.xyz, samples.gzipped, samples.zipped, meshopt]
MODELS += [draco] if samples.HAS_DRACO else []

RENDERS = {sample.__name__: partial(model, sample) for sample in MODELS} | {
    "3mf": partial(model, samples.package, packages.sampler),
    "read-png": partial(heap, PICTURE, "png", "RGBA"),
    "read-progressive-jpeg": partial(heap, PICTURE, progressive=True),
    "read-webp": partial(heap, PICTURE, "webp"),
    "read-lossless-webp": partial(heap, PICTURE, "webp", lossless=True),
    "read-tga": partial(heap, PICTURE, "tga", rle=True),
    "read-bmp": partial(heap, PICTURE, "bmp"),
    "read-tiff": partial(heap, PICTURE, "tiff", compression="tiff_lzw"),
    "read-radiance": under_sky,
    "read-zip-exr": partial(under_sky, "zip"),
    "read-piz-exr": partial(under_sky, "piz"),
    "read-colmap": partial(through, samples.colmap),
    "truth": partial(heap, "--grid -o out.png --depth d.png --normals n.npy --ids i.png --camera-out c.json"),
    "high": partial(heap, "--quality high --ground --edges --shadows -o out.png"),
    "fisheye": partial(heap, "--intrinsics 30,30,32,24 --fisheye 0.1,0,0,0 --eye 0.5,0.5,2 -o out.png"),
    "write-jpeg": partial(heap, "--view 17,23 --fov 31 --turntable 3 --aa 1 --shading basic -o {frame}.jpg"),
    "write-webp": partial(heap, "--exposure 0.3 -o a.webp"),
    "write-moving-webp": partial(heap, "--turntable 3 --shading basic -o a.webp"),
    "write-gif": partial(heap, "--turntable 3 --shading basic -o a.gif"),
    "write-exr": partial(heap, "-o a.exr --normals n.exr"),
}


def files_made(program, arguments):
    """What a render that must succeed writes in the current folder, by name. The files are then removed."""
    before = set(Path().iterdir())
    size = [] if "--cameras" in arguments else ["--size", "64x48"]
    command = [*program, "render", *size, *shlex.split(arguments)]
    result = subprocess.run(command, env=os.environ | {"FRUSTA_ISA": ""}, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    made = {path.name: path.read_bytes() for path in set(Path().iterdir()) - before}
    for name in made:
        Path(name).unlink()
    assert made
    return made | {"warnings": result.stderr}


def made_by_both(other, render):
    """The files of the program in $FRUSTA_BUILD, and those of the other command."""
    arguments = render()
    return files_made([PROGRAM], arguments), files_made(other, arguments)
