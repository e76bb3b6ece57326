"""OpenEXR files of every kind, as OpenEXR's own tools and OpenCV write and read them."""

import os
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from exr import attribute, read_exr, write_exr
from program import PROGRAM, command, quietly
from vision import cv2

LOAD_IMAGE = Path(os.environ["FRUSTA_BUILD"], "tests/bin/load-image").resolve()
METHODS = ["none", "rle", "zips", "zip", "piz", "pxr24", "b44", "b44a", "dwaa", "dwab"]  # by their numbers
Y, X = np.mgrid[:300, :202]  # more rows than any method's chunk, and no whole number of blocks
SKY = np.dstack([1 + np.sin(X / 40) * Y / 400, 0.5 + X / 100, 2 - Y / 200]).astype(np.float32)
ONES = np.ones((4, 6), np.float32)


def try_load(path, threads=3, memory=0):
    return subprocess.run([LOAD_IMAGE, path, str(threads), str(memory)], capture_output=True, check=False)


def load(path, **options):
    result = try_load(path, **options)
    assert result.returncode == 0, result.stderr
    return np.frombuffer(result.stdout, np.float32, offset=8).reshape(*struct.unpack_from("II", result.stdout), -1)


def refusal(path, **options):
    result = try_load(path, **options)
    assert result.returncode == 1, result.stderr
    return result.stderr.decode()


def tool(line):
    subprocess.run(line.split(), check=True, capture_output=True)


def by_opencv(path):
    return cv2.imread(path, cv2.IMREAD_UNCHANGED)[..., ::-1]


def planes(picture, names="RGB", dtype=np.float32):
    return dict(zip(names, np.moveaxis(picture, -1, 0).astype(dtype), strict=True))


def write_sky(method, precision=cv2.IMWRITE_EXR_TYPE_HALF):
    flags = [cv2.IMWRITE_EXR_COMPRESSION, METHODS.index(method), cv2.IMWRITE_EXR_TYPE, precision]
    assert cv2.imwrite("sky.exr", SKY[..., ::-1], flags)
    assert b"compression\0\1\0\0\0" + bytes([METHODS.index(method)]) in Path("sky.exr").read_bytes()
    return "sky.exr"


# ---- Reading


@pytest.mark.parametrize("precision", [cv2.IMWRITE_EXR_TYPE_HALF, cv2.IMWRITE_EXR_TYPE_FLOAT])
@pytest.mark.parametrize("method", METHODS)
def test_rows_in_every_compression(method, precision):
    read = load(write_sky(method, precision))
    assert np.array_equal(read[..., :3], by_opencv("sky.exr"))
    assert np.allclose(read[..., :3], SKY, rtol=0.05)
    assert (read[..., 3] == 1).all()
    assert np.array_equal(load("sky.exr", threads=1), read)


@pytest.mark.parametrize("levels", ["-o", "-m", "-r"])
@pytest.mark.parametrize("method", ["none", "zip", "piz", "b44", "dwaa"])
def test_tiles_with_and_without_smaller_levels(method, levels):
    tool(f"exrmaketiled {levels} -t 48 40 -z {method} {write_sky('none')} tiled.exr")
    assert np.array_equal(load("tiled.exr")[..., :3], by_opencv("tiled.exr"))
    assert np.allclose(load("tiled.exr")[..., :3], SKY, rtol=0.05)


def test_luminance_and_chroma():
    luminance = SKY @ [0.2126, 0.7152, 0.0722]
    chroma = (SKY[..., ::2] / luminance[..., None] - 1)[::2, ::2]
    write_exr("yc.exr", planes(chroma, ["RY", "BY"], np.float16) | {"Y": luminance.astype(np.float16)}, (-4, 6))
    assert np.allclose(load("yc.exr")[:-1, :-1, :3], SKY[:-1, :-1], atol=0.005)
    assert np.allclose(load("yc.exr")[..., :3], SKY, atol=0.03)  # the last row and column have no chroma beyond them


@pytest.mark.parametrize(
    ("wanted", "others"),
    [
        ("R G B", "A.R A.G A.B Z"),
        ("View.Combined.R View.Combined.G View.Combined.B", "View.AO.R View.AO.G View.AO.B View.Depth.Z"),
        ("sky.red sky.green sky.blue", "N.X N.Y N.Z depth.Z"),
    ],
)
def test_the_finished_picture_is_found_among_layers(wanted, others):
    layers = dict.fromkeys(others.split(), 9 * ONES) | planes(SKY[:4, :6], wanted.split())
    assert np.array_equal(load(write_exr("a.exr", layers | {"id": ONES.astype(np.uint32)}))[..., :3], SKY[:4, :6])


def test_the_finished_picture_is_found_among_parts():
    write_exr("depth.exr", {"Z": SKY[..., 0]})
    write_exr("diffuse.exr", planes(SKY / 2))
    write_exr("rgba.exr", planes(SKY))
    tool("exrmultipart -combine -i depth.exr::depth diffuse.exr::diffuse rgba.exr::rgba -o all.exr")
    assert np.array_equal(load("all.exr")[..., :3], SKY)
    tool("exrmultipart -combine -i depth.exr::depth diffuse.exr::diffuse -o two.exr")
    assert np.array_equal(load("two.exr")[..., :3], SKY / 2)


@pytest.mark.parametrize("names", ["Y", "Z", "R", "YA", "YZ"])
def test_one_channel_is_grey(names):
    channels = dict.fromkeys(names, ONES) | {names[0]: SKY[:4, :6, 1]}
    assert np.array_equal(load(write_exr("a.exr", channels)), SKY[:4, :6, 1:2])


def test_the_picture_is_the_display_window():
    overscanned = write_exr("a.exr", planes(SKY), corner=(-2, -3), display=(0, 0, 197, 293))
    assert np.array_equal(load(overscanned)[..., :3], SKY[3:-3, 2:-2])
    cropped = load(write_exr("b.exr", planes(SKY[:4, :6]) | {"A": ONES / 2}, corner=(11, 22), display=(10, 20, 19, 29)))
    expected = np.zeros((10, 10, 4))
    expected[2:6, 1:7] = np.dstack([2 * SKY[:4, :6], ONES / 2])
    assert np.array_equal(cropped, expected)


def test_a_dwa_panorama_lights_a_model(box):
    cv2.imwrite("plain.exr", by_opencv(write_sky("dwab"))[..., ::-1])
    view = f"render {box} --size 32x32 -o - --environment"
    assert quietly(f"{view} sky.exr") == quietly(f"{view} plain.exr")


# ---- Refusing


def test_what_holds_no_flat_picture_is_named():
    tool(f"exrenvmap -li -c -w 8 {write_sky('none')} cube.exr")
    assert "cube map" in refusal("cube.exr")
    assert "must have R, G and B" in refusal(write_exr("a.exr", {"U": ONES, "V": ONES}))
    assert "G is subsampled" in refusal(write_exr("a.exr", {"R": ONES, "G": ONES[::2, ::2], "B": ONES}))


@pytest.mark.parametrize("method", ["zip", "piz", "dwaa"])
def test_damage_gives_one_error_on_any_threads(method):
    data = Path(write_sky(method)).read_bytes()
    Path("cut.exr").write_bytes(data[:-1])
    assert refusal("cut.exr") == "cut.exr: damaged OpenEXR image: the file is cut short"
    Path("bad.exr").write_bytes(data[: len(data) // 2].ljust(len(data), b"\xff"))
    assert refusal("bad.exr", threads=1) == refusal("bad.exr", threads=8)


def test_claims_are_checked_before_anything_is_allocated():
    vast = b"a\0string\0" + struct.pack("<I", 2**31 - 1)
    assert "cut short" in refusal(write_exr("a.exr", {"Y": ONES}, extra=vast), memory=1 << 20)
    hidden = attribute("b", "int", bytes(4) + vast)
    assert "not of the size" in refusal(write_exr("a.exr", {"Y": ONES}, extra=hidden), memory=1 << 20)
    assert "99999 pixels a side" in refusal(write_exr("a.exr", {"Y": ONES}, display=(0, 0, 99998, 0)))


def test_a_tight_limit_costs_threads_before_it_refuses():
    assert np.array_equal(load(write_sky("zip"), threads=8, memory=5 << 20), load("sky.exr"))
    assert "limits.memory" in refusal("sky.exr", memory=2 << 20)


# ---- The library


def test_only_reading_opens_the_library(box):
    def opens_library(flags):
        line = command(f"render {box} --size 8x8 {flags}")
        result = subprocess.run(line, capture_output=True, check=True, env=os.environ | {"LD_DEBUG": "files"})
        return b"libOpenEXR" in result.stderr

    assert not opens_library("-o a.exr")
    assert opens_library("--environment a.exr -o a.png")


def test_a_program_without_its_module_says_so(box):
    Path("bin").mkdir()
    line = [shutil.copy(PROGRAM, "bin"), "render", box, "--environment", write_sky("zip"), "-o", "a.png"]
    result = subprocess.run(line, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert result.stderr.startswith("frusta: sky.exr: reading OpenEXR takes Frusta's module")
    assert "libfrusta-exr" in result.stderr


# ---- Writing


@pytest.mark.parametrize("size", ["1x1", "67x35"])
def test_openexr_reads_what_is_written_on_any_threads(box, size):
    view = f"render {box} --size {size} --background transparent"
    quietly(f"{view} --threads 1 -o a.exr")
    quietly(f"{view} --threads 5 -o b.exr")
    assert Path("a.exr").read_bytes() == Path("b.exr").read_bytes()
    written = read_exr(Path("a.exr").read_bytes())
    assert np.array_equal(cv2.imread("a.exr", cv2.IMREAD_UNCHANGED), np.dstack([written[name] for name in "BGRA"]))
