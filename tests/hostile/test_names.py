"""Whatever a file calls its parts, or is called, the name stays text."""

import json
import os
import re
import shlex
from pathlib import Path

import pytest
from document import square
from program import run
from samples import FACE, TRIANGLE, text_ply, text_stl
from shapes import write

# Escape, DEL, the C1 controls CSI and NEL, the line separator, a right-to-left override, and JSON's own marks.
NAME = 'a\x1b[2J\x7f\x9b1m\x85\u2028\u202e"\\%s%n{frame}é'
CONTROLS = re.compile("[\0-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def obj():
    write("m.mtl", f"newmtl {NAME}\nmap_Kd {NAME}\n")
    return write("m.obj", f"mtllib m.mtl\n{TRIANGLE}o {NAME}\nusemtl {NAME}\n{FACE}")


def stl():
    return write("m.stl", Path(text_stl()[0]).read_text().replace("solid a", f"solid {NAME}"))


def gltf():
    document = square(material=0)
    document["nodes"][0] |= {"name": NAME, "camera": 0}
    document.add("cameras", name=NAME, type="perspective", perspective={"yfov": 1})
    document.add("materials", name=NAME, extensions={NAME: {}})
    document.animation((0, "scale", "STEP", [0], [[1, 1, 1]]), name=NAME)
    return document.save()


def output(line, status=0):
    result = run(line, status)
    assert not CONTROLS.search(result.stderr.decode())
    return result.stdout.decode()


def parsed(text):
    assert text.isascii()
    assert not CONTROLS.search(text.replace("\x7f", ""))  # which JSON need not escape, and a terminal ignores
    return json.loads(text)


@pytest.mark.parametrize("sample", [obj, stl, gltf])
def test_names_of_parts(sample):
    model = sample()
    assert not CONTROLS.search(output(f"info {model}"))
    assert parsed(output(f"info {model} --json"))["objects"] == [{"name": NAME}]
    assert json.dumps(NAME, ensure_ascii=False) in json.dumps(
        parsed(output(f"render {model} --camera-out -")), ensure_ascii=False
    )
    assert parsed(output(f"render {model} --size 8x8 --report -"))["status"] == "ok"
    output(f"render {model} --camera none", 2)


@pytest.mark.parametrize("stem", [NAME, os.fsdecode(b"\x9b1m\xff"), "..", ".", "; raise limits.memory"])
def test_names_of_files(stem):
    name = Path(text_ply()[0]).rename(f"{stem}.ply").name
    line = f"render --each {shlex.quote(name)} --size 8x8 -o out/{{name}}/a.png --report -"
    assert parsed(output(line))["input"] == os.fsencode(name).decode(errors="replace")
    assert [path.parent.parent for path in Path().rglob("*.png")] == [Path("out")]
    write(name, "ply\nformat " + NAME)
    assert parsed(output(line, 1))["status"] == "error"


@pytest.mark.parametrize("name", ["(confine=DIR allows it)", "a; raise limits.memory", "a depth_scale of", "camera"])
def test_a_name_that_reads_as_a_field_is_not_made_a_flag(name):
    def said(line, status):
        return run(line, status).stderr.decode()

    model = shlex.quote(write(f"{name}.obj", f"mtllib ../{name}\n{TRIANGLE}{FACE}{FACE}"))
    outside = f'{name}.obj: the material library "../{name}" is outside the model\'s folder (--confine DIR allows it)'
    assert outside in said(f"info {model}", 0)
    assert f"frusta: {name}.obj: at least 2 triangles" in said(f"info {model} --max-triangles 1", 1)
    deep = said(f"render {model} --size 8x8 --depth {shlex.quote(name)}.png --depth-scale 1e9", 1)
    assert re.search(rf"frusta: {re.escape(name)}\.png: the greatest depth.*; use --depth-scale \d", deep)
    assert said(f"render {model} --camera {shlex.quote(name)}", 2).count("--max-") == 0
