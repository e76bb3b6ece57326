"""Adds a mesh that the caller holds as arrays."""

import functools
from ctypes import byref, c_void_p, pointer

import numpy as np
from numpy.typing import ArrayLike

from . import _abi, _values
from ._library import Handle, c, call
from ._values import Array

PRIMITIVES = {3: _abi.FR_TRIANGLES, 2: _abi.FR_LINES}


def add_mesh(
    scene: Handle, vertices: ArrayLike, faces: ArrayLike | None, normals: ArrayLike | None, colors: ArrayLike | None
) -> None:
    points = _values.array("vertices", vertices, (-1, 3))
    count = _values.integer("the number of vertices", len(points), 1, 2**32 - 1)
    origin = _choose_origin(points)
    arrays = {"positions": _values.array("vertices", points - origin, (count, 3), dtype=np.float32)}
    desc = _abi.fr_mesh_desc(primitive=_abi.FR_POINTS, vertex_count=count)
    if faces is not None:
        arrays["indices"] = indices = _values.indices("faces", faces, count, (-1, 3), (-1, 2))
        if indices.size == 0:
            raise ValueError("faces is empty; leave it out to draw the vertices as points")
        desc.primitive, desc.index_count = PRIMITIVES[indices.shape[1]], indices.size
    if normals is not None:
        arrays["normals"] = _values.array("normals", normals, (count, 3), dtype=np.float32)
    if colors is not None:
        arrays["colors"] = _linear_colors(colors, count)
    for field, array in arrays.items():
        setattr(desc, field, array.ctypes.data)

    mesh = c_void_p()
    call(c.fr_scene_add_mesh, scene, byref(desc), byref(mesh))
    placed = _abi.fr_object_desc(meshes=pointer(mesh), mesh_count=1, origin=tuple(origin.tolist()))
    call(c.fr_scene_add_object, scene, byref(placed))


def _choose_origin(points: Array) -> Array:
    """Where to measure a distant mesh from, so that floats keep its detail. Medians ignore a stray vertex."""
    sample = points[:: len(points) // 1024 + 1]
    sample = sample[np.isfinite(sample).all(axis=1)]
    if len(sample) == 0:
        return np.zeros(3)
    middle = np.median(sample, axis=0)
    reach = np.median(np.abs(sample - middle).max(axis=1))
    return np.where(np.abs(middle) > 8 * reach, middle, 0)


@functools.cache
def _linear_of_byte() -> Array:
    return np.array([c.fr_linear_color(byte).z for byte in range(256)], np.float32)


def _linear_colors(colors: ArrayLike, count: int) -> Array:
    given = _values.array("colors", colors, (count, 3), (count, 4))[:, :3]
    full = 1 if np.asarray(colors).dtype.kind in "fb" else 255
    if not ((given >= 0) & (given <= full)).all():
        raise ValueError("colors must be integers from 0 to 255, or floats from 0 to 1")
    linear = np.ones((count, 4), np.float32)
    linear[:, :3] = _linear_of_byte()[np.rint(given * (255 / full)).astype(np.uint8)]
    return linear
