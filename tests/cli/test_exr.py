"""OpenEXR files of every kind, as OpenEXR's own tools and OpenCV write and read them."""

import os
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from exr import attribute, read_exr, write_exr
from program import PROGRAM, command, needs_unix, quietly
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


# ---- Chunks that hold too little, which the library would fill up with whatever its buffers held

TOO_LITTLE = "a.exr: damaged OpenEXR image: a chunk holds too little for its pixels"
IN_ROWS_AND_TILES = pytest.mark.parametrize("tiled", [False, True])


def write_chunk(method, data, tiled, names="Y"):
    """A picture of one row of 256 halves a channel, whose one chunk is `data`."""
    tiles = attribute("tiles", "tiledesc", struct.pack("<IIB", 256, 1, 0)) if tiled else b""
    plain = Path(write_exr("a.exr", dict.fromkeys(names, np.ones((1, 256), np.float16)), extra=tiles)).read_bytes()
    header = bytearray(plain[: -16 - 512 * len(names)])
    header[5] = 2 * tiled
    header[header.index(b"compression\0\1\0\0\0") + 16] = METHODS.index(method)
    leader = bytes(16 if tiled else 4) + struct.pack("<i", len(data))
    Path("a.exr").write_bytes(header + struct.pack("<Q", len(header) + 8) + leader + data)
    return "a.exr"


def runs(count, byte):
    return b"".join(bytes([min(count - done, 128) - 1, byte]) for done in range(0, count, 128))


def pack_zeros(method, count):
    """Where a method stores differences, 128 means none."""
    return {
        "none": bytes(count),
        "rle": runs(1, 0) + runs(count - 1, 128),
        "zip": zlib.compress(b"\0" + b"\x80" * (count - 1)),
        "pxr": zlib.compress(bytes(count)),
        "b44": b"\x80\0\xfc" * (count // 8),
    }[method if method == "none" else method[:3]]


def pack_dwa_zeros(version=2, deflated=512, repeated=512, dc=64, ac=64, has_ac=True, more_rules=b""):
    """A in runs, BY and Y in 32 blocks each, and Z deflated."""
    rules = b"A\0\x08\1BY\0\4\1Y\0\4\1" + more_rules
    sections = [
        zlib.compress(bytes(deflated)),
        zlib.compress(b"\0\xff" * ac) if has_ac else b"",
        pack_zeros("zip", 2 * dc) if dc else b"",
        zlib.compress(runs(repeated, 0)),
    ]
    counts = [version, 512, *map(len, sections), len(runs(repeated, 0)), repeated, ac, dc, 1]
    listed = struct.pack("<H", 2 + len(rules)) + rules if version == 2 else b""
    return struct.pack("<11Q", *counts) + listed + b"".join(sections)


@IN_ROWS_AND_TILES
@pytest.mark.parametrize("method", METHODS)
def test_an_empty_chunk_is_refused(method, tiled):
    assert refusal(write_chunk(method, b"", tiled)) == TOO_LITTLE


@IN_ROWS_AND_TILES
@pytest.mark.parametrize("method", ["none", "rle", "zips", "zip", "pxr24", "b44", "b44a"])
def test_a_short_chunk_is_refused(method, tiled):
    assert not load(write_chunk(method, pack_zeros(method, 512), tiled)).any()
    for count in [16, 511]:
        cause = refusal(write_chunk(method, pack_zeros(method, count), tiled))
        assert cause == TOO_LITTLE or "shorter than expected" in cause


@IN_ROWS_AND_TILES
def test_a_piz_chunk_of_a_narrower_picture_is_refused(tiled):
    write_exr("plain.exr", {"Y": np.zeros((1, 255), np.float16)})
    tool("exrmaketiled -t 255 1 -z piz plain.exr narrow.exr")
    data = Path("narrow.exr").read_bytes()
    start = next(at for at in range(len(data)) if data[at : at + 24] == struct.pack("<Q16x", at + 8)) + 28
    assert "damaged OpenEXR image" in refusal(write_chunk("piz", data[start:], tiled))


@IN_ROWS_AND_TILES
@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    "short", [{"deflated": 511}, {"repeated": 511}, {"dc": 63}, {"dc": 0}, {"ac": 63}, {"has_ac": 0}]
)
def test_a_dwa_chunk_with_a_short_section_is_refused(short, version, tiled):
    names = ["A", "BY", "Y", "Z"]
    assert not load(write_chunk("dwaa", pack_dwa_zeros(version), tiled, names)).any()
    assert refusal(write_chunk("dwaa", pack_dwa_zeros(version, **short), tiled, names)) == TOO_LITTLE


def test_a_dwa_channel_cannot_be_all_three_primaries():
    data = pack_dwa_zeros(more_rules=b"Y\0\x14\1Y\0\x24\1Y\0\x34\1")
    assert "two rules for one channel" in refusal(write_chunk("dwaa", data, False, ["A", "BY", "Y", "Z"]))


def test_a_dwa_file_of_many_layers_is_not_taken_for_short():
    others = planes(SKY, ["b.R", "b.G", "b.B"], np.float16) | planes(SKY, ["b.A", "c.Y", "c.Z"])
    write_exr("plain.exr", planes(SKY, dtype=np.float16) | others, corner=(-7, -9))
    tool("exrmaketiled -t 100 70 -z dwaa plain.exr a.exr")
    assert np.allclose(load("a.exr")[..., :3], SKY, rtol=0.03)


# ---- The library


@needs_unix("loader")
def test_only_reading_opens_the_library(box):
    def opens_library(flags):
        line = command(f"render {box} --size 8x8 {flags}")
        result = subprocess.run(line, capture_output=True, check=True, env=os.environ | {"LD_DEBUG": "files"})
        return b"libOpenEXR" in result.stderr

    assert not opens_library("-o a.exr")
    assert opens_library("--environment a.exr -o a.png")


@needs_unix("loader")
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
