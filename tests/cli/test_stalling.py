"""Inputs that would take too long, or that change while they are read."""

import json
import os
import resource
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from program import NULL, command, fails, needs_unix, picture, quietly, run
from shapes import BOX, FACING_SQUARE, SQUARE, write, write_box

ISAS = ["portable", *(isa for isa in ("avx2", "avx512") if f" {isa}" in Path("/proc/cpuinfo").read_text())]
SANITIZED = "ASAN_OPTIONS" in os.environ


def layers(count, opacity=0.5):
    write("layers.mtl", f"newmtl m\nd {opacity}\n")
    return write("layers.obj", f"mtllib layers.mtl\nusemtl m\n{SQUARE}" + "f 1 2 3 4\n" * count)


def report(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


# ---- --max-overdraw --------------------------------------------------------------------------------------------------


@pytest.mark.parametrize("opacity", [0.5, 1])
@pytest.mark.parametrize("output", ["-o", "--depth"])
@pytest.mark.parametrize(
    ("size", "camera", "count"),
    [
        ("1024x1024", FACING_SQUARE, 3),
        ("1536x1536", FACING_SQUARE, 3),
        ("256x256", FACING_SQUARE, 3 * 16),  # as many fragments as 3 layers at 1024x1024
        ("1024x1024", "--eye 0,0,5 --target 0,0,0 --ortho 4", 3 * 4),  # on a quarter of the picture
        ("1024x1024", "--eye 0.1,0,5 --target 0.1,0,0 --ortho 0.3", 3),  # far past its edges
    ],
)
def test_the_limit_counts_layers(opacity, output, size, camera, count):
    line = f"--size {size} {camera} --shading unlit --max-overdraw 3 {output}"
    quietly(f"render {layers(count, opacity)} {line} {NULL}")
    fails(f"render {layers(count + 1, opacity)} {line} out.png", 1, "more than 3 fragments", "--max-overdraw")


def test_the_answer_is_the_same_on_every_instruction_set_and_thread_count():
    corners = np.random.default_rng(3).uniform(-1.5, 1.5, (3000, 3))
    faces = "".join(f"f {i} {i + 1} {i + 2}\n" for i in range(1, len(corners), 3))
    model = write("soup.obj", "".join("v {} {} {}\n".format(*corner) for corner in corners) + faces)

    def passes(limit, threads=2, isa=ISAS[-1]):
        line = f"render {model} --eye 0,0,1 --target 0,0,0 --depth {NULL} --max-overdraw {limit}"
        environment = os.environ | {"FRUSTA_ISA": isa}
        return not subprocess.run(command(f"{line} --threads {threads}"), env=environment, check=False).returncode

    low, high = 1, 256
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if passes(middle) else (middle, high)
    assert 10 < high < 256
    for isa in ISAS:
        for threads in (1, 3):
            assert (passes(low, threads, isa), passes(high, threads, isa)) == (False, True)


BOMBS = {
    "blended": lambda: f"{layers(50000)} {FACING_SQUARE}",
    "coincident": lambda: f"{layers(50000, 1)} {FACING_SQUARE}",
    "in one tile": lambda: f"{layers(300000)} {FACING_SQUARE} --size 64x64",
    "slivers": lambda: (
        write("a.obj", "v -1 -1 0\nv 1 1 0\nv 1 0.9999 0\n" + "f 1 2 3\n" * 1200000) + f" {FACING_SQUARE}"
    ),
    "points": lambda: write("a.obj", SQUARE + "v 0 0 0\np" + " 5" * 20000 + "\n") + " --point-size 256",
    # The camera sees them from the edge, and the light does not.
    "a shadow map": lambda: f"{layers(50000, 1)} --eye 5,0,0.001 --target 0,0,0 --ortho 2 --shadows",
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_the_default_refuses_what_would_take_minutes(bomb):
    fails(f"render {BOMBS[bomb]()} -o out.png", 1, "more than 1000 fragments", "--max-overdraw", timeout=120)


def test_a_heavy_frame_within_the_limit_is_drawn_right():
    """It is counted apart first. Each layer of white passes 99.9% of what is behind it."""
    flags = f"{FACING_SQUARE} --size 512x512 --shading unlit --background #000000 --aa 1"
    count = 520
    expected = 255 * (1.055 * (1 - 0.999**count) ** (1 / 2.4) - 0.055)
    assert np.abs(picture(f"{layers(count, 0.001)} {flags}")[..., :3] - expected).max() < 1


@pytest.mark.parametrize(("mode", "alpha_mode", "status"), [(4, "OPAQUE", 0), (4, "BLEND", 1), (0, "OPAQUE", 1)])
def test_a_small_file_may_not_instance_millions_of_slow_primitives(mode, alpha_mode, status):
    document = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}] * 1000,
        "materials": [{"alphaMode": alpha_mode}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": mode, "material": 0}]}],
        "accessors": [{"componentType": 5126, "count": 60000, "type": "VEC3"}],
    }
    result = run(f"info {write('many.gltf', json.dumps(document))}", status)
    assert (b"--max-expansion" in result.stderr) == bool(status)


def test_explain_is_held_to_it():
    draw = write("draw.json", json.dumps({"convention": "opengl", "mesh": layers(50000)}))
    fails(f"explain {draw}", 1, "--max-overdraw", timeout=120)


# ---- --timeout -------------------------------------------------------------------------------------------------------

ENDLESS = f"{FACING_SQUARE} --max-overdraw 1G"


@needs_unix("named pipes")
@pytest.mark.parametrize("program", ["render", "info"])
def test_a_pipe_that_is_never_fed_or_never_closed_times_out(program):
    os.mkfifo("slow.obj")
    fails(f"{program} slow.obj --timeout 0.2", 1, "slow.obj", "--timeout", timeout=120)
    reading, writing = os.pipe()
    os.write(writing, SQUARE.encode())
    fails(f"{program} - --timeout 0.2", 1, "standard input", "--timeout", stdin=reading, timeout=120)
    os.close(reading)
    os.close(writing)


@needs_unix("named pipes")
def test_an_output_that_is_a_pipe_times_out_with_no_reader_or_one_that_stalls(box):
    os.mkfifo("out.raw")
    fails(f"render {box} -o out.raw --timeout 1", 1, "--timeout", timeout=120)
    reader = os.open("out.raw", os.O_RDONLY | os.O_NONBLOCK)
    fails(f"render {box} --size 256x256 -o out.raw --timeout 1", 1, "--timeout", timeout=120)
    os.close(reader)


@needs_unix("named pipes")
def test_a_pipe_that_is_fed_late_is_waited_for(box):
    os.mkfifo("slow.obj")
    feeder = threading.Timer(0.3, lambda: write("slow.obj", box.read_bytes()))
    feeder.start()
    assert (picture("slow.obj --size 8x8 --timeout 120") == picture(f"{box} --size 8x8")).all()
    feeder.join()


@pytest.mark.parametrize("flags", ["--threads 1", "--threads 3", "--threads 3 --size 64x64"])
def test_a_frame_times_out(flags):
    fails(f"render {layers(300000)} {ENDLESS} {flags} --timeout 1 -o out.png", 1, "--timeout", timeout=120)


def test_the_frames_before_a_timeout_are_kept(box):
    result = run(f"render {box} --size 200x200 --turntable 900000 --threads 2 --timeout 3 -o - --format raw", 1)
    assert result.stderr.count(b"--timeout") == 1
    assert len(result.stdout) % (200 * 200 * 4) == 0 < len(result.stdout)


@needs_unix("named pipes")
@pytest.mark.parametrize("threads", [1, 2])
def test_a_batch_goes_on_past_a_timeout(threads):
    os.mkfifo("slow.obj")
    names = [write_box("a.obj", BOX), "slow.obj", layers(100000), write_box("b.obj", BOX), write_box("c.obj", BOX)]
    line = f"render --each {' '.join(names)} {ENDLESS} --size 256x256 --threads {threads} --timeout 3 --report -"
    lines = report(run(line, 1, timeout=120))
    assert [line["input"] for line in lines] == names
    assert [line["status"] for line in lines] == ["ok", "error", "error", "ok", "ok"]
    assert ["--timeout" in (line["error"] or "") for line in lines] == [False, True, True, False, False]
    assert Path("c.png").read_bytes() == Path("a.png").read_bytes()


# ---- Files that change -----------------------------------------------------------------------------------------------

SAVER = """
import sys
versions = [open(name, "rb").read() for name in sys.argv[2:]]
while True:
    for version in versions:
        with open(sys.argv[1], "wb") as file:
            file.write(version)
"""


def test_a_model_that_is_saved_again_meanwhile_gives_a_picture_or_its_own_error(box):
    """The versions differ in their counts, so a reader's two passes must never see one each."""
    versions = write("a", SQUARE * 40000 + "f 1 2 3\n"), write("b", SQUARE + "f 1 2 3 4\n" * 150000)
    write("list.txt", f"changing.obj\n{box}\n" * 40)
    write("changing.obj", "")
    with subprocess.Popen([sys.executable, "-c", SAVER, "changing.obj", *versions]) as saver:
        try:
            line = f"render --each --files-from list.txt --size 8x8 --depth {NULL} --report -"
            result = subprocess.run(command(line), capture_output=True, check=False)
        finally:
            saver.kill()
    assert result.returncode in (0, 1), result.stderr
    lines = report(result)
    assert [line["status"] for line in lines[1::2]] == ["ok"] * 40
    assert all(line["status"] == "ok" or line["error"].startswith("changing.obj: ") for line in lines[::2])


# ---- --max-memory ----------------------------------------------------------------------------------------------------


def peak_mebibytes(line, status=0):
    """From a small process, since a child starts with its parent's peak."""
    script = "import os, sys; _, s, u = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0); print(s, u[2])"
    waited, peak = subprocess.check_output([sys.executable, "-S", "-c", script, *command(line)]).split()[-2:]
    assert os.waitstatus_to_exitcode(int(waited)) == status
    return int(peak) / 1024


@needs_unix("account of memory")
@pytest.mark.skipif(SANITIZED, reason="the sanitizer's own memory would count")
@pytest.mark.parametrize("kind", ["exr", "png", "jpg"])
def test_saving_frames_keeps_to_the_limit_on_memory(box, kind):
    line = f"render {box} --size 2000x2000 --turntable 3 --threads 2 --max-memory 90M -o {{frame}}.{kind}"
    assert peak_mebibytes(line) < 90 + 16  # the program's code and stacks
    assert len(list(Path().glob(f"*.{kind}"))) == 3


@needs_unix("account of memory")
@pytest.mark.skipif(SANITIZED, reason="the sanitizer's own memory would count")
def test_a_batch_keeps_to_the_limit_and_draws_whatever_fits_alone():
    """The large model fits, but not beside the lanes' images."""
    small = [write_box(f"{i}.obj", BOX) for i in range(24)]
    large = write("large.obj", f"{SQUARE}f 1 2 3\n" + f"#{' ' * 1022}\n" * 150 * 1024)
    names = [*small[:12], large, *small[12:]]
    line = f"render --each {' '.join(names)} --size 3000x3000 --threads 2 --max-memory 160M --depth {NULL}"
    assert peak_mebibytes(line) < 160 + 16


@needs_unix("account of memory")
@pytest.mark.skipif(SANITIZED, reason="the sanitizer has its own allocator")
def test_each_file_of_a_batch_uses_the_pages_of_the_last(box):
    def page_faults(count):
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt
        run(f"render --each {f'{box} ' * count} --threads 2 --max-memory 4G --format raw -o {NULL}")
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt - before

    assert page_faults(60) - page_faults(10) < 50 * 100  # a picture alone has 1024 pages


@needs_unix("account of memory")
@pytest.mark.skipif(SANITIZED, reason="the sanitizer's own memory would count")
def test_info_holds_a_name_that_many_objects_share_once():
    document = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}] * 300,
        "meshes": [{"name": "x" * 300000, "primitives": [{"attributes": {"POSITION": 0}, "mode": 0}]}],
        "accessors": [{"componentType": 5126, "count": 1, "type": "VEC3"}],
    }
    assert peak_mebibytes(f"info {write('names.gltf', json.dumps(document))} --json") < 30
