"""What `make dist-windows` wrote, used as docs/install.md says. `make test-windows` runs this file by name.

Here $FRUSTA_BUILD is the build for Linux, to compare with.
"""

import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from program import quietly, read_picture
from renders import RENDERS, made_by_both, under_sky
from shapes import BOX, write, write_box
from wine import ROOT, WINE, on_drive, run_in_wine

DIST = ROOT / "build/dist"
WINDOWS_BUILD = ROOT / "build/windows"
VERSION = quietly("--version").split()[1].decode()
SHIPPED = {
    "bzip2",
    "draco",
    "expat",
    "giflib",
    "imath",
    "jansson",
    "libdeflate",
    "libjpeg-turbo",
    "libpng1.6",
    "libsdl2",
}
SHIPPED |= {"libstb", "libwebp", "libzip", "meshoptimizer", "mingw-w64-common", "openexr", "tiff", "utf8proc", "zlib"}


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive") / "Program Files \u6a21\u578b"
    shutil.unpack_archive(DIST / f"frusta-{VERSION}-windows-x86_64.zip", folder)
    return folder / f"frusta-{VERSION}-windows-x86_64"


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """conda-forge's Python for Windows, with the wheel installed by its own pip. Wine 8 cannot load NumPy 2."""
    home = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "frusta/windows/python")
    packages = ["--platform", "win-64", "python=3.10", "numpy=1.23", "pip"]
    subprocess.run([ROOT / "scripts/conda-env", home, *packages], check=True)
    if (home / "lib").exists():  # where micromamba put pip, and which Wine would take for Lib
        (home / "lib").rename(home / "noarch")
    site = tmp_path_factory.mktemp("site")
    paths = ";".join(map(on_drive, (site, home / "noarch/python3.10/site-packages")))
    environment = {"WINEPATH": on_drive(home / "Library/bin"), "PYTHONPATH": paths, "PYTHONUTF8": "1"}

    def run(*arguments):
        return run_in_wine(home / "python.exe", *arguments, **environment)

    wheel = DIST / f"frusta-{VERSION}-py3-none-win_amd64.whl"
    run("-m", "pip", "install", "--no-index", "--no-deps", "--target", on_drive(site), on_drive(wheel))
    return run, site


@pytest.mark.parametrize("name", RENDERS)
def test_every_file_has_the_bytes_that_linux_gives(unpacked, name):
    linux, windows = made_by_both([WINE, str(unpacked / "bin/frusta.exe")], RENDERS[name])
    assert linux == windows


def test_nothing_needs_a_dll_that_windows_lacks(unpacked):
    own = {path.name.lower() for path in (unpacked / "bin").iterdir()}
    system = {"advapi32", "gdi32", "imm32", "kernel32", "msvcrt", "ole32", "oleaut32", "setupapi", "shell32", "user32"}
    system |= {"version", "winmm"}
    headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", *(unpacked / "bin").iterdir()], text=True)
    needed = {line.split()[-1].lower() for line in headers.splitlines() if "DLL Name:" in line}
    assert "kernel32.dll" in needed
    assert needed <= own | {f"{name}.dll" for name in system}


def test_no_text_names_the_machine_that_built_it(unpacked):
    for path in (*unpacked.rglob("*.cmake"), *unpacked.rglob("*.pc")):
        assert str(Path.home()) not in path.read_text()
        assert str(ROOT) not in path.read_text()


def test_both_carry_the_licences(unpacked):
    assert {path.name for path in (unpacked / "share/doc/frusta/licences").iterdir()} >= SHIPPED
    with zipfile.ZipFile(DIST / f"frusta-{VERSION}-py3-none-win_amd64.whl") as wheel:
        assert set(wheel.namelist()) >= {f"frusta/licences/{name}" for name in SHIPPED}


def assert_draws_as_the_program(unpacked, program):
    write_box("box.obj", BOX)
    run_in_wine(program, "box.obj", "a.png", WINEPATH=on_drive(unpacked / "bin"))
    assert np.array_equal(read_picture("a.png"), read_picture(quietly("render box.obj -o -")))


def test_mingw_links_the_dlls_through_cmake(unpacked):
    write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.21)\nproject(User C)\nfind_package(Frusta REQUIRED COMPONENTS io)\n"
        f"add_executable(user {ROOT}/examples/render_model.c)\ntarget_link_libraries(user Frusta::io)\n",
    )
    flags = ["-DCMAKE_SYSTEM_NAME=Windows", "-DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix"]
    subprocess.run(["cmake", "-B", "built", *flags, f"-DCMAKE_PREFIX_PATH={unpacked}"], check=True)
    subprocess.run(["cmake", "--build", "built"], check=True)
    assert_draws_as_the_program(unpacked, "built/user.exe")


def test_clangs_msvc_mode_links_the_import_libraries(unpacked):
    """There is no Windows SDK here, so MinGW's headers stand in for Microsoft's, as in tests/headers."""
    headers = ["-isystem", WINDOWS_BUILD / "tests/headers/msvc", "-isystem", "/usr/x86_64-w64-mingw32/include"]
    msvc = ["clang", "--target=x86_64-pc-windows-msvc", "-O2", "-fno-stack-protector", "-mno-stack-arg-probe"]
    subprocess.run(
        [*msvc, f"-I{unpacked}/include", *headers, "-c", Path(__file__).with_name("msvc_user.c")], check=True
    )
    libraries = [unpacked / "lib/frusta.lib", unpacked / "lib/frusta-io.lib"]
    libraries += [f"/usr/x86_64-w64-mingw32/lib/lib{name}.a" for name in ("kernel32", "msvcrt", "mingwex", "mingw32")]
    flags = ["/nodefaultlib", "/entry:start", "/subsystem:console", "/alternatename:_fltused=start", "/out:user.exe"]
    subprocess.run(["lld-link", *flags, "msvc_user.o", *libraries], check=True)
    assert_draws_as_the_program(unpacked, "user.exe")


def test_the_wheel_draws_what_linux_does(python):
    run, site = python
    model = under_sky("piz").split()[0]
    shutil.make_archive("\u6a21\u578b", "zip", ".")
    script = (
        "import frusta, numpy\n"
        "scene = frusta.load('\u6a21\u578b.zip')\n"
        "camera = frusta.Camera.look_at((0, 1, 3), (0, 0, 0), size=(64, 48))\n"
        "out = scene.render(camera, environment='sky', outputs=('color', 'depth'))\n"
        "numpy.savez('out', color=out.color, depth=out.depth)\n"
    )
    run(write("draw.py", script))
    quietly(f"render {model} --size 64x48 --eye 0,1,3 --target 0,0,0 --environment sky -o a.png --depth d.npy")
    assert np.array_equal(np.load("out.npz")["color"], read_picture("a.png"))
    assert np.array_equal(np.load("out.npz")["depth"], np.load("d.npy"))
    assert run("-m", "frusta", "--version") == f"frusta {VERSION}\n"
    assert (site / "bin/frusta.exe").is_file()
