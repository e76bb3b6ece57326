"""Bare roots of Debian and Pythons to put in them, which are fetched once and kept under ~/.cache."""

import os
import shutil
import subprocess
from pathlib import Path

from user import ROOT, run

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
SUITES = {"debian-11": "bullseye", "debian-13": "trixie"}
PYTHONS = {
    "oldest": ["python=3.10.0", "numpy=1.21"],
    "newest": ["python-gil", "numpy"],
    "free-threaded": ["python-freethreading", "numpy"],
}


def debian(name):
    root = CACHE / f"frusta-{name}"
    if not root.exists():
        sudo = [] if os.geteuid() == 0 else ["sudo"]
        partial = root.with_name(f"{root.name}.partial")
        run(*sudo, "rm", "-rf", "--one-file-system", partial)
        run(*sudo, "debootstrap", "--variant=minbase", SUITES[name], partial)
        run(*sudo, "mv", partial, root)
    return root


def python(name):
    environment = CACHE / f"frusta-python-{name}"
    run(ROOT / "scripts/conda-env", environment, "pip", "pillow", *PYTHONS[name])
    return environment


def inside(root, home, *visible):
    """What goes before a command to run it in a root, as a user with no rights, who can write only at home."""
    command = [shutil.which("bwrap"), "--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000"]
    command += ["--cap-drop", "ALL", "--die-with-parent", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
    for name in ("bin", "etc", "lib", "lib64", "usr"):
        path = root / name
        command += ["--symlink", path.readlink(), f"/{name}"] if path.is_symlink() else ["--ro-bind", path, f"/{name}"]
    for path in visible:
        command += ["--ro-bind", path, path]
    command += ["--bind", home, home]
    return [*command, "env", "-i", f"HOME={home}", "PATH=/usr/bin:/bin", "LC_ALL=C.UTF-8"]


def attempt(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False)
