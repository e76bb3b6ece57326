"""Lists what Frusta promises: the contents of its public headers, its libraries' names and its program's flags."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pycparser import c_ast, c_generator, c_parser

# Each section, such as "frusta/base.h", has entries, such as "field fr_error.status", and each entry a description.
Listing = dict[str, dict[str, str]]

# The parser needs to know only that these name types.
STANDARD_TYPES = [
    "bool",
    "size_t",
    "ptrdiff_t",
    "uintptr_t",
    *(f"{u}int{n}_t" for u in ("", "u") for n in (8, 16, 32, 64)),
]
PRIVATE = re.compile(r"fr_detail|FR_DETAIL|FRUSTA_|FR_API$")
CHANGING_MACROS = {"FR_VERSION_STRING"}


def output_of(*command: str | Path, source: str | None = None) -> str:
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


def part_of(path: str) -> str:
    """The header that stands for a whole folder: frusta/math.h for .../frusta/math/ray.h."""
    return "frusta/" + path.rpartition("frusta/")[2].partition("/")[0].removesuffix(".h") + ".h"


def preprocess(include: Path, includes: str, scratch: Path) -> str:
    """The headers as a compiler with no extensions sees them, with their #defines kept and the system's left out."""
    for header in include.rglob("*.h"):
        for name in re.findall(r"#\s*include <(.+)>", header.read_text(encoding="utf-8")):
            (scratch / name).touch()
    plain = ["-undef", "-nostdinc", "-DFR_DETAIL_PLAIN_C"]
    return output_of("cc", "-E", "-dD", *plain, "-I", include, "-I", scratch, "-", source=includes)


def macros(preprocessed: str) -> Iterator[tuple[str, str, str]]:
    path = ""
    for line in preprocessed.splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            path = marker[1]
        elif (macro := re.match(r"#define (FR_\w+)(.*)", line)) and not PRIVATE.match(macro[1]):
            body = "varies" if macro[1] in CHANGING_MACROS else " ".join(macro[2].replace("##", " ## ").split())
            yield path, f"macro {macro[1]}", body


def spelled(node: Any) -> str:  # noqa: ANN401
    """A declaration as C has it, less `static`, `inline` and `typedef`."""
    text: str = c_generator.CGenerator().visit(c_ast.Typename(None, [], None, node.type))
    return text.strip()


def declared(node: Any) -> Iterator[tuple[str, str]]:  # noqa: ANN401
    """The entries of one declaration. An expression in braces stands for its value."""
    if isinstance(node, c_ast.FuncDef):
        if not PRIVATE.match(node.decl.name):
            yield f"inline {node.decl.name}", spelled(node.decl)
        return
    if isinstance(node, c_ast.Decl) and isinstance(node.type, c_ast.FuncDecl):
        # An exported fr_detail function counts, since inline functions put calls to it into users' programs.
        if "static" not in node.storage:
            yield f"function {node.name}", spelled(node)
        return
    if isinstance(node, c_ast.Decl) and "extern" in node.storage:
        yield f"constant {node.name}", spelled(node)
        return
    if not isinstance(node, c_ast.Typedef):
        raise ValueError(f"{node.coord}: only typedefs, functions and extern constants can be recorded")
    name, inner = node.name, node.type.type
    if PRIVATE.match(name):
        return
    if isinstance(inner, c_ast.Struct) and inner.decls:
        yield f"struct {name}", f"{{sizeof({name})}} bytes, aligned to {{_Alignof({name})}}"
        for field in inner.decls:
            place = f"at {{offsetof({name}, {field.name})}}, {{sizeof((({name} *)0)->{field.name})}} bytes"
            yield f"field {name}.{field.name}", f"{place}, {spelled(field)}"
    elif isinstance(inner, c_ast.Enum) and inner.values:
        yield f"enum {name}", f"{{sizeof({name})}} bytes"
        for value in inner.values.enumerators:
            yield f"value {value.name}", f"{{{value.name}}}, of {name}"
    else:
        yield f"type {name}", spelled(node)


def evaluate(expressions: list[str], include: Path, includes: str, scratch: Path) -> dict[str, str]:
    source = f"""{includes}
        #include <stddef.h>
        #include <stdio.h>
        static const long long values[] = {{{", ".join(expressions)}}};
        int main(void) {{
            for (size_t i = 0; i < {len(expressions)}; i++) printf("%lld\\n", values[i]);
        }}
    """
    # Optimized, or the headers' unused functions would need the library.
    output_of("cc", "-x", "c", "-O1", "-I", include, "-o", scratch / "measure", "-", source=source)
    return dict(zip(expressions, output_of(scratch / "measure").split(), strict=True))


def list_headers(include: Path) -> Listing:
    names = sorted(path.relative_to(include).as_posix() for path in include.rglob("*.h"))
    names = [name for name in names if not Path(name).name.startswith("detail")]
    includes = "".join(f'#include "{name}"\n' for name in names)
    with tempfile.TemporaryDirectory() as folder:
        preprocessed = preprocess(include, includes, Path(folder))
        prelude = "".join(f"typedef int {name};\n" for name in STANDARD_TYPES)
        code = re.sub(r"^#(define|undef) .*", "", preprocessed, flags=re.MULTILINE)
        nodes = c_parser.CParser().parse(prelude + code).ext[len(STANDARD_TYPES) :]
        declarations = [(node.coord.file, *entry) for node in nodes for entry in declared(node)]
        braces = re.compile(r"\{(.*?)\}")
        expressions = [expression for _, _, text in declarations for expression in braces.findall(text)]
        values = evaluate(expressions, include, includes, Path(folder))

    entries = [(name, f"header {name}", "") for name in names]
    entries += macros(preprocessed)
    entries += [(path, key, braces.sub(lambda match: values[match[1]], text)) for path, key, text in declarations]
    listing: Listing = {}
    for path, key, text in entries:
        listing.setdefault(part_of(path), {})[key] = text
    return listing


def list_libraries(build: Path) -> Listing:
    entries = {}
    for name in ("libfrusta", "libfrusta-io"):
        dynamic = output_of("readelf", "--dynamic", "--version-info", build / f"{name}.so")
        entries[f"soname {name}"] = re.findall(r"soname: \[(.*)\]", dynamic)[0]
        for version in re.findall(r"Cnt: \d+ +Name: (FRUSTA_[\d.]+)", dynamic):
            entries[f"version {version} of {name}"] = ""
    return {"libraries": entries}


def list_program(build: Path) -> Listing:
    """From the table that packaging/usage.awk makes."""
    listing: Listing = {}
    for line in (build / "packaging/usage.tsv").read_text(encoding="utf-8").splitlines():
        kind, command, *fields = line.split("\t")
        entries = listing.setdefault(f"frusta {command}", {f"command {command}": ""})
        if kind == "flag":
            name, letter, value, *_, words = fields
            entries[f"flag --{name}"] = "takes a value" if value else "a switch"
            if letter:
                entries[f"flag -{letter}"] = f"--{name}"
            entries |= {f"word --{name} {word}": "" for word in words.split()}
    return listing
