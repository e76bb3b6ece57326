"""check_names.py COMPILER: no name in the public headers is one that the Windows headers define as a macro.

Compiling does not show every such clash: a parameter named `near` just vanishes, and a field that a macro renames has
another name in a file that includes the headers in the other order.
"""

import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parents[1] / "include"


def macros_of(compiler, source):
    """The names that `source` defines. One that takes arguments ends with its parenthesis."""
    command = [compiler, "-E", "-dM", f"-I{HERE}", "-x", "c", "-"]
    text = subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout
    return set(re.findall(r"^#define (\w+\(?)", text, re.MULTILINE))


def main(compiler):
    headers = {path: re.sub(r"//.*", "", path.read_text()) for path in sorted(INCLUDE.rglob("*.h"))}
    c_library = "\n".join(re.findall(r"#include <.*>", "".join(headers.values())))
    macros = macros_of(compiler, '#include "windows_headers.h"') - macros_of(compiler, c_library)
    assert {"near", "min("} <= macros
    clashes = []
    for path, code in headers.items():
        names = set(re.findall(r"\w+", code)) | {f"{name}(" for name in re.findall(r"(\w+)\s*\(", code)}
        clashes += [f"{path}: {name} is a macro on Windows" for name in sorted(names & macros)]
    return "\n".join(clashes) or 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
