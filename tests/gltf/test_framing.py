"""A material, a transform or a pose may leave a mesh nothing to draw, and then it is not framed."""

import numpy as np
import pytest
from document import SQUARE, SQUARE_UVS, square
from program import picture, run

FLAGS = "--size 32x32 --grid --shadows"
ASIDE = np.array(SQUARE) + np.array([30, -9, 0])


def painted(document, mode, alpha, **members):
    return document.add(
        "materials", alphaMode=mode, pbrMetallicRoughness={"baseColorFactor": [1, 1, 1, alpha]} | members
    )


def by_factor(document, alpha):
    document.shape(ASIDE, material=painted(document, "BLEND", alpha))


def by_cutoff(document, alpha):
    document.shape(ASIDE, material=painted(document, "MASK", 0.49 + alpha / 100))


def by_vertices(document, alpha):
    colors = [[1, 1, 1, 0]] * 3 + [[1, 1, 1, alpha]]
    document.shape(ASIDE, COLOR_0=colors, material=painted(document, "BLEND", 1))


def by_texture(document, alpha):
    texture = {"index": document.texture([[[9, 9, 9, 0], [9, 9, 9, 255 * alpha]]])}
    document.shape(ASIDE, TEXCOORD_0=SQUARE_UVS, material=painted(document, "MASK", 1, baseColorTexture=texture))


def by_scale(document, scale):
    document.add("nodes", mesh=0, translation=[30, -9, 0], scale=[1, scale, scale])


def by_joint(document, scale):
    mesh = document.mesh(JOINTS_0=[[0] * 4] * 4, WEIGHTS_0=[[1, 0, 0, 0]] * 4)
    joint = document.add("nodes", translation=[30, -9, 0], scale=[scale] * 3)
    document.add("nodes", mesh=mesh, skin=document.add("skins", joints=[joint]))


@pytest.mark.parametrize("add", [by_factor, by_cutoff, by_vertices, by_texture, by_scale, by_joint])
@pytest.mark.parametrize("amount", [0, 1])
def test_only_what_can_be_seen_is_framed(add, amount):
    document = square()
    alone = picture(f"{document.save()} {FLAGS}")
    add(document, amount)
    assert np.array_equal(picture(f"{document.save()} {FLAGS}"), alone) == (amount == 0)


def test_a_repeated_primitive_is_framed_by_its_own_material():
    document = square()
    document["meshes"][0]["primitives"][0]["material"] = painted(document, "BLEND", 0)
    repeat = document["meshes"][0]["primitives"][0] | {"material": None}
    document.add("nodes", mesh=document.add("meshes", primitives=[repeat]), translation=[30, 0, 0])
    both = picture(f"{document.save()} --size 32x32")
    del document["nodes"][0]
    assert np.array_equal(picture(f"{document.save()} --size 32x32"), both)


def test_a_model_that_draws_nothing_at_all_is_still_framed():
    document = square(positions=[[50, 50, 50]] * 4)
    assert b"too small to cover a sample" in run(f"render {document.save()} {FLAGS} -o out.png").stderr
