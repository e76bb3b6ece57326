"""pack.py {wheel | archives} DIR

Packs what packaging/linux/build made, and is run by it.
"""

import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from bundle import bundle, output_of

BUILD = Path(os.environ["FRUSTA_BUILD"])
PACKAGES = Path(os.environ["FRUSTA_BUNDLE_FROM"])
ENVIRONMENTS = [PACKAGES / "solved", PACKAGES / "alone"]
PLATFORM = "manylinux_2_28_x86_64"
CONVERTERS = "bin/frusta-convert-*"

# The packages whose code is compiled or linked into Frusta's own files.
BUILT_IN = ["draco", "libgcc", "libpng", "libstdcxx", "libvulkan-headers", "libzlib"]


def bundle_codecs(tree: Path, licence_folder: Path) -> None:
    shutil.copytree(PACKAGES / "static/licences", licence_folder)
    bundle(tree, ENVIRONMENTS, BUILT_IN, licence_folder)


def pack_wheel(scratch: Path, destination: Path) -> None:
    folders = ["egg_info", "--egg-base", str(scratch), "build", "--build-base", str(scratch / "build")]
    output_of(sys.executable, "-Wignore", "setup.py", "-q", *folders, "bdist_wheel", "-p", PLATFORM, "-d", scratch)
    (plain,) = scratch.glob("*.whl")
    output_of(sys.executable, "-m", "wheel", "unpack", plain, "--dest", scratch / "unpacked")
    (tree,) = (scratch / "unpacked").iterdir()

    for converter in (tree / "frusta").glob(CONVERTERS):
        converter.unlink()
    bundle_codecs(tree / "frusta", tree / f"{tree.name}.dist-info/licenses/bundled")
    output_of("patchelf", "--remove-rpath", tree / f"{tree.name}.data/scripts/frusta")
    output_of(sys.executable, "-m", "wheel", "pack", tree, "--dest-dir", destination)

    wheel = destination / plain.name
    verdict = " ".join(output_of("auditwheel", "show", wheel).split())
    oldest = re.search(r'is consistent with the following platform tag: "manylinux_2_(\d+)_x86_64"', verdict)
    if not oldest or int(oldest[1]) > 28:
        wheel.unlink()
        raise SystemExit(f"auditwheel does not take it for {PLATFORM}: {verdict}")
    print(wheel)


def write_archive(tree: Path, path: Path) -> None:
    # Root may unpack it in /usr/local, where this user must not own it.
    ownership = ["--owner=0", "--group=0", "--numeric-owner", "--mode=u+w,go-w,a+rX"]
    output_of("tar", "--create", "--gzip", "--sort=name", *ownership, "--file", path, "-C", tree.parent, tree.name)
    print(path)


def pack_archives(scratch: Path, destination: Path) -> None:
    """Both have the same top folder, so the converters may be unpacked over the rest, or by themselves."""
    version = output_of(BUILD / "bin/frusta", "--version").split()[1]
    main, converters = (scratch / kind / f"frusta-{version}-linux-x86_64" for kind in ("main", "converters"))
    output_of("cmake", "--install", BUILD, "--prefix", main)
    (converters / "bin").mkdir(parents=True)
    for converter in main.glob(CONVERTERS):
        converter.rename(converters / "bin" / converter.name)

    licences = "share/doc/frusta/licences"
    bundle_codecs(main, main / licences)
    bundle(converters, ENVIRONMENTS, [], converters / licences)
    shutil.copy(main / "share/doc/frusta/copyright", converters / "share/doc/frusta")
    write_archive(main, destination / f"{main.name}.tar.gz")
    write_archive(converters, destination / f"frusta-converters-{version}-linux-x86_64.tar.gz")


def main(kind: str, folder: str) -> None:
    destination = Path(folder)
    destination.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        {"wheel": pack_wheel, "archives": pack_archives}[kind](Path(scratch), destination)


if __name__ == "__main__":
    main(*sys.argv[1:])
