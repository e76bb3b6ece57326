"""Animated WebP and GIF, read back with PIL and compared with the same frames as PNG."""

import io
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence
from program import command, fails, files, needs_unix, picture, quietly, read_picture, run
from shapes import BOX, FACING_SQUARE, SQUARE, write, write_box

SMALL = "--size 48x40"
KINDS = ["webp", "gif"]


def play(source):
    """The frames, and each one's milliseconds."""
    with Image.open(io.BytesIO(source) if isinstance(source, bytes) else source) as movie:
        assert movie.info["loop"] == 0
        shown = [
            (np.array(frame.convert("RGBA"), int), frame.info["duration"]) for frame in ImageSequence.Iterator(movie)
        ]
    return np.array([pixels for pixels, _ in shown]), [duration for _, duration in shown]


def stills(arguments):
    quietly(f"render {arguments} -o still-{{frame}}.png")
    return np.array([read_picture(path) for path in sorted(Path().glob("still-*.png"))])


def poster(pixels):
    Image.fromarray(np.asarray(pixels, "u1")).save("poster.png")
    write("poster.mtl", "newmtl m\nmap_Kd poster.png\n")
    corners = "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"
    return write("poster.obj", f"mtllib poster.mtl\nusemtl m\n{SQUARE}{corners}")


def rainbow(side=256):
    row, column = np.mgrid[:side, :side] * 256 // side
    return np.dstack([row, column, 255 - (row + column) // 2])


def blurred(pixels):
    """As an eye sees a dither."""
    height, width, channels = pixels.shape
    return pixels.reshape(height // 8, 8, width // 8, 8, channels).mean((1, 3))


def write_cameras(places, size=(128, 128)):
    """Each looks along -Z."""
    poses = [[[1, 0, 0, x], [0, 1, 0, y], [0, 0, 1, z], [0, 0, 0, 1]] for x, y, z in places]
    frames = [{"transform_matrix": pose, "w": size[0], "h": size[1]} for pose in poses]
    return write("transforms.json", json.dumps({"camera_angle_x": 0.8, "frames": frames}))


@pytest.mark.parametrize("background", ["#204060", "transparent"])
def test_a_webp_holds_every_frame_exactly(box, background):
    view = f"{box} {SMALL} --turntable 7 --background {background}"
    quietly(f"render {view} -o a.webp")
    assert np.array_equal(play("a.webp")[0], stills(view))
    data = Path("a.webp").read_bytes()
    assert int.from_bytes(data[4:8], "little") == len(data) - 8


def test_a_gif_keeps_the_background_and_leaves_no_trail(box):
    view = f"{box} {SMALL} --turntable 7"
    for background in ("#204060", "transparent"):
        quietly(f"render {view} --background {background} -o a.gif")
        frames, expected = play("a.gif")[0], stills(f"{view} --background {background}")
        assert np.array_equal(frames[..., 3] == 255, expected[..., 3] >= 128)
        assert np.abs(frames - expected)[expected[..., 3] == 255].mean() < 0.5
        assert np.array_equal(frames[:, 0, 0, 3] * frames[:, 0, 0, 0], expected[:, 0, 0, 3] * 0x20)


def test_a_still_gif_of_few_colours_is_exact():
    colors = np.random.default_rng(1).integers(0, 256, (15, 15, 3))
    view = f"{poster(colors)} {FACING_SQUARE} --shading unlit --size 15x15"
    quietly(f"render {view} -o a.gif")
    with Image.open("a.gif") as still:
        assert still.n_frames == 1
        assert np.array_equal(still.convert("RGBA"), picture(view))


def test_a_gif_has_no_bands():
    view = f"{poster(rainbow())} {FACING_SQUARE} --shading unlit --size 256x256"
    quietly(f"render {view} -o a.gif")
    with Image.open("a.gif") as still:
        ours = np.array(still.convert("RGB"), int)
    expected = picture(view)[..., :3]
    banded = np.array(Image.fromarray(expected.astype("u1")).quantize(255, dither=Image.Dither.NONE).convert("RGB"))
    assert np.abs(ours - expected).mean() < 5
    assert np.abs(blurred(ours - expected)).mean() < 0.7 * np.abs(blurred(banded - expected)).mean()


def test_what_stands_still_in_a_gif_does_not_flicker_and_new_colours_are_served():
    # The camera slides by whole pixels, 64 at a time, from a rainbow to greys that the first frame lacks.
    greys = np.broadcast_to(np.arange(128)[:, None, None] * 2, (128, 128, 3))
    wall = poster(np.tile(np.hstack([rainbow(128), greys]), (2, 1, 1)))
    distance = 0.5 / np.tan(0.4)
    view = f"{wall} --shading unlit --aa 1 --cameras {write_cameras([(x, 0.5, distance) for x in (-0.5, 0, 0.5)])}"
    quietly(f"render {view} -o a.gif")
    frames, expected = play("a.gif")[0], stills(view)
    assert np.array_equal(expected[0, :, 64:], expected[1, :, :64])
    assert np.array_equal(frames[0, :, 64:], frames[1, :, :64])
    assert np.abs(blurred(frames[2] - expected[2])).mean() < 1


def test_a_gif_dithers_what_is_partly_transparent():
    write("a.mtl", "newmtl m\nKd 1 0 0\nd 0.25\n")
    model = write("a.obj", f"mtllib a.mtl\nusemtl m\n{SQUARE}f 1 2 3 4\n")
    quietly(f"render {model} {FACING_SQUARE} --size 32x32 --shading unlit --background transparent -o a.gif")
    with Image.open("a.gif") as still:
        assert np.array_equal(blurred(np.array(still.convert("RGBA")))[..., 3], np.full((4, 4), 255 / 4))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("flags", "seconds"),
    [("5", 0.5), ("60", 3), ("120", 4), ("9 --frame-rate 30", 0.3), ("6 --fps 2", 3)],
)
def test_it_plays_at_its_rate(box, kind, flags, seconds):
    quietly(f"render {box} --size 8x8 --turntable {flags} -o a.{kind}")
    durations = play(f"a.{kind}")[1]
    assert len(durations) == int(flags.split()[0])
    assert sum(durations) == 1000 * seconds
    assert np.ptp(durations) <= (10 if kind == "gif" else 1)


@pytest.mark.parametrize("kind", KINDS)
def test_the_bytes_do_not_depend_on_the_threads_or_the_batch(box, kind):
    view = f"--turntable 40 {SMALL} --sky"
    quietly(f"render {box} {view} --threads 1 -o alone.{kind}")
    quietly(f"render {box} {view} --threads 5 -o five.{kind} --depth depth-{{frame}}.npy")
    quietly(f"render --each {write_box('other.obj', BOX * [1, 3, 1])} {box} {view} -o out/{{name}}.{kind}")
    assert (
        Path(f"alone.{kind}").read_bytes() == Path(f"five.{kind}").read_bytes() == Path(f"out/box.{kind}").read_bytes()
    )
    assert len(list(Path().glob("depth-*.npy"))) == len(play(f"out/other.{kind}")[1]) == 40


@needs_unix("named pipes")
def test_pipes_get_the_same_bytes(box):
    view = f"{box} {SMALL} --turntable 4"
    quietly(f"render {view} -o a.gif")
    assert quietly(f"render {view} -o - --format gif") == Path("a.gif").read_bytes()
    quietly(f"render {view} -o a.webp")
    os.mkfifo("pipe.webp")
    with subprocess.Popen(command(f"render {view} -o pipe.webp")):
        assert Path("pipe.webp").read_bytes() == Path("a.webp").read_bytes()


@pytest.mark.parametrize("kind", KINDS)
def test_memory_does_not_grow_with_the_frames(kind):
    noise = poster(np.random.default_rng(1).integers(0, 256, (256, 256, 3)))
    view = f"{noise} --target 0,0,0 --up z --eye 0,0.01,1 --shading unlit --size 256x256 --fov 80"
    quietly(f"render {view} --turntable 300 --threads 2 --max-memory 16M -o a.{kind}")
    assert Path(f"a.{kind}").stat().st_size > 16 << 20


@pytest.mark.parametrize("kind", KINDS)
def test_a_failure_leaves_the_old_file(box, kind):
    write(f"a.{kind}", "old")
    cameras = write_cameras([(0, 0, 5)] * 3 + [(0, 0, -5)])
    fails(f"render {box} --cameras {cameras} --strict -o a.{kind} --depth {{frame}}.npy", 1, "frame 3")
    fails(f"render {box} --turntable 3 --frame-rate 100 -o a.{kind}", 2, "--frame-rate is 100", "frames a second")
    fails(f"render {box} --turntable 3 -o a.png", 2, "{frame}", ".webp or a .gif")


def test_cameras_of_different_sizes_need_a_size(box):
    document = json.loads(Path(write_cameras([(0, 0, 5)] * 2)).read_text())
    document["frames"][1]["w"] = 64
    write("transforms.json", json.dumps(document))
    fails(f"render {box} --cameras transforms.json -o a.gif", 2, "differ in size", "--size")
    quietly(f"render {box} --cameras transforms.json {SMALL} -o a.gif")


@needs_unix("signals")
def test_an_interrupt_leaves_nothing(box):
    before = files()
    with subprocess.Popen(command(f"render {box} --turntable 100000 -o a.gif")) as process:
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert process.wait() == -signal.SIGINT
    assert files() == before


def test_resuming_skips_only_a_whole_movie(box):
    line = f"render {box} {SMALL} --turntable 4 -o a.webp --depth {{frame}}.npy --skip-existing --report -"
    assert json.loads(quietly(line))["outputs"].count("a.webp") == 1
    assert json.loads(quietly(line))["status"] == "skipped"
    whole = Path("a.webp").read_bytes()
    for lost in ("0002.npy", "a.webp"):
        Path(lost).unlink()
        assert json.loads(quietly(line))["status"] == "ok"
        assert Path("a.webp").read_bytes() == whole


@needs_unix("loader")
def test_only_a_gif_opens_giflib(box):
    def opens_giflib(name):
        return b"libgif" in run(f"render {box} {SMALL} -o {name}", env=os.environ | {"LD_DEBUG": "files"}).stderr

    assert opens_giflib("a.gif")
    assert not opens_giflib("a.png")
