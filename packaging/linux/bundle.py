"""Copies into a tree the libraries that its programs need, under names of Frusta's own, with their licences.

A process may hold other releases of the same libraries: Pillow's, or the zlib and Expat that Python itself links. New
file names keep the loader from taking one file for the other. New symbol names keep a call from one of ours from
landing in one of theirs, as it would whenever theirs is in the process's global scope.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from symbol_versions import rename_cxx_versions

PREFIX = "frusta_"  # Bundled.cmake has the code open libraries by the same one
LIBRARY_FOLDER = "lib/frusta"

# Every system has these, and manylinux lets a wheel rely on them.
SYSTEM_LIBRARY = re.compile(r"ld-linux|lib(c|m|dl|rt|pthread|gcc_s)\.so")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def binutil(name: str) -> str:
    return f"x86_64-conda-linux-gnu-{name}"


def elf_files(tree: Path) -> list[Path]:
    files = [path for path in tree.rglob("*") if path.is_file() and not path.is_symlink()]
    return [path for path in files if path.read_bytes().startswith(b"\x7fELF")]


def needed_by(file: Path) -> set[str]:
    """The libraries that it links or opens, other than the system's and Frusta's."""
    linked = output_of("patchelf", "--print-needed", file).split()
    opened = [name.decode() for name in re.findall(rf"{PREFIX}(lib[\w.]+\.so[.\d]*)\0".encode(), file.read_bytes())]
    return {name for name in linked + opened if not SYSTEM_LIBRARY.match(name) and not name.startswith("libfrusta")}


def find_libraries(files: Iterable[Path], environments: list[Path]) -> dict[str, Path]:
    """All that the files need, directly or not, by soname."""
    found: dict[str, Path] = {}
    waiting = list(files)
    while waiting:
        for name in needed_by(waiting.pop()) - found.keys():
            places = [path for environment in environments if (path := environment / "lib" / name).exists()]
            if not places:
                raise SystemExit(f"{name} is needed, and no package in packaging/linux/build has it")
            found[name] = places[0]
            waiting.append(places[0])
    return found


def symbols_of(file: Path, kind: str) -> set[str]:
    """Its dynamic symbols that are "defined", or "undefined". Those that only name a version are left out."""
    rows = [row.split() for row in output_of(binutil("nm"), "--dynamic", f"--{kind}-only", file).splitlines()]
    return {name.partition("@")[0] for *_, letter, name in rows if letter != "A"}


def rewrite(file: Path, library_folder: Path, names: set[str], symbols: set[str]) -> None:
    """Has a file refer to the bundled libraries and their symbols by the new names, and to no folder of the build."""
    rename_cxx_versions(file)
    linked = set(output_of("patchelf", "--print-needed", file).split())
    changes = [word for name in sorted(linked & names) for word in ("--replace-needed", name, PREFIX + name)]
    if file.parent == library_folder:
        changes += ["--set-soname", file.name]
    if changes:
        output_of("patchelf", *changes, file)

    own = symbols_of(file, "defined") | symbols_of(file, "undefined")
    if renamed := sorted(own & symbols):
        with tempfile.NamedTemporaryFile("w") as table:
            table.writelines(f"{symbol} {PREFIX}{symbol}\n" for symbol in renamed)
            table.flush()
            output_of("patchelf", "--rename-dynamic-symbols", table.name, file)

    kept = [path for path in output_of("patchelf", "--print-rpath", file).strip().split(":") if "$ORIGIN" in path]
    paths = [
        f"$ORIGIN/{os.path.relpath(library_folder, file.parent)}",
        *([] if file.parent == library_folder else kept),
    ]
    # DT_RPATH, which unlike DT_RUNPATH also serves the libraries that Frusta opens, and comes before LD_LIBRARY_PATH.
    output_of("patchelf", "--force-rpath", "--set-rpath", ":".join(paths), file)


def copy_licences(libraries: Iterable[Path], built_in: Iterable[str], environments: list[Path], folder: Path) -> None:
    """Those of the conda packages that hold the libraries, and of those named in `built_in`."""
    wanted_files, wanted_names = set(libraries), set(built_in)
    for environment in environments:
        for record in (environment / "conda-meta").glob("*.json"):
            package = json.loads(record.read_text(encoding="utf-8"))
            if package["name"] in wanted_names or wanted_files & {environment / file for file in package["files"]}:
                wanted_names.discard(package["name"])
                texts = [*Path(package["extracted_package_dir"], "info/licenses").rglob("*")]
                texts += [environment / file for file in package["files"] if file.startswith("share/licenses/")]
                if not texts:
                    raise SystemExit(f"{package['name']} has no licence in {package['extracted_package_dir']}")
                destination = folder / f"{package['name']}-{package['version']}"
                destination.mkdir(parents=True, exist_ok=True)
                (destination / "ORIGIN").write_text(f"conda-forge's {record.stem}, under {package['license']}\n")
                for text in filter(Path.is_file, texts):
                    shutil.copyfile(text, destination / text.name)
    if wanted_names:
        raise SystemExit(f"no package is called {', '.join(wanted_names)}")


def bundle(tree: Path, environments: list[Path], built_in: Iterable[str], licence_folder: Path) -> None:
    files = elf_files(tree)
    libraries = find_libraries(files, environments)
    copy_licences(libraries.values(), built_in, environments, licence_folder)
    output_of(binutil("strip"), "--strip-unneeded", *files)

    folder = tree / LIBRARY_FOLDER
    folder.mkdir(parents=True)
    copies = [Path(shutil.copy(path, folder / (PREFIX + name))) for name, path in libraries.items()]
    output_of(binutil("strip"), "--strip-unneeded", *copies)
    # The linker defines these in every file.
    symbols = set().union(*(symbols_of(copy, "defined") for copy in copies))
    symbols -= {"_init", "_fini", "_edata", "_end", "__bss_start"}
    for file in files + copies:
        rewrite(file, folder, set(libraries), symbols)
