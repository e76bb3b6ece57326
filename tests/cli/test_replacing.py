"""Which files a run may replace."""

import json
import os
from pathlib import Path

import pytest
from PIL import Image
from program import fails, files, needs_unix, only_on_unix, quietly, read_picture, run
from shapes import BOX, SQUARE, write, write_box

SMALL = "--size 8x8"
FACE = f"{SQUARE}vt 0 0\nf 1/1 2/1 3/1\n"


def photo(path):
    Path(path).parent.mkdir(exist_ok=True)
    Image.new("RGBA", (8, 8), (1, 2, 3, 255)).save(path, "png")
    return path


def edited(path):
    """As an editor does, which keeps text but drops the chunks that it does not know and may not copy."""
    quietly(f"render box.obj {SMALL} -o {path}")
    with Image.open(path) as image:
        image.rotate(90).save(path)


OBSTACLES = {
    "a photo": photo,
    "an edited picture": edited,
    "a depth image": lambda path: quietly(f"render box.obj {SMALL} --depth {path}"),
    "an empty file": lambda path: write(path, ""),
    "a folder": os.mkdir,
    "a pipe": os.mkfifo,
    "a link to a picture of ours": lambda path: (quietly("render box.obj -o a.png"), Path(path).symlink_to("a.png")),
    "a link to nothing": lambda path: Path(path).symlink_to("absent"),
    "a link to a device": lambda path: Path(path).symlink_to(os.devnull),
}


@pytest.mark.parametrize("obstacle", [only_on_unix("links", name) if "link" in name else name for name in OBSTACLES])
@pytest.mark.parametrize(("flags", "path"), [("", "box.png"), ("--turntable 3", "box-0002.png")])
def test_the_default_name_leaves_alone(box, obstacle, flags, path):
    OBSTACLES[obstacle](path)
    fails(f"render {box} {SMALL} {flags}", 1, path, "-o")


def test_the_default_name_replaces_a_picture_of_ours(box):
    for maker in (f"render {box} {SMALL}", f"render {box} {SMALL} -o box.png --background transparent"):
        quietly(maker)
        quietly(f"render {box} --size 9x7")
        assert read_picture("box.png").shape == (7, 9, 4)
    assert Path("box.png").read_bytes() == quietly(f"render {box} --size 9x7 -o -")


def test_a_name_that_the_user_gives_replaces_a_photo(box):
    quietly(f"render {box} --size 9x7 -o {photo('box.png')}")
    assert read_picture("box.png").shape == (7, 9, 4)


def test_a_batch_goes_on_past_a_photo():
    names = [write_box(f"{name}.obj", BOX) for name in "abcd"]
    before = Path(photo("b.png")).read_bytes()
    lines = run(f"render --each {' '.join(names)} {SMALL} --threads 2 --report -", 1).stdout.splitlines()
    assert [json.loads(line)["status"] for line in lines] == ["ok", "error", "ok", "ok"]
    assert Path("b.png").read_bytes() == before


# ---- What a model names ----------------------------------------------------------------------------------------------


def in_library(statements):
    def name():
        write("m.mtl", f"newmtl m\nKd 1 1 1\n{statements}\n")
        return write("m.obj", f"mtllib m.mtl\nusemtl m\n{FACE}")

    return name


def in_obj(statement):
    return lambda: write("m.obj", f"{statement}\n{FACE}")


def in_ply():
    header = "".join(f"property float {name}\n" for name in "xyz")
    comments = "comment TextureFile first.png\ncomment TextureFile art/my map.png\n"
    return write("m.ply", f"ply\nformat ascii 1.0\n{comments}element vertex 2\n{header}end_header\n0 0 0\n1 1 1\n")


def in_gltf(members):
    def name():
        document = {
            "asset": {"version": "2.0"},
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 0}]}],
            "accessors": [{"componentType": 5126, "count": 1, "type": "VEC3"}],
        }
        return write("m.gltf", json.dumps(document | members))

    return name


NAMINGS = {
    **{word: in_library(f"{word} art/my map.png") for word in ("map_Ks", "map_Ka", "disp", "decal", "map_Anything")},
    "with options": in_library("refl -type sphere -mm 0 1 art/my map.png"),
    "with an unknown option": lambda: (
        Path("map.png").symlink_to("art/my map.png"),
        in_library("map_Ks -x 1 map.png")(),
    )[1],
    "from another machine": in_library("map_Ks C:\\work\\ART\\My Map.PNG"),
    "by a material that is not used": in_library("newmtl spare\nmap_Kd art/my map.png"),
    "by a second definition": in_library("newmtl m\nmap_Kd art/my map.png"),
    "by a library that is not used": lambda: (in_library("map_Kd art/my map.png")(), in_obj("mtllib m.mtl")())[1],
    "maplib": in_obj("maplib art/my map.png"),
    "a PLY with no texture coordinates": in_ply,
    "an image": in_gltf({"images": [{"uri": "art/my%20map.png"}]}),
    "a buffer": in_gltf({"buffers": [{"uri": "art/my map.png", "byteLength": 1}]}),
    "an extension": in_gltf({"extensions": {"EXT_lights_ies": {"lights": [{"uri": "art/my map.png"}]}}}),
}


@pytest.mark.parametrize("naming", NAMINGS)
def test_no_output_replaces_a_file_that_is_named_but_not_read(naming):
    model, named = NAMINGS[naming](), photo("art/my map.png")
    for flag in ("-o", "--depth", "--camera-out", "--report"):
        fails(f"render {model} {SMALL} {flag} '{named}'", 2, flag, "would overwrite the input")
    quietly(f"render {model} {SMALL} -o {photo('art/other.png')}")


@pytest.mark.parametrize("naming", NAMINGS)
@pytest.mark.parametrize("threads", [1, 2])
def test_no_job_replaces_a_file_that_a_later_one_names(naming, threads):
    names = [write_box(f"{name}.obj", BOX) for name in ("my map", "b", "c")]
    before = Path(photo("art/my map.png")).read_bytes()
    write("list.txt", "\n".join([*names, NAMINGS[naming]()]))
    line = f"render --each --files-from list.txt {SMALL} --threads {threads} -o art/{{name}}.png --report -"
    for _ in range(2):  # the second time, the other outputs are there to be replaced
        assert [json.loads(row)["status"] for row in run(line, 1).stdout.splitlines()] == ["error", "ok", "ok", "ok"]
        assert Path("art/my map.png").read_bytes() == before


def test_a_picture_of_ours_that_serves_as_a_texture_is_kept(box):
    quietly(f"render {box} {SMALL} -o m.png")
    fails(f"render {in_library('map_Kd m.png')()}", 2, "would overwrite the input")


@pytest.mark.parametrize("name", ["m.png", "C:\\art\\M.PNG"])
def test_the_picture_does_not_become_its_models_missing_texture(name):
    model = in_library(f"map_Kd {name}")()
    assert b"name the picture with -o" in run(f"render {model} {SMALL}", 1).stderr
    assert not Path("m.png").exists()
    Path("elsewhere").mkdir()
    run(f"render ../{model} {SMALL}", cwd="elsewhere")


def test_no_output_replaces_a_file_of_the_cameras(box):
    Path("model").mkdir()
    write("model/cameras.txt", "1 PINHOLE 8 8 9 9 4 4\n")
    write("model/images.txt", "1 1 0 0 0 0 0 5 1 a.png\n\n")
    for given in ("model", "model/images.txt"):
        fails(f"render {box} --cameras {given} --camera-out model/cameras.txt", 2, "would overwrite the input")


# ---- --skip-existing -------------------------------------------------------------------------------------------------

FRAMES = "--turntable 3 -o out/{frame}.png --depth out/{frame}.npy --camera-out out/cameras.json --threads 2"


def outputs():
    return {path.name: data for path, data in files().items() if path.parts[0] == "out" and path.name[0] != "."}


def rewritten(line, **options):
    """The outputs that a run with --skip-existing writes. They must end up as a run without it makes them."""
    held = {path.name: path.open("rb") for path in Path("out").glob("[!.]*")}  # so that no inode is used again
    run(f"{line} --skip-existing", **options)
    new = {name for name in outputs() if name not in held or not os.fstat(held[name].fileno()).st_nlink}
    for file in held.values():
        file.close()
    Path("fresh").mkdir(exist_ok=True)
    run(line.replace("out/", "fresh/"), **options)
    assert all(data == Path("fresh", name).read_bytes() for name, data in outputs().items())
    return new


@pytest.fixture
def scene():
    Path("out").mkdir()
    photo("map.png")
    photo("sky.png")
    in_library("map_Kd map.png\nmap_Ke glow.png")()
    line = f"render m.obj {SMALL} --environment sky.png {FRAMES}"
    assert len(rewritten(line)) == 7
    return line


@pytest.mark.parametrize("flags", ["", "--threads 1 --stats --timeout 99 --max-memory 2G --report r.jsonl"])
def test_the_same_command_skips_everything(scene, flags):
    assert rewritten(f"{scene} {flags}") == set()


@pytest.mark.parametrize("flags", ["--size 9x8", "--shading basic", "--view top", "--depth-scale 9", "--confine /"])
def test_other_flags_skip_nothing(scene, flags):
    assert len(rewritten(f"{scene} {flags}")) == 7
    assert len(rewritten(scene)) == 7


@pytest.mark.parametrize("name", ["m.obj", "m.mtl", "map.png", "sky.png"])
def test_a_changed_input_skips_nothing_though_its_size_and_date_stay(scene, name):
    before = Path(name).stat()
    write(name, Path(name).read_bytes().replace(b" 1 ", b" 0 ", 1))
    os.utime(name, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert len(rewritten(scene)) == 7


def test_a_texture_that_arrives_or_goes_skips_nothing(scene):
    photo("glow.png")
    assert len(rewritten(scene)) == 7
    Path("map.png").unlink()
    assert len(rewritten(scene)) == 7


def test_a_link_that_is_turned_to_another_named_file_skips_nothing(scene):
    in_library("map_Kd now.png\nmap_Ka map.png\nmap_Ks sky.png")()
    for target in ("map.png", "sky.png"):
        Path("now.png").unlink(missing_ok=True)
        Path("now.png").symlink_to(target)
        assert len(rewritten(scene)) == 7


def test_only_the_frames_that_lack_a_file_of_ours_are_drawn_again(scene):
    Path("out/0001.npy").unlink()
    assert rewritten(scene) == {"0001.png", "0001.npy"}
    write("out/0002.png", "someone else's")
    assert rewritten(scene) == {"0002.png", "0002.npy"}
    Path("out/cameras.json").unlink()
    assert rewritten(scene) == {"0000.png", "0000.npy", "cameras.json"}


def test_other_cameras_skip_nothing(box):
    Path("out").mkdir()
    line = f"render {box} --cameras c.json -o out/{{frame}}.png"
    for view, count in (("top", 2), ("top", 0), ("left", 2)):
        quietly(f"render {box} {SMALL} --turntable 2 --view {view} --camera-out c.json")
        assert len(rewritten(line)) == count


def test_a_pipe_is_never_skipped(box):
    Path("out").mkdir()
    for _ in range(2):
        assert rewritten(f"render - {SMALL} -o out/a.png", input=box.read_bytes()) == {"a.png"}


def test_the_record_serves_where_a_file_cannot_carry_its_stamp(scene):
    for path in Path("out").iterdir():
        for name in os.listxattr(path):
            os.removexattr(path, name)
    assert rewritten(scene) == set()
    write("out/.frusta-record", "damaged\n" * 99)
    assert len(rewritten(scene)) == 7


@needs_unix("extended attributes")
def test_a_run_without_the_flag_adds_no_file_and_can_be_resumed(box):
    Path("out").mkdir()
    try:
        os.setxattr(box, "user.test", b"1")
    except OSError:
        pytest.skip("the file system has no extended attributes")
    line = f"render {box} {SMALL} {FRAMES}"
    quietly(line)
    assert len(list(Path("out").iterdir())) == 7
    assert rewritten(line) == set()
