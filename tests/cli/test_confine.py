"""The files that a model names: --confine keeps them in a folder, and no output replaces one."""

import base64
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from program import command, fails, picture, quietly, run
from shapes import FACING_SQUARE, SQUARE, write

RED, GREEN = (255, 0, 0), (0, 255, 0)
LOOK = f"{FACING_SQUARE} --size 4x4 --shading unlit"
CORNERS = np.array([[-9, -9, 0], [9, -9, 0], [0, 9, 0]], "<f4").tobytes()


def stock(folder, color):
    Path(folder).mkdir(parents=True, exist_ok=True)
    stem = f"{folder}/{'own' if color == GREEN else 'other'}"
    Image.new("RGB", (1, 1), color).save(f"{stem}.png")
    write(f"{stem}.mtl", "newmtl m\nKd {} {} {}\n".format(*np.divide(color, 255)))
    write(f"{stem}.bin", CORNERS)


@pytest.fixture(autouse=True)
def folders(folder):
    """The models are in jail/models. What is in the jail is green, and what is outside it is red."""
    stock("jail/shared", GREEN)
    for outside in ("outside", "jail-2"):
        stock(outside, RED)
    Path("jail/models").mkdir()
    Path("jail/models/door").symlink_to("../../outside")
    Path("jail/models/hall").symlink_to(Path("jail/shared").resolve())
    for kind in ("png", "mtl", "bin"):
        Path(f"jail/models/link.{kind}").symlink_to(f"../../outside/other.{kind}")
    Path("alias").symlink_to("jail")


def obj_library(stem):
    return write("jail/models/m.obj", f"mtllib {stem}.mtl\nusemtl m\n{SQUARE}vt 0 0\nf 1/1 2/1 3/1 4/1\n")


def obj_texture(stem):
    write("jail/models/m.mtl", f"newmtl m\nKd 1 1 1\nmap_Kd {stem}.png\n")
    return obj_library("m")


def ply_texture(stem):
    properties = "".join(f"property float {name}\n" for name in "xyzst")
    return write(
        "jail/models/m.ply",
        f"ply\nformat ascii 1.0\ncomment TextureFile {stem}.png\nelement vertex 3\n{properties}element face 1\n"
        "property list uchar int vertex_indices\nend_header\n-9 -9 0 0 0\n9 -9 0 0 0\n0 9 0 0 0\n3 0 1 2\n",
    )


def gltf(buffer, image):
    view = {"bufferView": 0, "componentType": 5126, "count": 3}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": image}],
        "accessors": [view | {"type": "VEC3", "min": [-9, -9, 0], "max": [9, 9, 0]}, view | {"type": "VEC2"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": buffer, "byteLength": 36}],
    }
    return write("jail/models/m.gltf", json.dumps(document))


def gltf_texture(stem):
    return gltf("data:;base64," + base64.b64encode(CORNERS).decode(), f"{stem}.png".replace(".", "%2e"))


def gltf_buffer(stem):
    return gltf(f"{stem}.bin", "../shared/own.png")


each_reader = pytest.mark.parametrize("naming", [obj_library, obj_texture, ply_texture, gltf_texture, gltf_buffer])


@each_reader
@pytest.mark.parametrize(
    "stem",
    [
        "../../outside/other",
        "../../jail-2/other",
        "..\\..\\OUTSIDE\\Other",
        "{here}/outside/other",
        "link",
        "LINK",
        "door/other",
        "hall/../../outside/other",
    ],
)
def test_a_way_out_is_refused(naming, stem):
    model = naming(stem.format(here=Path.cwd()))
    assert (picture(f"{model} {LOOK}")[..., :3] == (GREEN if naming is gltf_buffer else RED)).all()
    fails(f"render {model} --confine jail", 1, "jail/models/m.", "is outside jail")


@each_reader
@pytest.mark.parametrize("stem", ["../shared/own", "hall/OWN", "{here}/alias/shared/own", "/artist/hall/own"])
def test_what_resolves_inside_is_read(naming, stem):
    model = naming(stem.format(here=Path.cwd()))
    assert (picture(f"{model} {LOOK} --confine alias/")[..., :3] == GREEN).all()


def test_a_refusal_does_not_tell_whether_the_file_exists():
    fails(f"info {obj_texture('../../outside/absent')} --confine jail", 1, "is outside jail")
    assert b"cannot find" in run(f"info {obj_texture('../shared/absent')} --confine jail").stderr
    Path("outside/other.png").unlink()
    fails(f"info {obj_texture('link')} --confine jail", 1, "is outside jail")


@each_reader
@pytest.mark.parametrize(
    "way",
    [
        "absent/../../../outside/{file}",
        "absent/door/{file}",
        "..\\..\\outside\\{file}",
        "DOOR/{file}",
        "../../{folder}/../jail/shared/own",
        "..\\..\\{folder}\\..\\jail\\shared\\own",
        "{here}/{folder}/../jail/shared/own",
    ],
)
def test_no_way_of_asking_tells_what_is_outside(naming, way):
    def answer(file, folder):
        model = naming(way.format(file=file, folder=folder, here=Path.cwd()))
        result = subprocess.run(command(f"info {model} --confine jail"), capture_output=True, text=True, check=False)
        return result.returncode, "is outside jail" in result.stderr

    assert answer("other", "outside") == answer("absent", "absent")


def test_a_model_outside_may_name_what_is_inside():
    write("outside/m.obj", Path(obj_library("../jail/shared/own")).read_text())
    assert (picture(f"outside/m.obj {LOOK} --confine jail")[..., :3] == GREEN).all()


def test_the_folder():
    quietly(f"info {obj_texture('link')} --confine /")
    for folder in ("absent", "outside/other.png"):
        fails(f"render {obj_texture('link')} --confine {folder}", 2, "--confine", folder)


def test_a_batch_goes_on_past_a_refusal():
    models = f"{obj_texture('link')} {Path(ply_texture('hall/own')).rename('jail/models/n.ply')}"
    result = run(f"render --each {models} {LOOK} --confine jail --threads 1 --report -", 1)
    assert [json.loads(line)["outputs"] for line in result.stdout.splitlines()] == [[], ["n.png"]]


@pytest.mark.parametrize("naming", [obj_texture, ply_texture, gltf_texture])
def test_an_output_spares_its_models_texture(naming):
    fails(f"render {naming('hall/own')} -o jail/shared/own.png", 2, "would overwrite the input", "own.png")


@pytest.mark.parametrize("each", ["", "--each first.obj"])
@pytest.mark.parametrize(
    ("naming", "kind"), [(obj_library, "mtl"), (obj_texture, "png"), (gltf_texture, "png"), (gltf_buffer, "bin")]
)
def test_the_report_spares_what_a_model_names(naming, kind, each):
    write("first.obj", f"{SQUARE}f 1 2 3\n")
    named = Path(f"jail/shared/own.{kind}")
    before = named.read_bytes()
    result = run(f"render {each} {naming('hall/own')} {LOOK} --threads 1 --report {named}", 1 if each else 2)
    assert b"would overwrite the input" in result.stderr
    assert named.read_bytes() == before


def test_the_report_spares_the_library_of_a_model_that_fails():
    fails(f"render {obj_library('hall/own')} absent.obj --report jail/shared/own.mtl", 1, "absent.obj")
