"""Each fault gets one line, with its place in the JSON and its cause."""

import struct
from pathlib import Path

import pytest
from document import SQUARE_UVS, Document, data_uri
from program import fails, quietly, run


def whole():
    document = Document()
    material = document.painted({"index": document.texture([[[1, 2, 3]]])})
    skinning = {"JOINTS_0": [[1, 0, 0, 0]] * 4, "WEIGHTS_0": [[1, 0, 0, 0]] * 4}
    document.add("nodes", mesh=document.mesh(TEXCOORD_0=SQUARE_UVS, **skinning, material=material), skin=0)
    document.add("nodes", children=[0], translation=[1.5, 0, 0])
    document.add("skins", joints=[0, 1])
    document.animation((1, "scale", "LINEAR", [0, 1], [[1, 1, 1], [2, 2, 2]]))
    document["buffers"] = [{"byteLength": len(document.data), "uri": data_uri(document.data)}]
    return document


PRIMITIVE = "meshes.0.primitives.0"
SPARSE = {"count": 2, "indices": {"bufferView": 5, "componentType": 5123, "byteOffset": 4}, "values": {"bufferView": 1}}
PACKED = {"buffer": 0, "byteLength": 40, "byteStride": 12, "count": 4, "mode": "ATTRIBUTES"}


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ("asset.version", "1.0", "glTF 1.0"),
        ("asset.minVersion", "2.1", "glTF 2.1"),
        ("asset", {}, "asset.version: is missing"),
        ("extensionsRequired", ["EXT_mesh_fancy"], "extensionsRequired[0]: the file needs EXT_mesh_fancy"),
        ("scene", 0, "scene: index 0 is out of range"),
        ("scenes", [{"nodes": []}], "no geometry"),
        ("nodes.1", 7, "nodes[1]: must be an object"),
        ("nodes.0.mesh", 1, "nodes[0].mesh: index 1 is out of range: meshes has 1"),
        ("nodes.0.mesh", -1, "nodes[0].mesh: must be an index"),
        ("nodes.0.children", [1], "its own descendant"),
        ("nodes.0.children", [0], "nodes[1].children[0]: nodes[0] is already a child"),
        ("nodes.1.translation", [1, 5, 0, 0], "nodes[1].translation: has 4 numbers, but must have 3 (a decimal comma"),
        ("nodes.1.scale", [1, "2", 1], "nodes[1].scale[1]: must be a number"),
        ("nodes.1.scale", [1, 1e300, 1], "nodes[1].scale[1]"),
        ("nodes.1.matrix", [1] * 16, "nodes[1].matrix: its last row"),
        (f"{PRIMITIVE}.mode", 7, "meshes[0].primitives[0].mode"),
        (f"{PRIMITIVE}.attributes.NORMAL", 1, "attributes.NORMAL: its accessor has type VEC2, but must have VEC3"),
        ("accessors.1.count", 3, "attributes.TEXCOORD_0: has a count of 3, but the primitive has 4"),
        ("accessors.0.count", 3, "primitives[0].indices: index 3, at element 5, is out of range"),
        ("accessors.4.count", 5, "not a multiple of 3"),
        ("accessors.4.componentType", 5122, "accessors[4].componentType: must be an unsigned"),
        ("accessors.0.componentType", 5124, "accessors[0].componentType"),
        ("accessors.0.count", 2000000000, "accessors[0]: a count of 2000000000 ends at byte"),
        ("accessors.0.count", 1e14, "accessors[0].count"),
        ("accessors.4", {"componentType": 5125, "type": "SCALAR", "count": 1500000000}, "--max-expansion"),
        ("accessors.0.sparse", SPARSE, "accessors[0].sparse.indices: element 1 is 0"),
        ("bufferViews.1.byteStride", 4, "byteStride is 4"),
        ("bufferViews.1.byteOffset", 1e9, "bufferViews[1]: ends at byte"),
        ("bufferViews.1.extensions", {"EXT_meshopt_compression": PACKED}, "EXT_meshopt_compression: the compressed"),
        ("bufferViews.1.extensions", {"EXT_meshopt_compression": PACKED | {"byteStride": 6}}, "do not suit"),
        ("bufferViews.1.extensions", {"EXT_meshopt_compression": PACKED | {"count": 1e12}}, "--max-expansion"),
        ("buffers.0.byteLength", 9999, "buffers[0].byteLength: is 9999, but the data is cut short"),
        ("buffers.0.uri", "gone.bin", 'buffers[0].uri: cannot find the file "gone.bin"'),
        ("buffers.0.uri", "pointer.bin", "Git LFS pointer"),
        ("buffers.0.uri", "https://example.invalid/a.bin", "is a URL"),
        ("buffers.0.uri", "data:;base64,AA*A", "not base64"),
        ("materials.0.alphaMode", "blend", 'materials[0].alphaMode: is "blend"'),
        ("materials.0.pbrMetallicRoughness.baseColorTexture.index", 4, "baseColorTexture.index: index 4"),
        ("samplers.0.wrapS", 1, "samplers[0].wrapS"),
        ("skins.0.joints", [0], "joint 1 is out of range"),
        ("animations.0.samplers.0.interpolation", "CUBICSPLINE", "animations[0].samplers[0].output: has a count of 2"),
        ("animations.0.samplers.0.input", 4, "key 3 comes earlier"),
        ("cameras", [{"type": "perspective", "perspective": {}}], "cameras[0].perspective.yfov: is missing"),
    ],
)
def test_a_fault_is_named_by_its_path(path, value, words):
    Path("pointer.bin").write_text("version https://git-lfs.github.com/spec/v1\n" + "x" * 400)
    document = parent = whole()
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
    for step in steps:
        parent = parent[step]
    parent[last] = value
    fails(f"render {document.save()}", 1, "model.gltf: ", words)


def test_faults_in_the_container():
    text, glb = whole().text(), whole().glb()
    for content, words in [
        (text[:-30].encode(), "cut short"),
        (text.replace('"magFilter": 9728', '"magFilter": 9728,5').encode(), "decimal comma"),
        (text.replace("1.5", ".5").encode(), "not valid JSON"),
        (text.encode("utf-16"), "UTF-16"),
        (text.replace("LINEAR", "é").encode("latin-1"), "not UTF-8"),
        (b'{"asset": ' + b"[" * 100000, "depth"),
        (glb[:15], "cut short"),
        (glb[:-4], "cut short"),
        (glb[:4] + struct.pack("<I", 1) + glb[8:], "glTF 1.0"),
        (glb[:12] + struct.pack("<I", 0xFFFFFFFF) + glb[16:], "runs past the end"),
    ]:
        Path("model").write_bytes(content)
        fails("render model", 1, words)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("{", "// exported by hand\n{", "line 1: has a comment"),
        ("{", "\ufeff\r\n/* two\nlines */ # and more\n{", "line 2: has a comment"),
        ("1.5,", "1.5, // metres", "has a comment"),
        ("1.5,", "1.5/* metres */,", "has a comment"),
        ("1.5,", "1.5, # metres", "has a comment"),
        ("\n}", "\n}\n// the end", "has a comment"),
        *(("1.5", word, "a number is NaN") for word in ("NaN", "nan", "-nan(ind)", "1.#QNAN", "-1.#IND")),
        *(("1.5", word, "a number is Infinity") for word in ("Infinity", "-Infinity", "inf", "-1.#INF")),
        ("\n}", ",\n}", "a trailing comma"),
        ("\n ]", ",]", "a trailing comma"),
        ('"asset"', "'asset'", "single quotes"),
        ("1.5", "None", "not valid JSON"),
    ],
)
def test_what_json_does_not_allow_is_named(old, new, words):
    Path("model").write_text(whole().text().replace(old, new, 1))
    fails("render model", 1, words)


def test_a_glb_names_the_byte_of_a_nan():
    glb = whole().glb().replace(b"1.5", b"NaN")
    Path("model").write_bytes(glb)
    fails("render model", 1, f"byte {glb.index(b'NaN') + 3}: a number is NaN")


def test_strings_may_hold_what_looks_like_a_fault():
    document = whole()
    document["nodes"][0]["name"] = "NaN, ] // /* #"
    assert b"NaN, ] // /* #" in quietly(f"info {document.save()}")


@pytest.mark.parametrize(
    ("extension", "warns"),
    [
        *((name, False) for name in ("KHR_xmp_json_ld", "KHR_xmp", "EXT_structural_metadata", "EXT_mesh_features")),
        *((name, False) for name in ("KHR_audio_emitter", "KHR_physics_rigid_bodies", "KHR_node_selectability")),
        *((name, True) for name in ("EXT_lights_image_based", "KHR_interactivity", "VRMC_vrm")),
    ],
)
def test_a_required_extension_that_leaves_the_model_whole_is_no_fault(extension, warns):
    document = whole()
    expected = quietly(f"render {document.save()} --size 16x16 -o -")
    document["extensionsUsed"] = document["extensionsRequired"] = [extension]
    result = run(f"render {document.save()} --size 16x16 -o -")
    assert result.stdout == expected
    assert (extension.encode() in result.stderr) == warns
