"""The API is as docs/api.txt records it, and the check tells a break from an addition."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts"))

from api_listing import list_headers  # noqa: E402
from check_api import RECORD, breaks, format_record, parse_record  # noqa: E402

HEADER = """\
#include <stdint.h>
#define FR_VERSION_STRING "1"
#define FR_MOST 8
#define FR_TWICE(x) (2 * (x))
#define FR_DETAIL_STEP 1
typedef enum fr_kind { FR_SOLID, FR_HOLLOW } fr_kind;
typedef struct fr_thing fr_thing;
typedef void fr_callback(void *user);
typedef struct fr_point { float x, y; } fr_point;
typedef struct fr_desc { uint8_t level; uint32_t count; uint64_t reserved[2]; } fr_desc;
int fr_make(const fr_desc *desc, float near, float far);
extern const fr_point fr_origin, fr_corner;
float fr_detail_slow(float x);
static inline float fr_detail_fast(float x) { return x; }
static inline float fr_half(float x) { return x / 2; }
"""


def listing_of(header, folder):
    (folder / "frusta").mkdir()
    (folder / "frusta/thing.h").write_text(header)
    return list_headers(folder)


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    return parse_record(format_record(listing_of(HEADER, tmp_path_factory.mktemp("record"))))


def check(*arguments):
    command = [sys.executable, ROOT / "scripts/check_api.py", os.environ["FRUSTA_BUILD"], *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_nothing_recorded_was_removed_or_changed():
    result = check()
    assert result.returncode == 0, result.stderr


def test_a_break_fails_and_is_not_recorded(tmp_path):
    promised = RECORD.read_text().replace("soname libfrusta: libfrusta.so.0", "soname libfrusta: libfrusta.so.7")
    promised += "[frusta/math.h]\ninline fr_gone: void fr_gone(void)\n[frusta render]\nflag --gone: a switch\n"
    promised += "word --shading gone\nflag --size: a switch\n"
    (tmp_path / "api.txt").write_text(promised)
    result = check("--record", "--file", tmp_path / "api.txt")
    assert result.returncode == 1
    for name in ("libfrusta.so.7", "fr_gone", "--gone", "--shading gone", "--size"):
        assert name in result.stderr
    assert (tmp_path / "api.txt").read_text() == promised


def test_the_record_has_the_layout_and_the_values(record):
    entries = record["frusta/thing.h"]
    assert entries["struct fr_desc"] == "24 bytes, aligned to 8"
    assert entries["field fr_desc.count"] == "at 4, 4 bytes, uint32_t count"
    assert entries["value FR_HOLLOW"] == "1, of fr_kind"
    assert entries["function fr_make"] == "int fr_make(const fr_desc *desc, float near, float far)"


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("int fr_make(", "int fr_create(", "function fr_make was removed"),
        ("int fr_make(", "void fr_make(", "function fr_make was 'int"),
        ("const fr_desc *desc", "fr_desc *desc", "function fr_make"),
        ("float near, float far", "float far, float near", "function fr_make"),
        ("float fr_detail_slow(float x);", "", "function fr_detail_slow"),
        (", fr_corner", "", "constant fr_corner"),
        ("fr_half(float x)", "fr_half(double x)", "inline fr_half"),
        ("(void *user)", "(void *user, int more)", "type fr_callback"),
        ("typedef struct fr_thing fr_thing;", "", "type fr_thing"),
        ("FR_MOST 8", "FR_MOST 9", "macro FR_MOST"),
        ("(2 * (x))", "(3 * (x))", "macro FR_TWICE"),
        ("FR_SOLID,", "FR_SOLID, FR_SOFT,", "value FR_HOLLOW"),
        ("float x, y;", "float y, x;", "field fr_point.x"),
        ("float x, y;", "float x, y, z;", "struct fr_point"),
        ("uint32_t count", "float count", "field fr_desc.count"),
        ("uint8_t level;", "uint8_t level, in_padding;", "field fr_desc.in_padding"),
        ("uint64_t reserved[2]", "double scale; uint64_t reserved[2]", "struct fr_desc"),
        ("reserved[2]", "reserved[1]", "struct fr_desc"),
    ],
)
def test_a_removal_or_a_change_is_a_break(record, tmp_path, old, new, name):
    assert old in HEADER
    assert name in "\n".join(breaks(record, listing_of(HEADER.replace(old, new), tmp_path)))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("int fr_make(", "typedef struct fr_new { int n; } fr_new;\n#define FR_NEW 1\nint fr_use(void);\nint fr_make("),
        ("FR_HOLLOW", "FR_HOLLOW, FR_SOFT"),
        ("uint64_t reserved[2]", "uint8_t flag; float scale; uint64_t reserved[1]"),
        ("uint64_t reserved[2]", "double low, high"),
        ('STRING "1"', 'STRING "2"'),
        ("x / 2", "x * 0.5f"),
        ("fr_detail_fast(float x)", "fr_detail_quick(double x)"),
        ("FR_DETAIL_STEP 1", "FR_DETAIL_STEP 2"),
    ],
)
def test_an_addition_or_a_private_change_is_not(record, tmp_path, old, new):
    assert old in HEADER
    assert list(breaks(record, listing_of(HEADER.replace(old, new), tmp_path))) == []
