"""Checks that layers include only what docs/architecture.md allows, and never in a circle: check_layers.py ROOT"""

import re
import sys
from collections.abc import Iterator
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# A layer is src/NAME with include/frusta/NAME.h and include/frusta/NAME/. It may include those before it...
LAYERS = ["base", "math", "batch", "raster", "scene", "frame", "shading", "cpu", "vulkan", "render", "explain", "io"]
# ...but for these, which it may not reach through another header either.
HIDDEN_FROM = {
    "shading": {"raster"},
    "vulkan": {"raster", "cpu"},
    "io": {"raster", "frame", "shading", "cpu", "vulkan", "render", "explain"},
}
# These include their own headers and the public ones.
PROGRAMS = ["cli", "viewer", "converters", "examples", "web"]
# ...and the viewer those of the program whose flags it shares, and the page those of the example that it draws.
BORROWS_FROM = {"viewer": "cli", "web": "examples"}
# In these, files may include each other in a circle.
CIRCULAR = ["base", "raster"]
# These alone call the operating system, so that a port rewrites nothing else.
SYSTEM_SOURCES = ["src/base/os/", "src/cli/os/", "src/converters/host.c"]
# POSIX's headers, those of ISO C through which it offers clocks, locales and signals, and particular systems' own.
SYSTEM_HEADER = re.compile(
    r"(arpa|asm|linux|mach|net|netinet|sys)/.*|(aio|dirent|dlfcn|fcntl|fnmatch|ftw|glob|grp|langinfo|locale|malloc"
    r"|mqueue|netdb|poll|pthread|pwd|sched|semaphore|signal|spawn|syslog|termios|threads|time|unistd|utime|windows)\.h"
)

INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)')


def is_public(file: Path) -> bool:
    return file.parts[0] == "include"


def is_system_source(file: Path) -> bool:
    return file.as_posix().startswith(tuple(SYSTEM_SOURCES))


def layer_of(file: Path) -> str:
    if is_public(file):
        return Path(file.parts[2]).stem
    return file.parts[1] if file.parts[0] == "src" else file.parts[0]


@cache
def includes(root: Path, file: Path) -> list[tuple[int, Path]]:
    """The line and the file of each #include that finds one of the project's files, as a compiler would."""
    found = []
    for number, line in enumerate((root / file).read_text(encoding="utf-8").splitlines(), 1):
        if match := INCLUDE.match(line):
            folders = [file.parent] * (match[1] == '"') + [Path("include"), Path("src")]
            candidates = [(root / folder / match[2]).resolve() for folder in folders]
            ours = [path.relative_to(root) for path in candidates if path.is_file() and path.is_relative_to(root)]
            found += [(number, header) for header in ours[:1]]
    return found


def layers_reached(root: Path, header: Path) -> set[str]:
    reached, pending = {header}, [header]
    while pending:
        news = {included for _, included in includes(root, pending.pop())} - reached
        reached |= news
        pending += news
    return {layer_of(file) for file in reached}


def objection(root: Path, file: Path, header: Path) -> str | None:
    """Why `file` may not include `header`."""
    layer, other = layer_of(file), layer_of(header)
    if is_public(file) and not is_public(header):
        return "a public header includes public headers alone"
    if layer in PROGRAMS:
        own = other in (layer, BORROWS_FROM.get(layer)) or (is_system_source(file) and is_system_source(header))
        return None if own or is_public(header) else f"{layer} uses public headers alone"
    if other not in LAYERS[: LAYERS.index(layer) + 1]:
        return f"{other} does not come before {layer}"
    if hidden := HIDDEN_FROM.get(layer, set()) & layers_reached(root, header):
        return f"{layer} never sees {' or '.join(sorted(hidden))}"
    return None


def system_includes(root: Path, file: Path) -> Iterator[tuple[int, str]]:
    ours = {number for number, _ in includes(root, file)}
    for number, line in enumerate((root / file).read_text(encoding="utf-8").splitlines(), 1):
        if number not in ours and (match := INCLUDE.match(line)) and SYSTEM_HEADER.fullmatch(match[2]):
            yield number, match[2]


def circles(root: Path) -> Iterator[str]:
    """Among the modules of src. A module is a source with its header: x.c, or x.cpp, and x.h."""
    needs: dict[Path, set[Path]] = {}
    for path in sorted(path for path in (root / "src").rglob("*") if path.suffix in (".c", ".cpp", ".h")):
        file = path.relative_to(root)
        if layer_of(file) in CIRCULAR:
            continue
        module = file.with_suffix("")
        needs.setdefault(module, set()).update(
            {header.with_suffix("") for _, header in includes(root, file)} - {module}
        )
    while True:
        try:
            TopologicalSorter({module: sorted(needed) for module, needed in needs.items()}).prepare()
        except CycleError as error:
            circle = error.args[1][::-1]
            yield "an include circle: " + " -> ".join(map(str, circle))
            needs[circle[0]].remove(circle[1])
        else:
            return


def violations(root: Path) -> Iterator[str]:
    folders = ("include", "src", "examples", "web/module")
    for path in sorted(path for folder in folders for path in (root / folder).rglob("*.[ch]")):
        file = path.relative_to(root)
        if layer_of(file) not in LAYERS + PROGRAMS:
            yield f"{file}: {layer_of(file)} is not a layer"
            continue
        for line, header in includes(root, file):
            if reason := objection(root, file, header):
                yield f"{file}:{line}: includes {header}, but {reason}"
        if not is_system_source(file) and layer_of(file) != "examples":
            for line, name in system_includes(root, file):
                yield f"{file}:{line}: includes {name}, but system calls belong in {' or '.join(SYSTEM_SOURCES)}"
    yield from circles(root)


if __name__ == "__main__":
    sys.exit("\n".join(violations(Path(sys.argv[1]).resolve())) or None)
