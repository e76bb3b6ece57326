"""Where pictures go, and what is left when they cannot."""

import io
import os
import pty
import resource
import signal
import stat
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest
from program import (
    BACKGROUND,
    NULL,
    command,
    depth,
    fails,
    files,
    needs_unix,
    only_on_unix,
    picture,
    quietly,
    read_picture,
    run,
)
from shapes import BOX, SQUARE, write, write_box

SMALL = "box.obj --size 40x30"

pytestmark = pytest.mark.usefixtures("box")


def new_names():
    return sorted(str(path) for path in files() if path.suffix != ".obj")


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        ("", ["a.b.png"]),
        ("box.obj", ["a.b.png"]),
        ("--turntable 2", ["a.b-0000.png", "a.b-0001.png"]),
        ("--depth d.npy", ["d.npy"]),
        ("-o {frame}.png", ["0000.png"]),
        ("--output=sub/{frame}-{frame}.JPEG --turntable 2", ["sub/0000-0000.JPEG", "sub/0001-0001.JPEG"]),
        (f"-o {NULL} --depth {NULL} --turntable 2", []),
    ],
)
def test_names(arguments, names):
    Path("sub").mkdir()
    write_box("sub/a.b.obj", BOX)
    assert quietly(f"render sub/a.b.obj --size 8x8 {arguments}") == b""
    assert new_names() == names


def test_standard_input_and_awkward_names():
    expected = picture(SMALL)
    quietly("render - --size 40x30", input=Path("box.obj").read_bytes())
    quietly(f"render --size 40x30 -- {write_box('-modèle', BOX)}")
    assert (read_picture("stdin.png") == expected).all()
    assert (read_picture("-modèle.png") == expected).all()


def test_raw_frames_are_the_files_own_pixels():
    quietly(f"render {SMALL} --turntable 3 -o {{frame}}.png --depth {{frame}}.npy")
    colors = quietly(f"render {SMALL} --turntable 3 -o - --format raw")
    depths = quietly(f"render {SMALL} --turntable 3 --depth - --format raw -o beside{{frame}}.png")
    assert colors == np.array([read_picture(f"000{i}.png") for i in range(3)], np.uint8).tobytes()
    assert depths == np.array([np.load(f"000{i}.npy") for i in range(3)]).tobytes()
    assert Path("beside0002.png").read_bytes() == Path("0002.png").read_bytes()


def test_npy_is_what_numpy_writes():
    expected = io.BytesIO()
    np.save(expected, depth(SMALL))
    assert quietly(f"render {SMALL} --depth - --format npy") == expected.getvalue()


def test_jpeg_is_close_to_the_picture():
    quietly("render box.obj --color #ff4000 -o a.jpg")
    assert Path("a.jpg").read_bytes() == quietly("render box.obj --color #ff4000 -o - --format jpg")
    assert np.abs(read_picture("a.jpg") - picture("box.obj --color #ff4000")[..., :3]).mean() < 1


@needs_unix("links")
def test_links_are_followed_and_permissions_kept():
    Path("sub").mkdir()
    Path(write("old.png", "earlier")).chmod(0o604)
    Path("sub/a.png").symlink_to("../old.png")
    Path("sub/a.npy").symlink_to("new.npy")
    quietly(f"render {SMALL} -o sub/a.png --depth sub/a.npy", umask=0o027)
    assert (read_picture("old.png") == picture(SMALL)).all()
    assert (np.load("sub/new.npy") == depth(SMALL)).all()
    assert [stat.S_IMODE(Path(name).stat().st_mode) for name in ("old.png", "sub/new.npy")] == [0o604, 0o640]


@needs_unix("named pipes")
def test_a_fifo_is_written_in_place():
    os.mkfifo("pipe.png")
    with subprocess.Popen(command(f"render {SMALL} -o pipe.png")) as process:
        received = Path("pipe.png").read_bytes()
    assert process.returncode == 0
    assert received == quietly(f"render {SMALL} -o -")
    assert Path("pipe.png").is_fifo()


@needs_unix("devices")
def test_dev_stdout_reaches_a_file_that_is_already_open():
    with tempfile.TemporaryFile() as opened:
        quietly(f"render {SMALL} --turntable 2 -o /dev/stdout", stdout=opened)
        opened.seek(0)
        assert opened.read() == quietly(f"render {SMALL} --turntable 2 -o -")


def test_a_non_blocking_pipe_gets_every_byte():
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with subprocess.Popen(command("render box.obj -o - --format raw"), stdout=writer), os.fdopen(reader, "rb") as pipe:
        os.close(writer)
        assert len(pipe.read()) == 1024 * 1024 * 4


@pytest.mark.parametrize(
    ("outputs", "cause"),
    [
        ("-o old.png --depth absent/d.npy", "absent/d.npy: cannot write: No such file"),
        ("-o new.png --depth folder.npy", "folder.npy: cannot write: Is a directory"),
        ("-o absent/a.png --depth old.npy", "absent/a.png"),
        ("-o - --depth absent/d.npy", "absent/d.npy"),
        only_on_unix("links", "-o loop.png", "symbolic links"),
        ("-o old.png --depth /dev/full --format raw", "No space left"),
        ("-o /dev/full --format jpg", "No space left"),
    ],
)
def test_a_failed_output_leaves_everything_as_it_was(outputs, cause):
    write("old.png", "earlier")
    write("old.npy", "earlier")
    Path("folder.npy").mkdir()
    Path("loop.png").symlink_to("loop.png")
    fails(f"render {SMALL} {outputs}", 1, cause)


@needs_unix("limits")
@pytest.mark.parametrize("name", ["old.png", "old.jpg", "old.raw"])
def test_a_write_that_fails_part_way_keeps_the_earlier_file(name):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    fails(f"render box.obj -o {write(name, 'earlier')}", 1, name, "too large", preexec_fn=limit_files)


@pytest.mark.parametrize("line", [f"render {SMALL} -o - --depth d.npy", "info box.obj", "--help"])
def test_a_closed_pipe_is_a_failed_write(line):
    reader, writer = os.pipe()
    os.close(reader)
    fails(line, 1, "standard output", "Broken pipe", stdout=writer)
    os.close(writer)


@needs_unix("signals")
@pytest.mark.parametrize("flag", ["", "--strict"])
def test_an_interrupted_turntable_leaves_only_whole_frames(flag):
    line = f"render box.obj --size 200x200 --turntable 9999 -o - --format raw --depth {{frame}}.npy {flag}"
    with subprocess.Popen(command(line), stdout=subprocess.PIPE) as process:
        process.stdout.read(2 * 200 * 200 * 4 + 1)  # the third frame's depth is written, and waits for its colour
        process.terminate()
        process.stdout.read()
    assert process.returncode == -signal.SIGTERM
    assert new_names() == ([] if flag else ["0000.npy", "0001.npy"])


def test_an_empty_frame_warns_once_and_is_written():
    result = run(f"render {SMALL} --eye 0,0,5 --target 0,0,0 --far 1 --turntable 3")
    assert result.stderr.startswith(b"frusta: warning: nothing is visible")
    assert result.stderr.count(b"\n") == 1
    assert (read_picture("box-0002.png") == BACKGROUND).all()


def test_strict_makes_a_warning_a_failure_that_leaves_nothing():
    write("box-0000.png", "earlier")
    write("square.obj", SQUARE + "f 1 2 3 4")
    fails("render square.obj --view front --cull back --turntable 2 -o box-{frame}.png --strict", 1, "nothing is")
    write("bare.obj", f"mtllib absent.mtl\n{SQUARE}f 1 2 3 4")
    fails("render bare.obj --strict", 1, "absent.mtl", "--strict")
    assert b"absent.mtl" in run("render bare.obj --size 8x8").stderr
    quietly(f"render {SMALL} --turntable 2 --strict -o box-{{frame}}.png")
    assert new_names() == ["bare.png", "box-0000.png", "box-0001.png"]


@needs_unix("terminals")
def test_a_terminal_gets_progress_but_no_picture():
    screen, terminal = pty.openpty()
    fails("render box.obj -o -", 2, "terminal", stdout=terminal)
    with subprocess.Popen(command("render box.obj --turntable 1000000 -o /dev/null"), stderr=terminal) as process:
        os.close(terminal)
        shown = os.read(screen, 100)
        process.terminate()
    os.close(screen)
    assert b" of 1000000, " in shown
