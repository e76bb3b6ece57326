"""3MF's specifications, slicers' projects, and what is refused."""

import json
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import packages as p
import pytest
from packages import ROOT, components, mesh, model, save, square, thing
from program import DATA, fails, picture, quietly, run

RED, GREEN, BLUE, YELLOW, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0), (255, 255, 255)
GREY, NOTHING = (188, 188, 188), (0, 0, 0)


def info(arguments):
    return json.loads(quietly(f"info {arguments} --json"))


def bounds(arguments):
    box = info(arguments)["bounds"]
    return [*box["min"], *box["max"]]


def seen(arguments, *points):
    """The colours at points of the plane z = 0, from above."""
    flags = "--up y --eye 5,5,9 --target 5,5,0 --ortho 16 --size 480x480 --aa 1 --shading unlit --background #000000"
    pixels = picture(f"{arguments} {flags}")
    return [tuple(pixels[int(240 - (y - 5) * 30), int(240 + (x - 5) * 30), :3]) for x, y in points]


def large(resources, body, attributes=""):
    """A square of side 10."""
    return model(resources + thing(1, body, attributes), (1, 'transform="10 0 0 0 10 0 0 0 1 0 0 0"'))


def test_transforms_compose_and_meshes_are_shared():
    turned = 'transform="0 1 0 -1 0 0 0 0 1 5 0 0"'
    mirrored = 'transform="-2 0 0 0 1 0 0 0 1 0 0 3"'
    name = save(model(thing(1) + thing(2, components((1, turned))), (2, mirrored), (1, ""), attributes='unit="inch"'))
    about = info(name)
    assert (about["meshes"], about["triangles"], about["unit"], about["up"]) == (1, 4, "inch", [0, 0, 1])
    assert bounds(name) == [-10, 0, 0, 1, 1, 3]
    assert seen(f"{name} --scale 4", (3.5, 3.5), (4.5, 3.5)) == [GREY, NOTHING]
    assert json.loads(quietly("info - --json", input=Path(name).read_bytes()))["triangles"] == 4


def test_a_distant_model_keeps_its_shape():
    assert bounds(save(model(thing(1, mesh(np.add(p.SQUARE, 1e9 + 0.25))))))[3] == 1e9 + 1.25


def test_names_of_parts_and_prefixes():
    other = model(thing(1)).replace("<", "<c:").replace("<c:/", "</c:").replace("xmlns=", "xmlns:c=")
    root = model('<x:object xmlns:x="urn:x" id="1"/>', (1, 'q:path="../B%20c/d.model"')).replace(":p=", ":q=")
    parts = {"_rels/.rels": p.relationships("/A/main.MODEL"), "a/Main.model": root, "b c/D.model": other}
    assert info(save(parts))["triangles"] == 2


def test_a_package_in_an_archive_is_a_member():
    with zipfile.ZipFile("a.zip", "w") as outer:
        outer.writestr("a.3mf", p.archive({ROOT: model(thing(1))}, zipfile.ZIP_STORED))
    assert info("a.zip")["triangles"] == 2


@pytest.mark.parametrize(("kind", "triangles"), [("support", 4), ("solidsupport", 4), ("surface", 4), ("other", 2)])
def test_types(kind, triangles):
    assert info(save(model(thing(1) + thing(2, None, f'type="{kind}"'), (1, ""), (2, ""))))["triangles"] == triangles


def test_curas_helpers_are_left_out():
    setting = '<metadatagroup><metadata name="cura:anti_overhang_mesh">{}</metadata></metadatagroup>' + mesh()
    name = save(model(thing(1, setting.format("False")) + thing(2, setting.format("True")), (1, ""), (2, "")))
    assert info(name)["triangles"] == 2


MIX = '<m:compositematerials id="3" matid="2" matindices="1 0"><m:composite values="0.2 0.2"/></m:compositematerials>'
LAYERS = '<m:multiproperties id="4" pids="2 3" blendmethods="{}"><m:multi pindices="0 0"/></m:multiproperties>'


@pytest.mark.parametrize(
    ("groups", "first", "second", "expected"),
    [
        (p.bases(2, "#FF000000", "#0000FF"), "", 'p1="1"', [RED, BLUE]),
        (p.bases(2, "#FF0000") + p.colors(3, "#00ff0010"), 'pid="3" p1="0"', " ", [GREEN, RED]),
        (p.colors(2, "#FF0000", *["#FFFF00"] * 99), 'p1="50"', " ", [YELLOW, RED]),
        (p.bases(2, "#FF0000", "#0000FF") + MIX, 'pid="3" p1="0"', " ", [(188, 0, 188), RED]),
        (
            p.bases(2, "#FF0000") + p.colors(3, "#0000FF80") + LAYERS.format("mix"),
            'pid="4" p1="0"',
            " ",
            [(188, 0, 188), RED],
        ),
        (
            p.bases(2, "#FFFF00") + p.colors(3, "#00FFFF") + LAYERS.format("multiply"),
            'pid="4" p1="0"',
            " ",
            [GREEN, YELLOW],
        ),
    ],
    ids=["bases", "colors", "many", "composite", "mix", "multiply"],
)
def test_properties(groups, first, second, expected):
    name = save(large(groups, square(first, second), 'pid="2" pindex="0"'))
    np.testing.assert_allclose(seen(name, (7, 2), (2, 7)), expected, atol=1)


def test_a_gradient_beside_a_triangle_with_no_colour():
    name = save(large(p.colors(2, "#FF0000", "#0000FF"), square('pid="2" p1="0" p2="1" p3="1"', " ")))
    np.testing.assert_allclose(seen(name, (5, 2), (2, 7)), [(188, 0, 188), GREY], atol=3)


def test_one_colour_gives_way_to_one_that_is_asked_for():
    name = save(large(p.bases(2, "#FF0000"), mesh(), 'pid="2" pindex="0"'))
    assert seen(f"{name} --color #0000ff", (7, 2)) == [BLUE]


@pytest.mark.parametrize(
    ("style", "beyond"),
    [("wrap", [RED, GREEN]), ("mirror", [GREEN, RED]), ("clamp", [GREEN] * 2), ("none", [WHITE] * 2)],
)
@pytest.mark.parametrize("is_layer", [False, True])
def test_textures(style, beyond, is_layer):
    groups = p.texture(3, [(0, 0), (2, 0), (2, 1), (0, 1)], f'tilestyleu="{style}" filter="nearest"')
    groups += p.colors(2, "#FFFFFF") + '<m:multiproperties id="4" pids="2 3">'
    groups += "".join(f'<m:multi pindices="0 {i}"/>' for i in range(4)) + "</m:multiproperties>"
    body = square(*(f'pid="{3 + is_layer}" p1="{a}" p2="{b}" p3="{c}"' for a, b, c in p.HALVES))
    name = save({ROOT: large(groups, body), "3D/a.png": p.png([[RED, GREEN], [BLUE, YELLOW]])})
    assert seen(name, (1, 2), (4, 2), (1, 8), (4, 8), (6, 8), (9, 8)) == [BLUE, YELLOW, RED, GREEN, *beyond]


def test_what_is_missing_gives_a_warning():
    assert b"a.png" in run(f"info {save(large(p.texture(3, [(0, 0)]), mesh()))}").stderr
    assert b"does not have" in run(f"info {save(large('', mesh(), attributes='pid=' + repr('9')))}").stderr


@pytest.mark.parametrize(("cap", "ends"), [("butt", (0, 10)), ("sphere", (-1, 12))])
def test_a_beam(cap, ends):
    beams = f'<b:beamlattice radius="1" cap="{cap}"><b:beams><b:beam v1="0" v2="1" r2="2"/></b:beams></b:beamlattice>'
    name = save(model(thing(1, mesh([(0, 0, 0), (0, 0, 10)], [], beams))))
    assert bounds(name) == pytest.approx([-2, -2, ends[0], 2, 2, ends[1]])


def test_a_bambu_project():
    name = save(p.bambu_project())
    assert seen(name, *[(x + 0.5, 0.5) for x in range(6)]) == [RED, GREEN, *[NOTHING] * 4]
    assert [thing["name"] for thing in info(name)["objects"]] == ["part 0", "part 1"]
    assert bounds(f"{name} --plate 2") == [0, 5, 0, 2, 6, 0]
    assert seen(f"{name} --plate 3", (0.7, 9.2)) == [YELLOW]
    fails(f"info {name} --plate 4", 2, "which has 3")


def test_a_prusa_project():
    assert seen(save(p.prusa_project()), *[(x + 0.5, 0.5) for x in range(4)]) == [GREEN, BLUE, YELLOW, NOTHING]


@pytest.mark.parametrize(
    ("paint", "expected"),
    [
        ("481", {(8, 2): RED, (8, 6): GREEN}),
        ("485", {(8, 6): RED, (4, 1): GREEN}),
        ("480C2", {(3, 1): RED, (6, 2): GREEN, (9, 6): BLUE}),
        ("480C1C3", {(3, 1): RED, (9, 1): GREEN, (9, 7): BLUE, (6, 4): YELLOW}),
    ],
)
def test_paint_splits_triangles(paint, expected):
    name = save(p.bambu_project() | {ROOT: large("", square(f'paint_color="{paint}"', " "))})
    assert seen(name, *expected) == list(expected.values())


@pytest.mark.skipif(not shutil.which("prusa-slicer"), reason="no PrusaSlicer")
def test_a_project_that_prusaslicer_saved():
    cube = [(x, y, z) for z in (0, 5) for x, y in [(0, 0), (5, 0), (5, 5), (0, 5)]]
    quads = [(3, 2, 1, 0), (4, 5, 6, 7), (0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7)]
    faces = [(a, *pair) for a, b, c, d in quads for pair in ((b, c), (c, d))]
    paint = {1: ['slic3rpe:mmu_segmentation="480C1C3"']}
    triangles = [(*np.add(face, 8 * i), *paint.get(i, [])) for i in range(3) for face in faces]
    body = mesh([(x + 6 * i, y, z) for i in range(3) for x, y, z in cube], triangles)
    volumes = "".join(
        f'<volume firstid="{12 * i}" lastid="{12 * i + 11}">'
        f'<metadata type="volume" key="volume_type" value="{kind}"/></volume>'
        for i, kind in enumerate(["ModelPart", "ModelPart", "SupportBlocker"])
    )
    config = f'<config><object id="1" instances_count="1">{volumes}</object></config>'
    save({ROOT: model(thing(1, body)), "Metadata/Slic3r_PE_model.config": config})
    subprocess.run(["prusa-slicer", "--export-3mf", "-o", "b.3mf", "a.3mf"], capture_output=True, check=True)
    assert info("b.3mf")["triangles"] == 12 + 4 * 12
    assert np.ptp(np.reshape(bounds("b.3mf"), (2, 3)), axis=0) == pytest.approx([11, 5, 5])


def long_model():
    rng = np.random.default_rng(1)
    looks = ["", "", 'pid="2" p1="1"', 'paint_color="481"', 'slic3rpe:mmu_segmentation="0C"']
    triangles = [(i, i + 1, i + 2, *looks[i % 5].split()) for i in range(11998)]
    vertices = np.cumsum(rng.normal(size=(12000, 3)), axis=0).round(5)
    return model(p.colors(2, "#FF0000", "#00FF00") + thing(1, mesh(vertices, triangles)))


def test_plain_runs_read_as_expat_reads_them():
    text = long_model()
    hidden = '<!-- > <vertex x="9" y="9" z="9"/> --><?a > <vertex x="9" y="9" z="9"/> ?>'
    forms = [text, text.replace('"', "'"), text.replace("\n", "\r\n\t"), text.replace("\n", hidden, 7000)]
    forms.append(text.encode("utf-16"))
    pictures = [picture(f"{save(form)} --size 128x128 --ao off") for form in forms]
    assert len(np.unique(pictures[0])) > 50
    assert all(np.array_equal(pictures[0], other) for other in pictures[1:])


@pytest.mark.parametrize(
    ("line", "text", "cause"),
    [
        (9000, '<vertex x="1,5" y="0" z="0"/>', "decimal comma"),
        (9000, '<vertex x="1" y="0"/>', "z is missing"),
        (20000, '<triangle v1="0" v2="1" v3="12000"/>', "v3 is 12000"),
        (23000, '<triangle v1="0" v1="1"/>', "duplicate attribute"),
    ],
)
def test_a_fault_has_its_line(line, text, cause):
    lines = long_model().split("\n")
    lines[line - 1] = text
    fails(f"info {save(chr(10).join(lines))}", 1, f"{ROOT}: line {line}: ", cause)


def requiring(name):
    return model(thing(1), attributes=f'xmlns:e="{p.SCHEMAS}{name}/2019/04" requiredextensions="p e"')


def tower(levels, width):
    return thing(levels + 1) + "".join(thing(i, components(*[(i + 1, "")] * width)) for i in range(levels, 0, -1))


REFUSED = {
    "secure content": requiring("securecontent"),
    "teleporting": requiring("teleporting"),
    "DTD": '<!DOCTYPE model [<!ENTITY a "aa">]>' + model(thing(1)),
    "cut short": model(thing(1))[:-9],
    "component of itself": model(thing(1, components((2, ""))) + thing(2, components((1, "")))),
    "no object 1": model(thing(2)),
    "used twice": model(thing(1) * 2),
    "not in the archive": model("", (1, 'p:path="/a.model"')),
    "--max-objects": model(tower(70, 2)),
    "clipped": model(thing(1, mesh(more='<b:beamlattice radius="1" clippingmode="inside"/>'))),
    "slices": model('<slicestack id="2"/>' + thing(1, mesh([], []))),
    "G-code": {ROOT: f"<model {p.NAMESPACES}><resources/><build/></model>", "Metadata/plate_1.gcode": "G28"},
    "encrypted": {
        ROOT: b"%3McF\0\1\2",
        "_rels/.rels": p.relationships(more='<Relationship Target="/k" Type="a/keystore"/>'),
    },
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals(cause):
    fails(f"info {save(REFUSED[cause])}", 1, "a.3mf", cause)


def test_limits():
    name = save(model(tower(20000, 1)))
    assert info(name)["triangles"] == 2
    fails(f"info {name} --max-nesting 20000", 1, "--max-nesting")
    fails(f"info {name} --max-triangles 1", 1, "--max-triangles")


@pytest.mark.skipif(not DATA.exists(), reason="no public models")
def test_the_samples():
    for path in DATA.glob("3mf/*/*.3[mM][fF]"):
        assert info(path)["triangles"] > 0
    assert [len(info(f"{DATA}/3mf/bambu/kuwait.3mf --plate {i}")["objects"]) for i in (1, 2)] == [9, 10]
