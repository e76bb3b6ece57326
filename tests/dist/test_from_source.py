"""pip, given the repository's URL. It builds what is committed."""

import shutil
import sys
from pathlib import Path

import bare
from comparing import check_same
from renders import RENDERS
from user import ROOT, run

# With $FRUSTA_BUILD, setup.py would take what is already built.
INSTALL = ["env", "-u", "FRUSTA_BUILD", sys.executable, "-m", "pip", "install", "--no-index", "--no-deps"]
INSTALL += ["--no-build-isolation", "--no-cache-dir", "--target=site", f"git+file://{ROOT}"]


def test_it_builds_the_package_and_the_command():
    run(*INSTALL)
    check_same(["site/bin/frusta"], RENDERS["read-zip-exr"])
    run(sys.executable, "-c", "import frusta", PYTHONPATH="site")


def refusal(*environment):
    result = bare.attempt("env", *environment, *INSTALL)
    assert result.returncode == 1
    assert "Building C object" not in result.stderr
    return result.stderr


def test_it_names_the_missing_libraries():
    Path("modules").mkdir()
    for name in ("libpng", "libdeflate", "zlib", "libjpeg", "stb"):
        shutil.copy(Path(run("pkg-config", "--variable=pcfiledir", name).strip(), f"{name}.pc"), "modules")
    assert "apt install libwebp-dev libjansson-dev\n" in refusal(f"PKG_CONFIG_LIBDIR={Path.cwd() / 'modules'}")


def test_it_names_the_missing_tools():
    Path("bin").mkdir()
    for name in ("env", "git", "pkg-config"):
        Path("bin", name).symlink_to(shutil.which(name))
    assert "apt install cmake build-essential\n" in refusal(f"PATH={Path.cwd() / 'bin'}", "CC=")
