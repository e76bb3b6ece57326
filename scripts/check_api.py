"""Fails if something in the record of the API was removed or changed: check_api.py BUILD [--record]"""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from api_listing import Listing, list_headers, list_libraries, list_program

ROOT = Path(__file__).resolve().parents[1]
RECORD = ROOT / "docs/api.txt"
PREAMBLE = """\
# What every later release keeps, with sizes and offsets for 64-bit machines. `make api` records additions.
# contributing.md has the rules.
"""


def format_record(listing: Listing) -> str:
    lines = []
    for section, entries in listing.items():
        lines += ["", f"[{section}]"]
        lines += [f"{key}: {text}" if text else key for key, text in entries.items()]
    return PREAMBLE + "\n".join(lines) + "\n"


def parse_record(record: str) -> Listing:
    listing: Listing = {}
    entries: dict[str, str] = {}
    for line in record.splitlines():
        if line.startswith("["):
            entries = listing.setdefault(line.strip("[]"), {})
        elif line and not line.startswith("#"):
            key, _, text = line.partition(": ")
            entries[key] = text
    return listing


def bytes_of(field: str) -> range:
    offset, size = map(int, re.findall(r"\d+", field)[:2])
    return range(offset, offset + size)


def misplaced_field(key: str, field: str, recorded: dict[str, str]) -> bool:
    """Whether a field is in a recorded struct, but outside the bytes that old programs leave zero. Padding is such."""
    struct = key.removeprefix("field ").partition(".")[0]
    if f"struct {struct}" not in recorded:
        return False
    reserved, taken = bytes_of(recorded.get(f"field {struct}.reserved", "at 0, 0 bytes")), bytes_of(field)
    return taken.start < reserved.start or taken.stop > reserved.stop


def breaks(record: Listing, listing: Listing) -> Iterator[str]:
    for section, recorded in record.items():
        current = listing.get(section, {})
        for key, text in recorded.items():
            if key.endswith(".reserved"):
                continue
            if key not in current:
                yield f"{section}: {key} was removed"
            elif current[key] != text:
                yield f"{section}: {key} was '{text}' and is '{current[key]}'"
        for key, text in current.items():
            if key.startswith("field ") and key not in recorded and misplaced_field(key, text, recorded):
                yield f"{section}: {key} is new, but was not taken from `reserved`"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a folder in which everything is built")
    parser.add_argument("--record", action="store_true", help="add what is new to the record, if nothing is broken")
    parser.add_argument("--file", type=Path, default=RECORD, help="the record")
    arguments = parser.parse_args()

    listing = list_headers(ROOT / "include") | list_libraries(arguments.build) | list_program(arguments.build)
    is_first = arguments.record and not arguments.file.exists()
    record = {} if is_first else parse_record(arguments.file.read_text(encoding="utf-8"))
    if problems := list(breaks(record, listing)):
        print(*problems, f"That breaks programs written against {arguments.file}.", sep="\n", file=sys.stderr)
        return 1
    if arguments.record:
        arguments.file.write_text(format_record(listing), encoding="utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main())
