"""Each limit admits what is at it, refuses what is past it by name, and can be raised."""

import json
import os
import struct
import subprocess
from pathlib import Path

import bombs
import numpy as np
import pytest
import samples
from document import encoded, square
from program import command, fails, picture, quietly, run
from samples import FACE, TRIANGLE
from shapes import FACING_SQUARE, write

SOUPS = [samples.text_stl, samples.binary_stl, samples.text_ply, samples.binary_ply]


def is_exactly(limit, flag, line, **options):
    quietly(f"{line} --max-{flag} {limit}", **options)
    fails(f"{line} --max-{flag} {limit - 1}", 1, f"the limit is {limit - 1}; raise --max-{flag}", **options)


def refusal(line):
    """Under a cap of 2 GiB. A sanitizer needs far more address space, so there the flag stands in for the cap."""
    if os.environ.get("FRUSTA_SANITIZES") == "1":
        return run(f"{line} --max-memory {bombs.CAP // 8 * 7}", 1).stderr.decode()
    return run(line, 1, preexec_fn=bombs.cap_memory).stderr.decode()


@pytest.mark.parametrize(("bomb", "words"), bombs.REFUSED.items())
def test_a_bomb_is_refused_by_the_defaults(bomb, words):
    if "draco" in bomb.__name__ and not samples.HAS_DRACO:
        pytest.skip("built without Draco")
    assert words in refusal(f"render {bomb()} --threads 2 -o /dev/null").splitlines()[-1]


def test_the_blank_files_of_the_bombs_are_sound():
    for blank in (bombs.blank_png(9, 9), bombs.blank_webp(9)):
        assert b"images     1" in quietly(f"info {bombs.packed(bombs.painted(blank))}")
    if samples.HAS_DRACO:
        assert b"points     999" in quietly(f"info {bombs.packed(samples.draco_model(bombs.draco_cloud(999), mode=0))}")


def test_file_size_holds_for_each_file_and_for_a_pipe():
    model = samples.text_stl(999)[0]
    size = Path(model).stat().st_size
    is_exactly(size, "file-size", f"info {model}")
    is_exactly(size, "file-size", "info -", input=Path(model).read_bytes())
    for sample, name in [
        (samples.obj, "m.mtl"),
        (samples.obj, "a.png"),
        (samples.gltf, "a.png"),
        (samples.gltf, "m.bin"),
    ]:
        model = sample()[0]
        Path(name).write_bytes(Path(name).read_bytes().ljust(5000, b"\n"))
        is_exactly(5000, "file-size", f"info {model}")


@pytest.mark.parametrize("sample", SOUPS)
def test_triangles_and_objects_count_through_the_scene(sample):
    line = f"render {sample(5)[0]} {sample(5)[0]} --size 8x8 -o /dev/null"
    is_exactly(10, "triangles", line)
    is_exactly(2, "objects", line)


def test_lines_points_materials_and_instances_count():
    is_exactly(2 + 2 + 1 + 1, "triangles", f"info {samples.obj()[0]}")
    is_exactly(2, "objects", "info m.obj")
    is_exactly(2 + 4 * 7, "triangles", f"info {samples.glb(7)[0]}")
    is_exactly(1 + 4, "objects", "info m.glb")
    if samples.HAS_DRACO:
        document = samples.draco_model(samples.draco_tent("edgebreaker"), 3)
        document["accessors"][0]["count"] = 3
        is_exactly(6, "triangles", f"info {document.save()}")


def test_nesting_of_nodes_and_of_json():
    document = square()
    document["nodes"] += [{"children": [i]} for i in range(19)]
    is_exactly(20, "nesting", f"info {document.save()}")
    document["extras"] = json.loads('["]]\\\\", "\\"[[", ' + "[" * 30 + "]" * 31)
    is_exactly(32, "nesting", f"info {document.save()}")
    is_exactly(5, "nesting", f"render {samples.text_stl()[0]} --cameras {samples.nerf()[0]} --camera-out /dev/null")


@pytest.mark.parametrize(("kind", "mode"), [("png", "RGBA"), ("jpeg", "RGB"), ("webp", "RGBA")])
def test_texture_size(kind, mode):
    image = samples.noise(7, kind, mode)
    is_exactly(7, "texture-size", f"info {bombs.packed(bombs.painted(image))}")
    is_exactly(7, "texture-size", f"info {bombs.with_materials(['map_Kd ' + write('a', image)])}")
    fails("render m.obj --environment a --max-texture-size 6", 1, "a: at least 7 pixels a side")


def test_a_texture_past_the_largest_image_is_reduced():
    stripes = np.zeros((2, 20000, 3), "u1")
    stripes[0, :10000, 0] = stripes[:, 10000::2, 2] = 200
    line = f"{bombs.packed(bombs.painted(encoded(stripes)))} {FACING_SQUARE} --size 8x8 --shading unlit"
    fails(f"render {line}", 1, "images[0]: at least 20000 pixels a side", "raise --max-texture-size")
    shown = picture(f"{line} --max-texture-size 20K")[4, [1, 6], :3]
    assert np.abs(shown - [[100, 0, 0], [0, 0, 100]]).max() <= 4


def test_expansion_can_be_raised():
    document = bombs.Document()
    mesh = document.add("meshes", primitives=[bombs.long_strip(document, 2000)])
    document.add("nodes", mesh=mesh, extensions=bombs.instanced(document, 80_000))
    fails(f"info {bombs.packed(document)}", 1, "the limit is 1024; raise --max-expansion")
    assert b"triangles  160000000" in quietly("info m.glb --max-expansion 100K")


def test_an_image_that_is_named_often_is_held_once():
    write("a.png", samples.noise(2))
    Path("b.png").symlink_to("a.png")
    model = bombs.with_materials([f"map_Kd {name}" for name in ("a.png", "./a.png", "A.PNG", "b.png")])
    document = bombs.painted(*[samples.noise(2)] * 2)
    document["images"][1] = document["images"][0]
    for path in (model, bombs.packed(document), samples.gltf()[0]):
        assert b"images     1" in quietly(f"info {path}")


def test_any_limit_on_memory_gives_the_picture_or_names_the_flag():
    line = f"render {samples.obj()[0]} --size 64x64 --shadows --threads 1 -o -"
    limit = 1000
    while (
        result := subprocess.run(command(f"{line} --max-memory {limit}"), capture_output=True, check=False)
    ).returncode:
        assert result.returncode == 1
        assert result.stderr.endswith(b"; raise --max-memory\n")
        limit *= 4
    assert limit > 100_000
    assert result.stdout == quietly(line)


def test_a_file_that_outgrows_its_threads_share_of_memory_gets_all_of_it():
    names = [write(f"{i}.obj", TRIANGLE + FACE) for i in range(8)]
    quietly(f"render --each {' '.join(names)} --size 600x600 --threads 4 --max-memory 10M -o {{name}}.raw")
    assert Path("7.raw").read_bytes() == quietly("render 7.obj --size 600x600 -o - --format raw")


def test_warnings_are_few_however_many_causes_there_are():
    document = square(material=0)
    document.add("materials", extensions={f"X{i}": {} for i in range(99)})
    assert run(f"info {document.save()}").stderr.count(b"\n") == 51
    assert run("info " + bombs.with_materials(["Kd spectral\n" * 9])).stderr.count(b"\n") == 1


@pytest.mark.parametrize("value", ["0", "-1", "1.5", "1KB", "K", "", "99999999999999999999", "99999999T"])
def test_a_limit_is_a_whole_number_above_zero(value):
    fails(f"info m.obj --max-memory '{value}'", 2, "--max-memory", "must be a whole number")


def test_sizes_go_by_1024_and_counts_by_1000():
    write("m.stl", struct.pack("<80xI", 1001) + bytes(50 * 1001))
    fails("info m.stl --max-file-size 2k", 1, "the limit is 2048;")
    fails("info m.stl --max-triangles 1K", 1, "the limit is 1000;")


uncapped = pytest.mark.skipif(os.environ.get("FRUSTA_SANITIZES") == "1", reason="a sanitizer needs the address space")


@uncapped
def test_the_most_threads_fit_under_a_cap():
    models = " ".join(write(f"{i}.obj", TRIANGLE + FACE) for i in range(512))
    quietly("render 0.obj --threads 256", preexec_fn=bombs.cap_memory)
    quietly(f"render --each {models} --size 8x8 --threads 256", preexec_fn=bombs.cap_memory)


@uncapped
def test_a_refusal_by_the_system_names_its_limit():
    line = f"render {write('m.obj', TRIANGLE + FACE)} --size 16384x16384 --aa 1 --max-memory 1T --normals n.npy"
    assert "the system's limit is" in run(line, 1, preexec_fn=bombs.cap_memory).stderr.decode()


def test_a_model_that_no_camera_can_see_is_a_bad_file():
    speck = write("speck.obj", "v 0 0 0\nv 1e-42 0 0\nv 0 1e-42 0\n" + FACE)
    fails(f"render {speck}", 1, "speck.obj: camera")
    document = square()
    lens = {"yfov": 1e-60, "znear": 1}
    document.add("nodes", camera=document.add("cameras", type="perspective", perspective=lens))
    fails(f"render {document.save()} --camera 0", 1, "model.gltf")
    fails(f"render {write('m.obj', TRIANGLE + FACE)} --fov 1e-60", 2, "camera")
