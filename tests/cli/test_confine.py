"""The files that a model names are kept in a folder: its own, or that of --confine."""

import base64
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from program import NULL, command, fails, needs_unix, only_on_unix, picture, quietly, read_picture, run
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


each_way_out = pytest.mark.parametrize(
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


@each_reader
@each_way_out
def test_a_way_out_is_refused(naming, stem):
    model = naming(stem.format(here=Path.cwd()))
    assert (picture(f"{model} {LOOK} --confine /")[..., :3] == (GREEN if naming is gltf_buffer else RED)).all()
    fails(f"render {model} --confine jail", 1, "jail/models/m.", "is outside jail")


def assert_counts_as_missing(naming, arguments, words, **options):
    result = run(f"render {arguments} {LOOK} -o - --report r.jsonl", 1 if naming is gltf_buffer else 0, **options)
    said = result.stderr.decode().splitlines()[0]
    assert words in said
    assert "--confine DIR allows it" in said
    if naming is gltf_buffer:
        assert json.loads(Path("r.jsonl").read_text())["bounds"] is None
    else:
        pixels = read_picture(result.stdout)
        assert (pixels[..., 0] == pixels[..., 1]).all()
        assert pixels.min() > 100


@each_reader
@each_way_out
def test_by_default_a_way_out_of_the_models_folder_counts_as_missing(naming, stem):
    assert_counts_as_missing(naming, naming(stem.format(here=Path.cwd())), "outside the model's folder")


@each_reader
def test_by_default_nothing_tells_whether_a_file_outside_exists(naming):
    def answer():
        result = subprocess.run(command(f"info {naming('../shared/own')}"), capture_output=True, check=False)
        return result.returncode, result.stdout, result.stderr

    there = answer()
    Path("jail/shared").rename("jail/gone")
    assert answer() == there


@pytest.mark.parametrize("naming", [obj_library, obj_texture, ply_texture, gltf_texture])
@pytest.mark.parametrize("stem", ["deep/own", "DEEP\\Own", "{here}/jail/models/deep/own", "../models/deep/own", "in"])
def test_by_default_the_models_folder_and_those_below_are_read(naming, stem):
    stock("jail/models/deep", GREEN)
    for kind in ("png", "mtl"):
        Path(f"jail/models/in.{kind}").symlink_to(f"deep/own.{kind}")
    model = naming(stem.format(here=Path.cwd()))
    for path in (model, model.replace("jail", "alias"), Path(model).resolve()):
        assert (picture(f"{path} {LOOK}")[..., :3] == GREEN).all()


@pytest.mark.parametrize("naming", [obj_library, ply_texture, gltf_texture, gltf_buffer])
@pytest.mark.parametrize("path", ["-", only_on_unix("devices", "/dev/stdin"), only_on_unix("devices", "/dev/fd/0")])
def test_standard_input_may_name_no_file(naming, path):
    stock(".", GREEN)
    model = Path(naming("own"))
    with model.open() as file:
        assert_counts_as_missing(naming, path, "no folder", stdin=file)
    if path == "-":
        allowed = quietly(f"render - {LOOK} --confine . -o -", input=model.read_bytes())
        assert (read_picture(allowed)[..., :3] == GREEN).all()


def test_each_model_has_its_own_folder():
    stock("jail/models/a", GREEN)
    model = f"mtllib {{}}own.mtl\nusemtl m\n{SQUARE}f 1 2 3 4\n"
    Path("jail/models/b").mkdir()
    names = write("jail/models/a/a.obj", model.format("")), write("jail/models/b/b.obj", model.format("../a/"))
    for flags in ("--each", ""):
        lines = run(f"render {flags} {' '.join(names)} {LOOK} --report - -o {NULL}").stdout.splitlines()
        assert [len(json.loads(line)["warnings"]) for line in lines] == [0, 1]


def test_a_draw_may_name_any_mesh_whose_own_files_are_confined():
    draw = write(
        "outside/draw.json", json.dumps({"convention": "opengl", "mesh": f"../{gltf_buffer('../shared/own')}"})
    )
    fails(f"explain {draw}", 1, "own.bin", "--confine DIR allows it")
    assert json.loads(quietly(f"explain {draw} --confine jail --json"))["visible"]
    fails(f"explain {draw} --confine jail -o jail/shared/own.png", 2, "would overwrite the input")


@each_reader
@pytest.mark.parametrize("stem", ["../shared/own", "hall/OWN", "{here}/alias/shared/own", "/artist/hall/own"])
def test_what_resolves_inside_is_read(naming, stem):
    model = naming(stem.format(here=Path.cwd()))
    assert (picture(f"{model} {LOOK} --confine alias/")[..., :3] == GREEN).all()


def test_a_refusal_does_not_tell_whether_the_file_exists():
    fails(f"info {obj_texture('../../outside/absent')} --confine jail", 1, "is outside jail")
    assert b"cannot find" in run(f"info {obj_texture('../shared/absent')} --confine jail").stderr


@needs_unix("links")
def test_a_link_that_leads_nowhere_is_taken_to_lead_out():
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
    line = f"render {naming('hall/own')} -o jail/shared/own.png"
    fails(f"{line} --confine jail", 2, "would overwrite the input", "own.png")
    before = Path("jail/shared/own.png").read_bytes()
    assert b"would overwrite the input" in run(line, 2).stderr
    assert Path("jail/shared/own.png").read_bytes() == before


@pytest.mark.parametrize("each", ["", "--each first.obj"])
@pytest.mark.parametrize(
    ("naming", "kind"), [(obj_library, "mtl"), (obj_texture, "png"), (gltf_texture, "png"), (gltf_buffer, "bin")]
)
def test_the_report_spares_what_a_model_names(naming, kind, each):
    write("first.obj", f"{SQUARE}f 1 2 3\n")
    named = Path(f"jail/shared/own.{kind}")
    before = named.read_bytes()
    result = run(
        f"render {each} {naming('hall/own')} {LOOK} --confine jail --threads 1 --report {named}", 1 if each else 2
    )
    assert b"would overwrite the input" in result.stderr
    assert named.read_bytes() == before


def test_the_report_spares_the_library_of_a_model_that_fails():
    before = Path("jail/shared/own.mtl").read_bytes()
    damaged = write("jail/models/bad.obj", "mtllib hall/own.mtl\nv 0 0 0\nf 1 2 3\n")
    for models in (f"{obj_library('hall/own')} absent.obj", f"absent.obj {obj_library('hall/own')}", damaged):
        assert b"would overwrite the input" in run(f"render {models} --report jail/shared/own.mtl", 1).stderr
        assert Path("jail/shared/own.mtl").read_bytes() == before
