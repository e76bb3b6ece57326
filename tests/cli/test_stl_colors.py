"""--color paints a binary STL of one colour, as CAD programs write every file, and leaves real paint alone."""

import struct
from pathlib import Path

import pytest
from program import picture

FLAT = "--view front --up 0,1,0 --size 64x64 --shading unlit --background #000000"
FUSION = b"STLB ATF 12.14.0.145 COLOR=\xa0\xa0\xa0\xff"
GREY, RED, BLUE = (160, 160, 160), (255, 0, 0), (0, 0, 255)


def facet_colors(title, spares, flags=""):
    facets = [(0, 0, 0, 1, 0, 0, 1, 1, 0), (0, 0, 0, 1, 1, 0, 0, 1, 0)]
    body = b"".join(struct.pack("<12x9fH", *facet, spare) for facet, spare in zip(facets, spares, strict=True))
    Path("a.stl").write_bytes(title.ljust(80) + struct.pack("<I", 2) + body)
    return list(map(tuple, picture(f"a.stl {FLAT} {flags}")[[40, 24], [40, 24], :3]))


@pytest.mark.parametrize(
    ("title", "spare", "own"), [(FUSION, 0, GREY), (FUSION, 0x8000, GREY), (FUSION, 0x001F, RED), (b"", 0x801F, BLUE)]
)
def test_one_colour_gives_way_to_one_that_is_asked_for(title, spare, own):
    assert facet_colors(title, [spare] * 2) == [own] * 2
    assert facet_colors(title, [spare] * 2, "--color #20c040") == [(32, 192, 64)] * 2
    assert facet_colors(title, [spare] * 2, "--color #bcbcbc") == [(188, 188, 188)] * 2


def test_several_colours_are_kept():
    assert facet_colors(FUSION, [0x001F, 0x8000], "--color #20c040") == [RED, GREY]


def test_the_one_material_of_an_obj_is_kept():
    Path("a.mtl").write_text("newmtl red\nKd 1 0 0\n")
    Path("a.obj").write_text("mtllib a.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n")
    assert tuple(picture(f"a.obj {FLAT} --color #20c040")[32, 32, :3]) == RED
