import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts/check_layers.py"

LAWFUL_TREE = {
    "include/frusta/base.h": "#include <math.h>",
    "include/frusta/math.h": '#include "frusta/base.h"',
    "include/frusta/render.h": '#include "frusta/math.h"',
    "src/base/memory.h": '#include "frusta/base.h"',
    "src/base/os/linux/files.h": "#include <unistd.h>",
    "src/cli/os/linux.c": '#include <sys/stat.h>\n#include "base/os/linux/files.h"',
    "src/raster/draw.h": '#include "base/memory.h"',
    "src/scene/scene.h": '#include "frusta/math.h"',
    "src/cpu/shade.h": '#include "raster/draw.h"',
    "src/io/model/obj.c": '#include "scene/scene.h"',
    "src/cli/flags.h": "",
    "src/cli/main.c": '#include "flags.h"\n#include "frusta/render.h"',
    "src/viewer/window.h": '#include "cli/flags.h"',
    "examples/first.c": "#include <frusta/render.h>",
}


def check(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"// A first line.\n{text}\n")
    return subprocess.run([sys.executable, SCRIPT, root], capture_output=True, text=True, check=False)


def test_a_lawful_tree_passes(tmp_path):
    result = check(tmp_path, LAWFUL_TREE)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("file", "header", "reason"),
    [
        ("src/base/new.c", '"raster/draw.h"', "raster does not come before base"),
        ("src/base/new.c", '"../raster/draw.h"', "raster does not come before base"),
        ("src/base/new.c", "<frusta/math.h>", "math does not come before base"),
        ("src/render/new.c", '"cli/flags.h"', "cli does not come before render"),
        ("include/frusta/scene.h", '"frusta/render.h"', "render does not come before scene"),
        ("include/frusta/scene.h", '"base/memory.h"', "a public header includes public headers alone"),
        ("src/io/model/new.c", '"raster/draw.h"', "io never sees raster"),
        ("src/io/new.c", '"frusta/render.h"', "io never sees render"),
        ("src/vulkan/new.c", '"cpu/shade.h"', "vulkan never sees cpu or raster"),
        ("src/cli/new.c", '"base/memory.h"', "cli uses public headers alone"),
        ("src/cli/new.c", '"viewer/window.h"', "cli uses public headers alone"),
        ("src/viewer/new.c", '"base/memory.h"', "viewer uses public headers alone"),
        ("examples/new.c", '"../src/cli/flags.h"', "examples uses public headers alone"),
    ],
)
def test_a_forbidden_include_is_named(tmp_path, file, header, reason):
    result = check(tmp_path, LAWFUL_TREE | {file: f"#  include {header}"})
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert line.startswith(f"{file}:2: ")
    assert line.endswith(reason)


@pytest.mark.parametrize(
    ("file", "header"),
    [
        ("src/io/new.c", "<unistd.h>"),
        ("src/io/os.c", '"fcntl.h"'),
        ("src/base/os.h", "<pthread.h>"),
        ("src/viewer/new.c", "<sys/stat.h>"),
        ("include/frusta/scene.h", "<time.h>"),
    ],
)
def test_the_operating_system_stays_in_its_files(tmp_path, file, header):
    result = check(tmp_path, LAWFUL_TREE | {file: f"#include {header}"})
    assert result.returncode == 1
    assert result.stderr.startswith(f"{file}:2: includes {header[1:-1]}, but system calls belong in src/base/os/")


def test_a_hidden_layer_is_found_through_another_header(tmp_path):
    result = check(tmp_path, LAWFUL_TREE | {"src/scene/scene.h": '#include "raster/draw.h"'})
    assert result.returncode == 1
    assert result.stderr == "src/io/model/obj.c:2: includes src/scene/scene.h, but io never sees raster\n"


def test_a_new_folder_needs_a_place_among_the_layers(tmp_path):
    result = check(tmp_path, LAWFUL_TREE | {"src/misc/new.c": ""})
    assert (result.returncode, result.stderr) == (1, "src/misc/new.c: misc is not a layer\n")


def test_a_source_and_its_header_count_as_one_in_a_circle(tmp_path):
    chain = {
        "src/io/a.c": '#include "io/a.h"\n#include "io/b.h"',
        "src/io/a.h": "",
        "src/io/b.h": '#include "io/c.h"',
        "src/io/c.h": "",
    }
    assert check(tmp_path, LAWFUL_TREE | chain).returncode == 0
    result = check(tmp_path, {"src/io/c.cpp": '#include "a.h"'})
    assert (result.returncode, result.stderr) == (
        1,
        "an include circle: src/io/a -> src/io/b -> src/io/c -> src/io/a\n",
    )
