"""Many files, and many frames, in one run."""

import json
import os
import pty
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from program import ON_WINDOWS, command, fails, files, needs_unix, only_on_unix, quietly, read_picture, run
from shapes import BOX, SQUARE, write, write_box, write_box_as_stl

EACH = "render --each --size 24x16 --threads 3"


def boxes(count):
    """Each has a shape of its own."""
    Path("in").mkdir(exist_ok=True)
    return [write_box(f"in/{i:04}.obj", BOX * [1, 1 + i / count, 1]) for i in range(count)]


def listed(names):
    return "--files-from " + write("list.txt", "\n".join(names))


def report(path="r.jsonl"):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def made(folder="out"):
    return {str(path.relative_to(folder)): data for path, data in files().items() if path.parts[0] == folder}


def textured(name, size):
    Image.new("RGB", size, (200, 30, 90)).save(f"{name}-map.png", compress_level=1)
    write(f"{name}.mtl", f"newmtl m\nmap_Kd {name}-map.png\n")
    return write(f"{name}.obj", f"mtllib {name}.mtl\nusemtl m\n{SQUARE}vt 0 0\nf 1/1 2/1 3/1\n")


def wait_for_files(pattern, count):
    deadline = time.monotonic() + 60
    while len(list(Path().glob(pattern))) < count:
        assert time.monotonic() < deadline
        time.sleep(0.002)


@pytest.mark.parametrize("flags", ["", "--turntable 2 --shadows --grid", "--environment sky.png --sky"])
def test_each_gives_the_bytes_of_a_run_for_one_file(flags):
    Image.fromarray(np.random.default_rng(1).integers(0, 256, (8, 16, 3), np.uint8)).save("sky.png")
    names = [*boxes(4), write_box_as_stl("z-up.stl", BOX), textured("red", (4, 4))]
    outputs = "-o {0}/{{name}}/{{frame}}.png --depth {0}/{{name}}/{{frame}}.npy"
    quietly(f"{EACH} {flags} {' '.join(names)} {outputs.format('out')}")
    for name in names:
        quietly(f"render --size 24x16 {flags} {name} {outputs.format('alone')}")
    assert made() == made("alone")
    assert len({data for name, data in made().items() if name.endswith("0000.png")}) == len(names)


def test_large_files_among_small_ones():
    """One is large on disk, one only once its texture is unpacked, and one comes through a pipe."""
    long = write("long.obj", f"{SQUARE}f 1 2 3\n" + f"#{' ' * 1022}\n" * 17000)
    names = [long, *boxes(4), textured("deep", (6000, 6000)), "-"]
    square = f"{SQUARE}f 1 2 3 4\n".encode()
    quietly(f"{EACH} {' '.join(names)} --depth out/{{name}}.npy --report r.jsonl", input=square)
    assert [(line["input"], line["status"]) for line in report()] == [(name, "ok") for name in names]
    for name, stem in ((long, "long"), ("deep.obj", "deep"), ("-", "stdin")):
        assert made()[f"{stem}.npy"] == quietly(f"render --size 24x16 {name} --depth -", input=square)


@pytest.mark.parametrize("strict", ["", "--strict"])
def test_faults_stay_with_their_files_and_in_order(strict):
    names = boxes(1200)
    bad, bare = range(3, 1200, 50), range(5, 1200, 7 * 50)
    for i in bad:
        write(names[i], f"{SQUARE}f 1 2 {i + 9}\n")
    for i in bare:
        write(names[i], f"mtllib absent{i}.mtl\n{SQUARE}f 1 2 3\n")
    Path(names[0]).unlink()
    result = run(f"{EACH} {listed(names)} --depth out/{{name}}.npy --report r.jsonl {strict}", 1)
    failed = {0, *bad, *(bare if strict else [])}
    assert set(made()) == {f"{i:04}.npy" for i in range(1200) if i not in failed}
    said = [line.removeprefix("frusta: ").removeprefix("warning: ") for line in result.stderr.decode().splitlines()]
    assert [line.split(":")[0] for line in said] == [names[i] for i in sorted({0, *bad, *bare})]
    assert [line["input"] for line in report()] == names
    for i, line in enumerate(report()):
        assert line["status"] == ("error" if i in failed else "ok")
        assert line["error"].startswith(names[i]) if i in failed else line["error"] is None
        assert [f"absent{i}.mtl" in warning for warning in line["warnings"]] == [True] * (i in bare)
        assert line["outputs"] == ([] if i in failed else [f"out/{i:04}.npy"])
    assert report()[1]["bounds"] == json.loads(quietly(f"info {names[1]} --json"))["bounds"]


@needs_unix("named pipes")
def test_one_slow_file_holds_up_no_other_and_memory_does_not_grow_with_the_files():
    """The first file is a pipe, which is never fed. Each of those unpacks to a MiB."""
    model = Path(textured("red", (512, 512))).read_text()
    os.mkfifo("slow.obj")
    environment = os.environ | {"ASAN_OPTIONS": "quarantine_size_mb=0"}
    peaks = []
    for count in (12, 100):
        names = ["slow.obj", *(write(f"{i}.obj", model) for i in range(count))]
        line = f"{EACH} {listed(names)} --depth {count}/{{name}}.npy --max-memory 64G"
        with subprocess.Popen(command(line), env=environment) as process:
            try:
                wait_for_files(f"{count}/*.npy", count)
                peaks.append(int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]))
            finally:
                process.kill()
    assert peaks[1] - peaks[0] < 16 * 1024  # KiB


def test_many_views_read_the_model_once():
    name = boxes(1)[0]
    flags = "--size 24x16 --turntable 3 -o -"
    assert quietly(f"render - {flags}", input=Path(name).read_bytes()) == quietly(f"render {name} {flags}")


def test_a_line_that_names_no_file_gets_its_name():
    names = boxes(6)
    said = run(f"{EACH} {' '.join(names)} --eye 0,0,9 --target 0,0,0 --far 1").stderr.decode().splitlines()
    assert [line.split(": ")[1:4] for line in said] == [["warning", name, "nothing is visible"] for name in names]
    said = run(f"{EACH} {' '.join(names)} --camera 0", 1).stderr.decode().splitlines()
    assert [line.split(": ")[1:3] for line in said] == [[name, "--camera 0"] for name in names]


@pytest.mark.parametrize(
    "earlier", ["", "notes\n" * 999, '{"input": "old.obj"}\n' * 999], ids=["empty", "other", "report"]
)
def test_a_report_starts_afresh(earlier):
    names = boxes(2)
    quietly(f"{EACH} {listed(names)} --report {write('r.jsonl', earlier)}")
    assert [line["input"] for line in report()] == names


def test_a_name_does_not_turn_an_error_into_a_warning():
    result = run(f"{EACH} '{write('warning: a.stl', 'solid')}' --report r.jsonl", 1)
    assert report()[0]["warnings"] == []
    assert result.stderr.decode() == f"frusta: {report()[0]['error']}\n"
    assert report()[0]["error"].startswith("warning: a.stl: ")


@pytest.mark.parametrize(("stream", "flags"), [(1, "-o -"), (2, "--strict")])
def test_the_report_does_not_take_the_place_of_a_closed_stream(stream, flags):
    model = write("bare.obj", f"mtllib absent.mtl\n{SQUARE}f 1 2 3\n")
    run(f"render {model} --size 8x8 {flags} --report r.jsonl", 1, preexec_fn=lambda: os.close(stream))
    assert [line["status"] for line in report()] == ["error"]


def test_the_report_of_one_scene():
    write("bare.obj", f"mtllib absent.mtl\n{SQUARE}f 1 2 3\n")
    result = run(f"render {boxes(1)[0]} bare.obj --size 8x8 --turntable 2 --report -")
    first, second = map(json.loads, result.stdout.splitlines())
    assert (first["warnings"], len(second["warnings"])) == ([], 1)
    assert first["bounds"] == second["bounds"] == {"min": [-1, -1, -0.25], "max": [1.5, 1, 0.5]}
    assert first["outputs"] == ["0000-0000.png", "0000-0001.png"]
    assert "absent.obj" in json.loads(run("render absent.obj --report -", 1).stdout)["error"]


@needs_unix("names")
def test_names_stay_text():
    stems = [b"{frame}", b"{name}", b"%s%n", b'q"\\', b"new\nline", b"\x1b[31m", b"\xff\xc0", "é".encode(), b"-"]
    names = [b"./" + stem + b".obj" for stem in [*stems, b".."]]
    for name in names:
        write(os.fsdecode(name), f"mtllib absent.mtl\n{SQUARE}f 1 2 3\n")
    result = run(f"{EACH} --files-from - -o out/{{name}}/a.png --report r.jsonl", input=b"\0".join(names))
    assert set(made()) == {os.fsdecode(stem) + "/a.png" for stem in [*stems, b"...obj"]}
    assert [line["input"] for line in report()] == [name.decode(errors="replace") for name in names]
    assert [line.isprintable() for line in result.stderr.decode().splitlines()] == [True] * len(names)
    assert run(f"{EACH} ./-.obj -o {{name}} --format png").stdout == b""
    assert read_picture("-").shape[:2] == (16, 24)


@pytest.mark.parametrize(
    "text",
    [
        "a.obj\nb é.obj",
        "\ufeffa.obj\r\nb é.obj\r\n",
        "a.obj\rb é.obj\r",
        "# parts\n\n  a.obj\t\n \nb é.obj \n\n",
        "\"a.obj\"\r\n'b é.obj'\r\n",
        "a.obj\0b é.obj\0",
    ],
)
def test_lists_as_people_save_them(text):
    names = [write_box(name, BOX) for name in ("first.obj", "a.obj", "b é.obj")]
    for source in (write("list.txt", text), "-"):
        quietly(f"{EACH} first.obj --files-from {source} --report r.jsonl", input=text.encode())
        # To Windows, a name with blanks after it is the very name.
        assert [line["input"].rstrip(" " * ON_WINDOWS) for line in report()] == names


def test_path_and_index_tell_files_of_one_name_apart():
    for folder in ("1", "2", "work"):
        Path(folder).mkdir()
    for folder, width in (("1", 1), ("2", 3)):
        write_box_as_stl(f"{folder}/model.stl", BOX * [width, 1, 1])
    fails(f"{EACH} 1/model.stl 2/model.stl", 2, "{path}", "{index}")
    quietly(f"{EACH} 1/model.stl ./2//model.stl -o out/{{path}}.png --depth out/{{index}}/d.npy")
    assert set(made()) == {"1/model.stl.png", "2/model.stl.png", "0000/d.npy", "0001/d.npy"}
    for i in (1, 2):
        assert made()[f"{i}/model.stl.png"] == quietly(f"render {i}/model.stl --size 24x16 -o -")
        assert made()[f"000{i - 1}/d.npy"] == quietly(f"render {i}/model.stl --size 24x16 --depth -")

    whole = Path("2/model.stl").resolve()
    quietly(f"{EACH} ../1/model.stl ../work/../1/../2/model.stl {whole} -o {{path}}.png", cwd="work")
    assert set(made("work")) == {"__/1/model.stl.png", "__/work/__/1/__/2/model.stl.png", f"{whole}.png"[1:]}


@needs_unix("names")
def test_a_name_that_looks_like_decoration_is_kept():
    names = [write_box(name, BOX) for name in (" a.obj", "# b.obj", '"c"')]
    quietly(f"{EACH} {listed(names)} --report r.jsonl")
    assert [line["input"] for line in report()] == names


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("a.obj sub/a.stl", 2, ["a.obj and sub/a.stl would both write to a.png"]),
        ("a.obj sub/a.stl -o new/{name}/{frame}.png", 2, ["both write to new/a/0000.png"]),
        ("a.obj b.obj -o x.png", 2, ["{name}"]),
        ("a.obj b.obj -o {name}/x.png", 2, ["a.obj and b.obj"]),
        ("b.obj b-d.obj -o {name}.exr --depth {name}-d.exr", 2, ["b.obj and b-d.obj", "b-d.exr"]),
        ("b.obj ./b-0001.png --turntable 2", 2, ["would overwrite the input ./b-0001.png"]),
        ("a.obj b.obj --report sub/../b.obj", 2, ["--report", "would overwrite the input b.obj"]),
        ("--files-from list.txt --report list.txt", 2, ["would overwrite the input list.txt"]),
        ("a.obj b.obj --report b.png", 2, ["--report and -o both write to b.png"]),
        ("a.obj --report - -o -", 2, ["standard output"]),
        ("- --files-from -", 2, ["only once"]),
        ("a.obj --report sub", 1, ["sub: cannot write"]),
        only_on_unix("devices", "a.obj b.obj -o /dev/null --report /dev/full", 1, ["No space left"]),
        ("--files-from absent.txt", 1, ["absent.txt: cannot read"]),
        ("--files-from sub", 1, ["sub: cannot read"]),
        ("--files-from /dev/null", 1, ["names no file"]),
        ("--files-from wide.txt", 1, ["wide.txt", "UTF-16"]),
    ],
)
def test_refusals(arguments, status, words):
    Path("sub").mkdir()
    for name in ("a", "b"):
        Path(name).symlink_to("sub")
    for name in ("a.obj", "b.obj", "b-d.obj", "b-0001.png", "sub/a.stl"):
        write_box(name, BOX)
    write("wide.txt", "a.obj\n".encode("utf-16"))
    listed(["a.obj"])
    fails(f"{EACH} {arguments}", status, *words, input=b"a.obj")


def test_standard_output_gets_the_files_in_order():
    names = boxes(8)
    alone = b"".join(quietly(f"render {name} --size 24x16 -o - --format raw") for name in names)
    assert quietly(f"{EACH} {' '.join(names)} -o - --format raw") == alone


@needs_unix("signals")
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_batch_resumes(how):
    names = boxes(150)
    os.mkfifo("stall.obj")  # so that the first run cannot finish
    line = f"{EACH} --size 64x64 {listed(names)} -o out/{{name}}.png --depth out/{{name}}.npy --report r.jsonl"
    line += " --skip-existing"
    stalled = line.replace("list.txt", write("stalled.txt", "\n".join([*names, "stall.obj"])))
    with subprocess.Popen(command(stalled)) as process:
        wait_for_files("out/*.png", 20)
        process.send_signal(how)
    assert process.returncode == -how
    assert [(line["input"], line["status"]) for line in report()] == [(name, "ok") for name in names[: len(report())]]
    assert all(Path(path).exists() for line in report() for path in line["outputs"])
    assert how == signal.SIGKILL or not list(Path().glob("out/.*.tmp"))
    done = {path.stem: path.stat().st_ino for path in Path("out").glob("*.npy")}
    quietly(line)
    skipped = {Path(line["input"]).stem for line in report() if line["status"] == "skipped"}
    assert skipped <= set(done)
    assert len(done) - len(skipped) <= 3  # one for each thread may have been killed before its stamp
    assert all(Path(f"out/{stem}.npy").stat().st_ino == done[stem] for stem in skipped)
    quietly(line.replace("out/", "whole/"))
    resumed, whole = ({n: data for n, data in made(folder).items() if n[0] != "."} for folder in ("out", "whole"))
    assert resumed == whole


@pytest.mark.parametrize("kind", ["png", "jpg", "webp", "exr", "raw"])
@pytest.mark.parametrize("frames", ["--size 24x16 --turntable 130", "--size 600x500 --turntable 7"])
def test_encoding_side_by_side_changes_no_byte_and_keeps_the_order(kind, frames):
    line = f"render {boxes(1)[0]} {frames} --view 10,20 --format {kind}"
    quietly(f"{line} --threads 1 -o alone/{{name}}{{frame}} --depth alone/{{name}}{{frame}}.npy")
    quietly(f"{line} --threads 3 -o out/{{name}}{{frame}} --depth out/{{name}}{{frame}}.npy")
    assert made() == made("alone")
    pictures = [data for name, data in sorted(made().items()) if "." not in name]
    assert quietly(f"{line} --threads 3 -o -") == b"".join(pictures)
    assert ON_WINDOWS or quietly(f"{line} --threads 3 -o /dev/stdout") == b"".join(pictures)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_warning_names_its_frame_and_under_strict_ends_the_stream_there(threads):
    name = boxes(1)[0]
    line = f"render {name} --size 8x8 --threads {threads} --format raw"
    whole = quietly(f"{line} --turntable 70 -o - --camera-out all.json")
    cameras = json.loads(Path("all.json").read_text())
    for frame in (53, 57):
        cameras["frames"][frame] |= {"near": 900 + frame, "far": 1000}
    line += f" --cameras {write('some.json', json.dumps(cameras))} -o -"
    said = run(line).stderr.decode().splitlines()
    assert said[0].startswith("frusta: warning: frame 53: nothing is visible")
    result = run(f"{line} --strict --depth out/{{name}}{{frame}}.npy", 1)
    assert result.stderr.decode() == f"{said[0]} (an error under --strict)\n"
    assert result.stdout == whole[: 53 * 8 * 8 * 4]
    assert not made()


@pytest.mark.parametrize(("size", "count"), [("8x8", 1500), ("400x300", 60)])
def test_frames_that_warn_among_many_leave_the_same_files_stream_and_words(size, count):
    line = f"render {boxes(1)[0]} --size {size} --aa 1"
    quietly(f"{line} --turntable {count} --camera-out all.json")
    cameras = json.loads(Path("all.json").read_text())
    for frame in (0, count // 2, count // 2 + 1, count - 9):
        cameras["frames"][frame] |= {"near": 900 + frame, "far": 9000}
    line += f" --cameras {write('some.json', json.dumps(cameras))} -o -"
    alone, *others = (run(f"{line} --threads {n} --ids {n}/{{name}}{{frame}}.png") for n in (1, 2, 16))
    assert b"frame 0: nothing is visible" in alone.stderr
    assert [(other.stdout, other.stderr) for other in others] == [(alone.stdout, alone.stderr)] * 2
    assert len(made("1")) == count
    assert made("1") == made("2") == made("16")


def test_files_that_fit_only_one_at_a_time_are_all_drawn():
    """Each unpacks to 16 MiB."""
    model = Path(textured("red", (2048, 2048))).read_text()
    names = [write(f"{i}.obj", model) for i in range(5)]
    quietly(f"{EACH} {' '.join(names)} --max-memory 56M -o out/{{name}}.png --report r.jsonl")
    assert [(line["input"], line["status"]) for line in report()] == [(name, "ok") for name in names]
    assert set(made().values()) == {quietly("render 0.obj --size 24x16 -o -")}


def test_a_pipe_is_not_crowded_out_by_the_files_beside_it():
    """Each unpacks to 16 MiB, and a pipe cannot be tried again."""
    model = Path(textured("red", (2048, 2048))).read_text()
    before, *after = (write(f"{i}.obj", model) for i in range(4))
    line = f"render --each {before} - {' '.join(after)} --confine . --size 24x16 --threads 4 --max-memory 66M"
    for _ in range(3):
        subprocess.run(command(f"{line} -o out/{{index}}.png"), input=model.encode(), check=True)
    assert len(made()) == 5
    assert len(set(made().values())) == 1


@pytest.mark.parametrize("threads", [1, 3])
def test_the_error_is_the_earliest_frames(threads):
    line = f"render {boxes(1)[0]} --size 8x8 --threads {threads}"
    quietly(f"{line} --turntable 70 --camera-out all.json")
    cameras = json.loads(Path("all.json").read_text())
    cameras["frames"][25]["intrinsics"]["fx"] = 1e-300
    line += f" --cameras {write('some.json', json.dumps(cameras))} -o out/{{frame}}.png"
    Path("out").mkdir()
    assert b"range of a float" in run(line, 2).stderr
    assert len(made()) == 25
    Path("out/0002.png").unlink()
    Path("out/0002.png").mkdir()
    assert run(line, 1).stderr.startswith(b"frusta: out/0002.png: cannot write")


def test_the_earliest_of_many_frames_that_would_overwrite_an_input_is_named():
    texture = Path(textured("red", (2, 2))).stem + "-map.png"
    for frame in (170, 290):
        os.link(texture, f"{frame:04}.png")
        os.link("red.obj", f"{frame:04}.npy")
    line = "render red.obj --size 8x8 --turntable 300 --threads 3"
    fails(f"{line} -o {{frame}}.png", 2, "0170.png: would overwrite the input")
    fails(f"{line} --depth {{frame}}.npy", 2, "0170.npy: would overwrite the input red.obj")


def test_a_frame_that_cannot_be_written_stops_the_later_ones():
    Path("out/0002.png").mkdir(parents=True)
    result = run(f"render {boxes(1)[0]} --size 8x8 --turntable 6 -o out/{{frame}}.png --threads 2 --report r.jsonl", 1)
    assert result.stderr.count(b"\n") == 1
    assert set(made()) == {"0000.png", "0001.png"}
    assert report()[0]["outputs"] == ["out/0000.png", "out/0001.png"]
    assert "out/0002.png: cannot write" in report()[0]["error"]


@needs_unix("signals")
def test_an_interrupt_while_encoding_leaves_whole_frames():
    line = f"render {boxes(1)[0]} --size 200x200 --turntable 9999 -o {{frame}}.png --depth {{frame}}.npy --threads 2"
    with subprocess.Popen(command(line)) as process:
        wait_for_files("*.png", 3)
        process.terminate()
    assert process.returncode == -signal.SIGTERM
    left = sorted(path.name for path in Path().iterdir() if path.is_file())
    assert left == [f"{i:04}.{kind}" for i in range(len(left) // 2) for kind in ("npy", "png")]


@needs_unix("terminals")
def test_a_terminal_gets_a_bar_with_the_time_left():
    screen, terminal = pty.openpty()
    line = f"{EACH} --size 256x256 {listed(boxes(1) * 200000)} -o /dev/null"
    with subprocess.Popen(command(line), stderr=terminal) as process:
        os.close(terminal)
        shown = os.read(screen, 100)
        process.terminate()
    os.close(screen)
    assert b" ] file " in shown
    assert b" of 200000, " in shown
    assert b" left" in shown
