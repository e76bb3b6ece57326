"""Runs clang-tidy on every C and C++ source, once: tidy.py BUILD [FILE...]

A kernel source is compiled for each instruction set, and only the SIMD wrappers differ between those builds. So a
kernel is checked for one of them, and the wrappers for all.
"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
SIMD_WRAPPERS = ROOT / "src/base/simd.h"
GCC_ONLY = ("-fno-tree-", "-mmove-max", "-mstore-max", "--param")

# A build for Linux does not compile these, so they are parsed with MinGW's headers.
WINDOWS_ONLY = ["windows/*.c", "*windows.c", "tests/conformance/drivers/direct3d*.c"]
WINDOWS_ONLY += ["tests/conformance/drivers/wine.c", "tests/conformance/example_test.c"]
WINDOWS_FLAGS = ["--target=x86_64-w64-mingw32", "-std=c11", "-D_GNU_SOURCE", "-isystem", "/usr/share/mingw-w64/include"]
WINDOWS_FLAGS += [
    "-idirafter",
    "/usr/include",
    *(f"-I{ROOT / name}" for name in ("include", "src", "tests", "examples")),
]


class Compilation(NamedTuple):
    source: Path
    flags: tuple[str, ...]


def read_compilations(build: Path) -> list[Compilation]:
    compilations = []
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        words = shlex.split(entry["command"])
        flags = tuple(word for word in words[1 : words.index("-o")] if not word.startswith(GCC_ONLY))
        compilations.append(Compilation(Path(entry["file"]).resolve(), flags))
    # A generated source is listed before it is built.
    return [compilation for compilation in compilations if compilation.source.exists()]


def windows_compilations(build: Path) -> list[Compilation]:
    flags = (*WINDOWS_FLAGS, f"-I{build / 'tests/headers'}")
    folders = (ROOT / "src", ROOT / "tests")
    sources = {source for folder in folders for source in folder.rglob("*.c") if any(map(source.match, WINDOWS_ONLY))}
    return [Compilation(source, flags) for source in sorted(sources)]


def worth_checking(compilations: list[Compilation]) -> list[Compilation]:
    # The first build of a kernel is the portable one, which is the quickest to parse.
    first = {compilation.source: compilation for compilation in reversed(compilations)}
    kernel_flags = {flags for _, flags in compilations if any(flag.startswith("-DFR_BUILD_") for flag in flags)}
    wrappers = [Compilation(SIMD_WRAPPERS, (*flags, "-xc", "-Wno-unused-function")) for flags in sorted(kernel_flags)]
    # The longest first, so that the last to finish is a short one.
    return sorted([*first.values(), *wrappers], key=lambda compilation: -compilation.source.stat().st_size)


def findings(compilation: Compilation) -> str:
    command = ["clang-tidy", "--quiet", str(compilation.source), "--", *compilation.flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    return (
        (result.stdout or result.stderr or f"clang-tidy failed on {compilation.source}\n") if result.returncode else ""
    )


def main(build: str, *files: str) -> bool:
    sources = {Path(file).resolve() for file in files}
    sources = sources or {
        SIMD_WRAPPERS,
        *(c for name in ("src", "tests", "examples") for c in (ROOT / name).rglob("*.c")),
        *(cpp for name in ("src", "tests") for cpp in (ROOT / name).rglob("*.cpp")),
    }
    known = read_compilations(Path(build)) + windows_compilations(Path(build))
    compilations = [each for each in worth_checking(known) if each.source in sources]

    unchecked = sources - {compilation.source for compilation in compilations}
    for source in sorted(unchecked):
        print(f"{source}: cannot be checked, because {build} does not compile it")
    clean = not unchecked
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for report in filter(None, pool.map(findings, compilations)):
            print(report, end="", flush=True)
            clean = False
    return clean


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
