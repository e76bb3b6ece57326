"""Small models, and the answers for them in double precision."""

import itertools
from pathlib import Path

import numpy as np

BOX = np.array([[-1, -0.5, -0.25], [1.5, 1, 0.5]])  # its lowest and highest corners
BOX_FACES = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
FACING_SQUARE = "--eye 0,0,5 --target 0,0,0 --ortho 2"  # which then fills the picture


def write(name, text):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def corners(box):
    return list(itertools.product(*box.T.tolist()))


def write_box(path, box):
    lines = [f"v {x!r} {y!r} {z!r}\n" for x, y, z in corners(box)]
    lines += [f"f {a} {b} {c} {d}\n" for a, b, c, d in BOX_FACES + 1]
    return write(path, "".join(lines))


def write_box_as_stl(path, box):
    facets = np.zeros(12, [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    facets["corners"] = np.array(corners(box))[BOX_FACES[:, [0, 1, 2, 0, 2, 3]].reshape(12, 3)]
    return write(path, bytes(80) + len(facets).to_bytes(4, "little") + facets.tobytes())


def unit(v):
    return v / np.linalg.norm(v, axis=-1, keepdims=True)


def rays(size, eye, target, up=(0, 1, 0), fov=30, ortho=None):
    """The origin and direction of each pixel's ray. A direction goes one unit along the camera's axis."""
    width, height = size
    ahead = unit(np.subtract(target, eye))
    right = unit(np.cross(ahead, up))
    y, x = np.mgrid[:height, :width][..., None] + 0.5
    across = ((2 * x - width) * right + (height - 2 * y) * np.cross(right, ahead)) / height
    if ortho:
        return eye + across * ortho / 2, ahead + 0 * across
    return eye + 0 * across, ahead + across * np.tan(np.radians(fov) / 2)


def box_depth(origins, directions, box=BOX, near=0, far=np.inf):
    with np.errstate(divide="ignore"):
        planes = (box[:, None, None] - origins) / directions
    enter, leave = planes.min(0).max(-1), planes.max(0).min(-1)
    first = np.where(enter >= near, enter, leave)
    return np.where((enter < leave) & (first >= near) & (first <= far), first, 0)


def assert_depths_agree(actual, expected):
    """A pixel centre within a 256th of a pixel of an edge may fall on either side of it."""
    assert actual.dtype == np.float32
    assert actual.shape == expected.shape
    assert np.count_nonzero(expected) > 200
    assert np.count_nonzero(~np.isclose(actual, expected, rtol=1e-4, atol=0)) <= 4


def to_linear(srgb):
    c = np.asarray(srgb) / 255
    return np.where(c <= 0.04045, c / 12.92, ((c + 0.055) / 1.055) ** 2.4)


def to_srgb(linear):
    c = np.clip(linear, 0, 1)
    return 255 * np.where(c <= 0.0031308, c * 12.92, 1.055 * c ** (1 / 2.4) - 0.055)
