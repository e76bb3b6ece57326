"""Has CMake build the C library and the program for the wheel. pyproject.toml describes the package.

$FRUSTA_BUILD names a build folder that is already configured, whose objects are then reused. If that is a cross build,
name its platform: `setup.py bdist_wheel --plat-name win_amd64`.
"""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.install_scripts import install_scripts

try:
    from setuptools.command.bdist_wheel import bdist_wheel
except ImportError:  # before setuptools 70.1
    from wheel.bdist_wheel import bdist_wheel


def require_tools() -> None:
    """python/CMakeLists.txt goes on to check for the libraries."""
    compiler = shlex.split(os.environ.get("CC") or "cc")[0]
    packages = {"cmake": "cmake", compiler: "build-essential", "pkg-config": "pkg-config"}
    if missing := [package for program, package in packages.items() if not shutil.which(program)]:
        raise SystemExit(f"frusta: tools are missing. On Debian or Ubuntu: apt install {' '.join(missing)}")


def cmake(*arguments: str | Path) -> None:
    if subprocess.run(["cmake", *arguments], check=False).returncode:
        raise SystemExit("frusta: CMake failed, as it says above. docs/install.md lists what the build needs")


class NativeDistribution(Distribution):  # type: ignore[misc]
    """Has the two commands below run, though setuptools is given no file for either."""

    def has_ext_modules(self) -> bool:
        return True

    def has_scripts(self) -> bool:
        return True


class BuildWithCMake(build_ext):  # type: ignore[misc]
    def cmake_folder(self) -> str:
        return os.environ.get("FRUSTA_BUILD") or str(self.build_temp)

    def run(self) -> None:
        build = self.cmake_folder()
        if not os.environ.get("FRUSTA_BUILD"):
            require_tools()
            flags = shlex.split(os.environ.get("CMAKE_ARGS", ""))
            cmake("-S", ".", "-B", build, "-DFRUSTA_BUILD_TESTS=OFF", "-DFRUSTA_REQUIRE_PYTHON=ON", *flags)
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(cores or 1)
        cmake("--build", build, "--target", "frusta-python-package", "--parallel", jobs)
        package = Path("python" if self.inplace else self.build_lib, "frusta").resolve()
        cmake("--install", build, "--component", "python", "--prefix", package)


class InstallLauncher(install_scripts):  # type: ignore[misc]
    def run(self) -> None:
        self.outfiles: list[str] = []
        build = self.get_finalized_command("build_ext")
        if not build.inplace:  # which the launcher could not find
            folder = Path(self.install_dir).resolve()
            cmake("--install", build.cmake_folder(), "--component", "python-launcher", "--prefix", folder)


class WheelForAnyPython(bdist_wheel):  # type: ignore[misc]
    def get_tag(self) -> tuple[str, str, str]:
        # ctypes loads the library, so no Python's ABI is involved. Free-threaded Python would refuse abi3.
        return "py3", "none", self.plat_name.replace("-", "_").replace(".", "_")

    def run(self) -> None:
        if not self.plat_name.startswith(("linux", "manylinux")):  # where there is no launcher
            self.distribution.entry_points = {"console_scripts": ["frusta = frusta.__main__:main"]}
        super().run()


setup(
    distclass=NativeDistribution,
    scripts=[],
    cmdclass={"build_ext": BuildWithCMake, "install_scripts": InstallLauncher, "bdist_wheel": WheelForAnyPython},
)
