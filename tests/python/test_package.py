"""The wheel, and the package's copy of the C headers."""

import ctypes
import importlib.metadata
import re
import subprocess
import sys
from pathlib import Path

from solids import ROOT

import frusta
from frusta import _abi

HEADERS = "".join(path.read_text() for path in (ROOT / "include").rglob("*.h"))
DECLARATIONS = re.sub(r"//.*", "", HEADERS)
STRUCTS = {name: kind for name, kind in vars(_abi).items() if name.startswith("fr_") and hasattr(kind, "_fields_")}


def test_the_wheel_holds_the_library_and_needs_only_numpy():
    wheel = importlib.metadata.distribution("frusta")
    assert [re.match(r"\w+", requirement)[0] for requirement in wheel.requires] == ["numpy"]
    assert {"frusta/libfrusta.so", "frusta/py.typed"} <= set(map(str, wheel.files))
    assert "Tag: py3-none-linux_" in wheel.read_text("WHEEL")
    assert f'FR_VERSION_STRING "{wheel.version}"' in HEADERS
    assert wheel.version == frusta.__version__


def test_the_wheel_has_the_command():
    for command in ([Path(frusta.__file__).parents[1] / "bin/frusta"], [sys.executable, "-m", "frusta"]):
        assert subprocess.check_output([*command, "--version"], text=True) == f"frusta {frusta.__version__}\n"


def test_the_manual_has_every_public_name():
    manual = (ROOT / "docs/python.md").read_text()
    owners = [getattr(frusta, name) for name in frusta.__all__]
    members = [name for owner in owners for name in vars(owner) if not name.startswith("_")]
    assert [name for name in frusta.__all__ + members if not re.search(rf"[`.]{name}\b", manual)] == []


def same_kind(expression, kind):
    """A C condition that the expression has the size of a ctypes type, and is as much a float or a pointer."""
    code = getattr(kind, "_type_", None)
    sample = {"f": "0.0", "d": "0.0", "P": "(void *)0", "z": "(void *)0", "O": "(void *)0"}.get(code, "0")
    sample = "(void *)0" if issubclass(kind, ctypes._Pointer | ctypes._CFuncPtr) else sample
    sized = f"sizeof({expression}) == {ctypes.sizeof(kind)}"
    if issubclass(kind, ctypes.Structure | ctypes.Array):
        return sized
    return f"{sized} && __builtin_classify_type(1 ? {expression} : {expression}) == __builtin_classify_type({sample})"


def conditions():
    for name, kind in STRUCTS.items():
        yield f"sizeof({name}) == {ctypes.sizeof(kind)}"
        for field, field_kind in kind._fields_:
            yield f"offsetof({name}, {field}) == {getattr(kind, field).offset}"
            yield same_kind(f"(({name} *)0)->{field}", field_kind)
    for name, value in vars(_abi).items():
        if name.startswith("FR_"):
            yield f"{name} == {value}"
    for prefix, words in _abi.WORDS.items():
        for word, value in words.items():
            yield f"{prefix}{word.upper()} == {value}"
    for name, kinds in _abi.FUNCTIONS.items():
        result, parameters = re.search(rf"FR_API ([\w ]+?[ *]){name}\(([^)]*)\)", DECLARATIONS).groups()
        types = [result, *(re.sub(r"\w+$", "", parameter) for parameter in parameters.split(","))]
        for c_type, kind in zip(types, kinds, strict=True):
            yield same_kind(f"*({c_type}*)0", kind) if kind else f"__builtin_types_compatible_p({c_type}, void)"


def test_structs_constants_and_functions_are_those_of_the_headers():
    lines = [f'#include "{path}"' for path in sorted((ROOT / "include/frusta").glob("*.h"))]
    lines += [f'_Static_assert({condition}, "");' for condition in conditions()]
    assert len(lines) > 400
    Path("mirror.c").write_text("\n".join(lines) + "\n")
    command = ["cc", "-fsyntax-only", "-I", ROOT / "include", "mirror.c"]
    compiler = subprocess.run(command, capture_output=True, text=True, check=False)
    assert compiler.returncode == 0, compiler.stderr
