"""Renames the symbol versions of the bundled C++ runtime, which patchelf cannot do.

Tools such as auditwheel and rpm take GLIBCXX_3.4.29 for a demand on the system's libstdc++, whichever file meets it.
"""

import io
import struct
from collections.abc import Iterator
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.hash import ELFHashTable

# As long as the old ones, so that nothing in the file moves.
NEW_STEMS = {b"\0GLIBCXX_": b"\0FRUSTXX_", b"\0CXXABI_": b"\0FRUABI_"}


def hashed_names(elf: ELFFile) -> Iterator[tuple[int, str]]:
    """Each version that is defined or needed: where in the file its hash is, and its name."""
    if section := elf.get_section_by_name(".gnu.version_d"):
        at = section["sh_offset"]
        for definition, names in section.iter_versions():
            yield at + 8, next(names).name  # vd_hash
            at += definition["vd_next"]
    if section := elf.get_section_by_name(".gnu.version_r"):
        at = section["sh_offset"]
        for library, needs in section.iter_versions():
            need_at = at + library["vn_aux"]
            for need in needs:
                yield need_at, need.name  # vna_hash
                need_at += need["vna_next"]
            at += library["vn_next"]


def rename_cxx_versions(file: Path) -> None:
    data = bytearray(file.read_bytes())
    section = ELFFile(io.BytesIO(data)).get_section_by_name(".dynstr")
    strings = slice(section["sh_offset"], section["sh_offset"] + section["sh_size"])
    for old, new in NEW_STEMS.items():
        data[strings] = data[strings].replace(old, new)
    for at, name in hashed_names(ELFFile(io.BytesIO(data))):
        struct.pack_into("<I", data, at, ELFHashTable.elf_hash(name))
    file.write_bytes(data)
