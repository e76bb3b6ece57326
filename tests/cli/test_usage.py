"""Help, mistakes, --stats and `frusta info`."""

import json
import os
import platform
import re
from pathlib import Path

import pytest
from program import fails, only_on_unix, quietly, run
from shapes import BOX, SQUARE, write, write_box

BAD_VALUES = {
    "--size": ["0x5", "5x0", "16385x1", "5", "5x", "5x5x5", "-5x5", "5x+5", "1.5x2", "4294967297x1", ""],
    "--eye": ["1,2", "1,2,3,4", "1,2,3x", "1,,3", "nan,0,0", "0,inf,0", "0,0,1e999"],
    "--target": ["origin"],
    "--up": ["w"],
    "--view": ["side", "30", "30,91", "nan,0"],
    "--margin": ["-0.1", "0.5", "nan", "5%"],
    "--fov": ["0", "180", "-30", "45deg"],
    "--ortho": ["0", "-1", "inf"],
    "--near": ["-1", "nan"],
    "--far": ["0", "1,5"],
    "--turntable": ["0", "-1", "2.5", "99999999999999999999999"],
    "--shading": ["flat"],
    "--color": ["red", "#12345", "#1234567", "#12345g", "transparent"],
    "--background": ["none", "#fff"],
    "--aa": ["0", "2"],
    "--cull": ["front"],
    "--threads": ["0", "1025", "two"],
    "--format": ["bmp"],
    "-o": [""],
}


# The model does not exist, so exit 2 also shows that the mistake was found before any reading.
@pytest.mark.parametrize(("flag", "value"), [(flag, value) for flag, values in BAD_VALUES.items() for value in values])
def test_a_bad_value_is_named(flag, value):
    fails(f"render absent.obj {flag} '{value}'", 2, f"{flag} '{value}': must be")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--bogus", "--bogus: no such option"),
        ("--siz 8x8", "--siz: no such option"),
        ("-x", "-x: no such option"),
        ("--stats=1", "--stats takes no value"),
        ("--size", "--size needs a value"),
        ("-o", "-o needs a value"),
        ("--near 2 --far 2", "--near 2 must be less than --far 2"),
        ("--near 0", "--near must be above 0"),
        ("--eye 1,2,3 --target 1,2,3", "same point"),
        ("--up 0,0,0", "--up is zero"),
        ("--eye 0,5,0 --target 0,0,0 --up 0,-2,0", "--up is parallel"),
        ("--eye 1,2,3 --view top", "--eye and --view"),
        ("--fov 40 --ortho auto", "--fov and --ortho"),
        ("--turntable 2 -o a.png", "-o a.png: the path needs {frame}"),
        ("--turntable 2 -o {frame}.png --depth d.npy", "--depth d.npy: the path needs {frame}"),
        ("-o - --depth -", "both write to standard output"),
        only_on_unix("devices", "-o - --depth /dev/stdout", "both write to standard output"),
        ("-o a.raw --depth ./a.raw", "both write to ./a.raw"),
        ("-o a.bmp", "-o a.bmp: the extension must be"),
        ("-o a.png/b", "the extension must be"),
        ("-o a.npy", "the extension must be png"),
        ("--depth a.jpg", "--depth a.jpg: the extension must be npy"),
        ("--depth - --format jpg", "--format must be npy"),
        ("-o a.png --format raw", "--format"),
        ("-o a.jpg --background transparent", "JPEG has no transparency"),
        (f"-o {'a' * 5000}.png", "longer than"),
        ("- -", "only once"),
        ("''", "empty"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_combination_is_named(flags, words):
    fails(f"render absent.obj {flags}", 2, words)


@pytest.mark.parametrize(
    ("line", "words"),
    [("", "no command"), ("draw", "draw: no such"), ("render", "needs a model"), ("info a b", "only one file")],
)
def test_a_bad_command_is_named(line, words):
    fails(line, 2, words)


def test_an_input_is_never_overwritten():
    write_box("0001.png", BOX)
    Path("link.png").symlink_to("0001.png")
    for outputs in ("", "-o ./0001.png", "-o link.png", "-o {frame}.png --turntable 2"):
        fails(f"render 0001.png {outputs}", 2, "would overwrite the input 0001.png")


@pytest.mark.parametrize("name", ["render", "info"])
def test_a_bad_model_is_named(name):
    fails(f"{name} absent.obj", 1, "absent.obj", "No such file")
    fails(f"{name} {write('bad.obj', SQUARE + 'f 1 2 9')}", 1, "bad.obj: line 5")
    fails(f"{name} 'new\nline\udcff\x9b.obj'", 1, "new?line\ufffd??.obj")


@pytest.mark.parametrize("name", ["mmx", "neon" if platform.machine() == "x86_64" else "avx2"])
def test_an_instruction_set_that_the_cpu_lacks_is_named(box, name):
    fails(f"render {box}", 2, "FRUSTA_ISA", name, env=os.environ | {"FRUSTA_ISA": name})


def test_version():
    assert re.fullmatch(rb"frusta \d+\.\d+\.\d+\n", quietly("--version"))


def test_the_help_has_examples_and_the_manual_has_its_flags():
    manual = (Path(__file__).parents[2] / "docs/cli.md").read_text()
    for name in ("", "render", "info"):
        text = quietly(f"{name} --help").decode()
        assert f"Examples:\n  frusta {name}" in text
        assert set(re.findall(r"--\w+", text)) <= set(re.findall(r"--\w+", manual))


def test_stats(box):
    line = f"render {box} --size 64x64 --view iso --cull back --threads 3 --stats"
    text = run(line, env=os.environ | {"FRUSTA_ISA": "portable"}).stderr.decode()
    stats = dict(row.split()[:2] for row in text.splitlines())
    assert list(stats.values())[:5] == ["portable", "3", "1", "12", "6"]
    assert list(stats)[5:] == ["read", "framing", "prepare", "geometry", "tiles", "write", "total", "work"]


def test_info_counts_and_bounds():
    write("a.mtl", "newmtl steel\nKd 1 1 1\n")
    model = write("a.obj", f"mtllib a.mtl\no plate\n{SQUARE}v 0 0 2.5\nusemtl steel\nf 1 2 3 4\nl 1 2 3 5\np 5\n")
    report = json.loads(quietly(f"info {model} --json"))
    assert [report[key] for key in ("triangles", "lines", "points")] == [2, 3, 1]
    assert report["bounds"] == {"min": [-1, -1, 0], "max": [1, 1, 2.5]}
    assert (report["objects"], report["materials"], report["warnings"]) == (
        [{"name": "plate"}],
        [{"name": "steel"}],
        [],
    )
    lines = quietly(f"info {model}").decode().splitlines()
    assert {"triangles  2", "min        -1, -1, 0", "size       2, 2, 2.5", "  plate", "  steel"} <= set(lines)


def test_info_keeps_the_detail_of_a_distant_model():
    model = write_box("far.obj", BOX / 10 + [500000, 4000000, 0])
    assert "max        500000.15, 4000000.1, 0.05" in quietly(f"info {model}").decode()


def test_names_stay_text():
    name = b'caf\xc3\xa9 "\x1b[2J" \xe9 \xed\xa0\x80 \xf4\x90\x80\x80 \xc2\x9b'
    model = write("a.obj", b"mtllib \xff.mtl\no " + name + b"\n" + SQUARE.encode() + b"f 1 2 3\n")
    result = run(f"info {model} --json")
    report = json.loads(result.stdout.decode("ascii"))
    assert report["objects"] == [{"name": name.decode(errors="replace")}]
    assert "\ufffd.mtl" in report["warnings"][0]
    assert result.stderr.decode() == f"frusta: warning: {report['warnings'][0]}\n"
    text = run(f"info {model}").stdout.decode()
    assert 'café "\ufffd[2J"' in text
    assert text.replace("\n", "").isprintable()
