"""Paths as people write them on Windows."""

import json
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from program import command, fails, files, quietly, read_picture, run
from shapes import BOX, FACING_SQUARE, SQUARE, write, write_box
from wine import WINE, devices, on_drive, word

RED, GREEN = (255, 0, 0), (0, 255, 0)
LOOK = f"{FACING_SQUARE} --size 4x4 --shading unlit"
SCRIPTS = (
    "\u043c\u043e\u0434\u0435\u043b\u044c \u6a21\u578b \u0646\u0645\u0648\u0630\u062c \U0001f9ca"  # in no one code page
)


def paint(path, color):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (1, 1), color).save(path)


def textured(folder, texture):
    Path(folder).mkdir(parents=True, exist_ok=True)
    write(f"{folder}/m.mtl", f"newmtl m\nKd 1 1 1\nmap_Kd {texture}\n")
    return write(f"{folder}/m.obj", f"mtllib m.mtl\nusemtl m\n{SQUARE}vt 0 0\nf 1/1 2/1 3/1 4/1\n")


def color_and_warnings(model, flags=""):
    result = run(f"render {word(model)} {LOOK} {flags} -o -")
    return tuple(read_picture(result.stdout)[2, 2, :3]), result.stderr.decode()


def mounted(device, folder):
    link = devices() / device
    link.unlink(missing_ok=True)
    folder.mkdir()
    link.symlink_to(folder)
    yield folder
    link.unlink()


@pytest.fixture
def drive(tmp_path):
    """The folder that is the root of the drive Q."""
    yield from mounted("q:", tmp_path / "q")


@pytest.fixture
def hosts(tmp_path):
    """The folder whose folders Wine takes for machines, with their shares in them. No network is involved."""
    yield from mounted("unc", tmp_path / "hosts")


SPELLINGS = {
    "backslashes": lambda path: path.replace("/", "\\"),
    "dotted": lambda path: ".\\" + path.replace("/", "\\"),
    "drive": on_drive,
    "drive and slashes": lambda path: on_drive(path).replace("\\", "/"),
    "lower-case drive": lambda path: "z" + on_drive(path)[1:],
    "drive's own folder": lambda path: "Z:" + path,
    "no drive": lambda path: on_drive(path)[2:],
    "extended": lambda path: "\\\\?\\" + on_drive(path),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_model_finds_its_texture_however_its_path_is_spelled(spelling):
    spell = SPELLINGS[spelling]
    paint(f"{SCRIPTS}/maps/{SCRIPTS}.png", GREEN)
    model = textured(SCRIPTS, f"maps\\{SCRIPTS}.png")
    quietly(f"render {word(spell(model))} {LOOK} -o {word(spell(f'{SCRIPTS}/{SCRIPTS}.png'))}")
    assert tuple(read_picture(f"{SCRIPTS}/{SCRIPTS}.png")[2, 2, :3]) == GREEN


def test_the_default_picture_is_named_after_the_model():
    Path("in").mkdir()
    write_box(f"in/{SCRIPTS}.obj", BOX)
    quietly(f"render {word(on_drive(f'in/{SCRIPTS}.obj'))} --size 8x8")
    assert read_picture(f"{SCRIPTS}.png").shape[:2] == (8, 8)
    fails(f"info {word(SCRIPTS + '.stl')}", 1, SCRIPTS, "No such file")


def test_a_path_may_be_longer_than_260_characters():
    """Unconfined, since Wine cannot tell the whole path of a file that deep."""
    deep = "/".join(["a-folder-with-a-long-name"] * 14)
    paint(f"{deep}/t.png", GREEN)
    model = textured(deep, "t.png") + " --confine /"
    quietly(f"render {model} {LOOK} -o {deep}/a.png --report {deep}/r.json")
    assert tuple(read_picture(f"{deep}/a.png")[2, 2, :3]) == GREEN
    assert json.loads(Path(deep, "r.json").read_text())["status"] == "ok"
    fails(f"render {model} -o {deep}/t.png", 2, "would overwrite the input")


def test_wildcards_are_expanded_and_a_list_may_have_any_script():
    Path("in").mkdir()
    for name in ("a", SCRIPTS):
        write_box(f"in/{name}.obj", BOX)
    quietly(f"render --each {word('in' + chr(92) + '*.obj')} --size 8x8 -o {word('out' + chr(92) + '{name}.png')}")
    assert {path.name for path in Path("out").iterdir()} == {"a.png", f"{SCRIPTS}.png"}
    write(f"{SCRIPTS}.txt", f'\ufeff"{on_drive(f"in/{SCRIPTS}.obj")}"\r\n')
    quietly(f"render --each --files-from {word(SCRIPTS + '.txt')} --size 8x8 -o listed/{{name}}.png")
    assert [path.name for path in Path("listed").iterdir()] == [f"{SCRIPTS}.png"]


def test_a_models_path_stays_below_the_outputs_folder(drive):
    (drive / "parts").mkdir()
    write_box(drive / "parts/a.obj", BOX)
    write_box("b.obj", BOX)
    models = map(word, ("Q:\\parts\\a.obj", f"..\\{Path.cwd().name}\\b.obj"))
    quietly(f"render --each {' '.join(models)} --size 8x8 -o {word('out' + chr(92) + '{path}.png')}")
    made = {path.as_posix() for path in Path("out").rglob("*.png")}
    assert made == {"out/Q/parts/a.obj.png", f"out/__/{Path.cwd().name}/b.obj.png"}


# ---- Confinement -----------------------------------------------------------------------------------------------------

ESCAPES = {
    "climbing": lambda: "..\\outside\\red.png",
    "turning back": lambda: "maps\\..\\..\\outside\\red.png",
    "drive's own folder": lambda: "Z:outside\\red.png",
    "a longer name": lambda: on_drive("models-2/red.png"),
} | {name: lambda name=name: SPELLINGS[name]("outside/red.png") for name in ("drive", "no drive", "extended")}


@pytest.mark.parametrize("escape", ESCAPES)
def test_a_texture_outside_the_models_folder_is_read_only_when_that_is_allowed(escape):
    for outside in ("outside", "models-2"):
        paint(f"{outside}/red.png", RED)
    Path("models/maps").mkdir(parents=True)
    model = textured("models", ESCAPES[escape]())
    color, warnings = color_and_warnings(model)
    assert color != RED
    assert "is outside the model's folder" in warnings
    fails(f"render {model} --confine models -o a.png", 1, "is outside models")
    assert color_and_warnings(model, "--confine /") == (RED, "")


def test_a_whole_path_that_leads_inside_is_read_in_any_case():
    paint("models/green.png", GREEN)
    paint("shared/blue.png", (0, 0, 255))
    assert color_and_warnings(textured("models", on_drive("models/green.png"))) == (GREEN, "")
    assert color_and_warnings(textured("models", "GREEN.PNG")) == (GREEN, "")
    model = textured("models", on_drive("shared/blue.png"))
    assert color_and_warnings(model, f"--confine {word(on_drive('.'))}") == ((0, 0, 255), "")


def test_a_drives_root_confines_as_any_folder_does(drive):
    paint(drive / "green.png", GREEN)
    paint("red.png", RED)
    textured(drive, "green.png")
    assert color_and_warnings("Q:\\m.obj") == (GREEN, "")
    textured(drive, on_drive("red.png"))
    assert "is outside the model's folder" in color_and_warnings("Q:\\m.obj")[1]
    assert color_and_warnings("Q:\\m.obj", "--confine /") == (RED, "")


def test_a_model_on_a_share_reads_its_own_files(hosts):
    paint(hosts / "server/share/green.png", GREEN)
    for name in ("green.png", "\\\\server\\share\\green.png"):
        textured(hosts / "server/share", name)
        assert color_and_warnings("\\\\server\\share\\m.obj") == (GREEN, "")


@pytest.mark.parametrize(
    "name", ["\\\\other\\share\\red.png", "//other/share/red.png", "\\\\?\\UNC\\other\\share\\red.png"]
)
def test_a_model_cannot_make_windows_call_on_another_machine(hosts, name, monkeypatch):
    """Which would be offered the user's credentials. Wine's trace has every path that the program asks about."""
    paint(hosts / "other/share/red.png", RED)
    model = textured("models", name)
    monkeypatch.setenv("WINEDEBUG", "-all,+file")
    assert "UNC\\\\other" in color_and_warnings(model, "--confine /")[1]
    color, trace = color_and_warnings(model)
    assert color != RED
    assert "UNC\\\\other" not in trace


@pytest.mark.parametrize("name", ["CON", "nul.png", "COM1", "\\\\.\\CON"])
def test_a_device_is_no_texture(name):
    assert "the texture" in color_and_warnings(textured("models", name))[1]


# ---- Outputs ---------------------------------------------------------------------------------------------------------


@pytest.mark.parametrize("other", ["A.NPY", ".\\a.npy", "a.npy.", "drive"])
def test_two_spellings_of_one_output_are_refused(other):
    write_box("box.obj", BOX)
    other = on_drive("a.npy") if other == "drive" else other
    fails(f"render box.obj --depth a.npy --ids {word(other)} --format npy", 2, "both write to")


def test_models_whose_names_differ_in_case_do_not_share_a_picture():
    for folder, name in (("one", "\u00c9t\u00e9"), ("two", "\u00e9T\u00c9")):
        Path(folder).mkdir()
        write_box(f"{folder}/{name}.obj", BOX)
    fails("render --each one/\u00c9t\u00e9.obj two/\u00e9T\u00c9.obj -o {name}.png", 2, "would both write to")


def test_an_input_is_not_overwritten_under_another_spelling():
    paint("models/green.png", GREEN)
    model = textured("models", "green.png")
    fails(f"render {model} -o {word(on_drive('MODELS/Green.PNG'))}", 2, "would overwrite the input")


def test_nul_takes_every_output():
    write_box("box.obj", BOX)
    before = files()
    quietly("render box.obj --size 8x8 --turntable 2 -o NUL --depth nul")
    assert files() == before


def test_bytes_pass_through_the_standard_streams_unchanged():
    corners = np.frombuffer(b"\r\n\x1a?" * 9, "<f4") * np.array([0, 0, 0, 1, 0, 0, 0, 1, 0], "<f4")
    stl = bytes(80) + (1).to_bytes(4, "little") + bytes(12) + corners.tobytes() + bytes(2)
    quietly(f"render {write('a.stl', stl)} -o a.png")
    assert quietly("render - -o -", input=stl) == Path("a.png").read_bytes()


def test_a_failure_leaves_every_earlier_output():
    write_box("box.obj", BOX)
    write("a.png", "earlier")
    fails(f"render box.obj -o a.png --depth {word('missing' + chr(92) + 'd.npy')}", 1, "cannot write")
    fails("render box.obj -o a.png --depth d<e.npy", 1, "cannot write")


def test_a_kill_leaves_the_earlier_file_and_nothing_else():
    write_box("box.obj", BOX)
    Path("out").mkdir()
    write("out/a.gif", "earlier")
    with subprocess.Popen(command("render box.obj --turntable 5000 -o out/a.gif")) as process:
        while len(list(Path("out").iterdir())) < 2:
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    deadline = time.monotonic() + 30  # Wine's server closes the handles a moment later
    while len(list(Path("out").iterdir())) > 1 and time.monotonic() < deadline:
        time.sleep(0.05)
    assert {path.name: path.read_text() for path in Path("out").iterdir()} == {"a.gif": "earlier"}


def test_a_library_in_the_current_folder_is_never_loaded():
    """With the program's own copy gone, the one beside the model is all that there is."""
    programs = Path(command("")[0]).parent
    Path("bin").mkdir()
    shutil.copy(programs / "frusta.exe", "bin")
    shutil.copy(programs / "libzip.dll", ".")
    shutil.make_archive("box", "zip", ".", write_box("box.obj", BOX))
    quietly("info box.zip")
    result = subprocess.run([WINE, "bin/frusta.exe", "info", "box.zip"], capture_output=True, check=False)
    assert result.returncode == 1
    assert b"libzip.dll is missing" in result.stderr


def test_a_converters_format_is_refused_by_name():
    fails(
        f"render {write('a.step', 'ISO-10303-21;' + chr(10) + 'HEADER;')} -o a.png",
        1,
        "does not read STEP on this system",
    )
