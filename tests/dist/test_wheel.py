"""The wheel, installed by pip in roots that have none of the build's packages."""

import re
import sys
import zipfile
from pathlib import Path

import bare
import numpy as np
import pytest
from comparing import CONVERTED, check_same
from program import depth, picture
from renders import RENDERS
from user import run

INSTALL = ["-m", "pip", "install", "--quiet", "--no-index"]

# Pillow's codecs and Python's Expat are loaded first.
DRAW = """
import sys, numpy, PIL.Image, PIL.WebPImagePlugin, xml.parsers.expat, frusta
out = frusta.load(sys.argv[1]).render(frusta.Camera.auto(size=(64, 48)), ("color", "depth"))
numpy.savez("out.npz", color=out.color, depth=out.depth)
print(getattr(sys, "_is_gil_enabled", lambda: True)())
"""


@pytest.fixture(scope="module", params=bare.PYTHONS)
def python_name(request):
    return request.param


@pytest.fixture(scope="module")
def installed(root, home, wheel, python_name, tmp_path_factory):
    """What goes before a command, and the folder of a virtual environment's programs."""
    environment = bare.python(python_name)
    inside = bare.inside(root, home, environment, wheel)
    venv = tmp_path_factory.mktemp("venv") / "a [venv]"
    run(*inside, environment / "bin/python", "-m", "venv", "--system-site-packages", "--without-pip", venv)
    run(*inside, venv / "bin/python", *INSTALL, wheel)
    return inside, venv / "bin"


def check_python(command, name):
    """Returns whether Python had its GIL."""
    model = RENDERS[name]().split()[0]
    has_gil = run(*command, "-W", "error", "-c", DRAW, model) == "True\n"
    out = np.load("out.npz")
    assert np.array_equal(out["color"][..., :3], picture(f"{model} --size 64x48")[..., :3])
    assert np.array_equal(out["depth"], depth(f"{model} --size 64x48"))
    return has_gil


@pytest.mark.parametrize("name", ["read-tiff", "3mf", "draco"])
def test_python_draws_what_the_ordinary_program_does(installed, python_name, name):
    inside, programs = installed
    assert check_python([*inside, programs / "python"], name) == (python_name != "free-threaded")


def test_python_reads_openexr(installed):
    inside, programs = installed
    model = RENDERS["read-piz-exr"]().split()[0]
    code = f"import frusta; frusta.load('{model}').render(frusta.Camera.auto(size=(8, 8)), environment='sky')"
    run(*inside, programs / "python", "-c", code)


@pytest.mark.parametrize("name", ["read-zip-exr", "write-gif"])
def test_its_command_writes_what_the_ordinary_one_does(installed, name):
    inside, programs = installed
    check_same([*inside, programs / "frusta"], RENDERS[name])
    check_same([*inside, programs / "python", "-m", "frusta"], RENDERS[name])


def test_it_finds_the_converters_on_the_path(installed, unpack, archives):
    inside, programs = installed
    inside = [*inside, f"PATH={unpack(archives[1]) / 'bin'}"]
    check_same([*inside, programs / "frusta"], CONVERTED["step"])
    run(*inside, programs / "python", "-c", f"import frusta; frusta.load('{CONVERTED['fbx']().split()[0]}')")


@pytest.mark.parametrize("option", ["--user", "--target=there", "--prefix=there"])
def test_the_command_works_wherever_pip_puts_it_and_needs_no_python(root, home, wheel, tmp_path, option):
    environment = bare.python("newest")
    inside = [*bare.inside(root, home, environment, wheel), f"PYTHONUSERBASE={tmp_path / 'there'}"]
    run(*inside, environment / "bin/python", *INSTALL, "--no-deps", option, wheel)
    Path("link").symlink_to("there/bin/frusta")
    check_same([*bare.inside(root, home), "./link"], RENDERS["read-tiff"])

    Path("there/bin/frusta").rename("frusta")
    alone = bare.attempt("./frusta", "--version")
    assert alone.returncode == 1
    assert "python -m frusta" in alone.stderr


def test_no_symbol_is_taken_from_the_systems_codecs_though_they_are_loaded_first(wheel, tmp_path):
    run(sys.executable, *INSTALL, "--no-deps", "--target=site", wheel)
    names = "libz.so.1 libexpat.so.1 libjpeg.so.62 libdeflate.so.0 libwebp.so.7 libjansson.so.4 libstdc++.so.6"
    watched = ["env", f"LD_PRELOAD={names}", "LD_BIND_NOW=1", "LD_DEBUG=bindings", "LD_DEBUG_OUTPUT=bindings"]
    for name in ("3mf", "read-tiff"):
        check_python([*watched, f"PYTHONPATH={tmp_path / 'site'}", sys.executable], name)
    log = "".join(path.read_text() for path in Path().glob("bindings.*"))
    pairs = {(Path(a).name, Path(b).name) for a, b in re.findall(r"binding file (\S+) \[0\] to (\S+) ", log)}
    assert ("frusta_libtiff.so.6", "frusta_libz.so.1") in pairs
    givers = {giver for taker, giver in pairs if "frusta" in taker and "frusta" not in giver}
    assert not givers & set(names.split())


def test_it_has_the_licences(wheel):
    with zipfile.ZipFile(wheel) as members:
        licences = " ".join(name for name in members.namelist() if ".dist-info/licenses/" in name)
    for name in ("draco", "giflib", "libexpat", "libpng", "libstb", "libtiff", "libzip", "meshoptimizer", "openexr"):
        assert f"/bundled/{name}" in licences
