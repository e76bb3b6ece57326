"""What a camera sees of a box, in doubles and without a rasterizer. Matrices take column vectors."""

from typing import NamedTuple

import numpy as np


def translation(x, y, z):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def rotation(axis, radians):
    cross = np.cross(np.eye(3), np.array(axis) / np.linalg.norm(axis))
    matrix = np.eye(4)
    matrix[:3, :3] += np.sin(radians) * cross + (1 - np.cos(radians)) * cross @ cross
    return matrix


def direct3d_perspective(fov_degrees, aspect, near=0.1, far=100):
    f = 1 / np.tan(np.radians(fov_degrees) / 2)
    depth = [0, 0, far / (near - far), near * far / (near - far)]
    return np.array([[f / aspect, 0, 0, 0], [0, f, 0, 0], depth, [0, 0, -1, 0]])


def direct3d_orthographic(right, top, near=0.1, far=100):
    depth = [0, 0, 1 / (near - far), near / (near - far)]
    return np.array([[1 / right, 0, 0, 0], [0, 1 / top, 0, 0], depth, [0, 0, 0, 1]])


def textbook_perspective(fov_degrees, aspect, near=0.1, far=100):
    f = 1 / np.tan(np.radians(fov_degrees) / 2)
    depth = [0, 0, (near + far) / (far - near), 2 * near * far / (near - far)]
    return np.array([[f / aspect, 0, 0, 0], [0, f, 0, 0], depth, [0, 0, 1, 0]])


def pixel_centers(preset, width, height):
    """NDC x as a row and NDC y as a column."""
    offset, shortfall = {"direct3d": (0.5, 0), "xna": (0, 0), "textbook": (0, 1)}[preset]
    x, y = (2 * (np.arange(count) + offset) / (count - shortfall) - 1 for count in (width, height))
    return x[None, :], -y[:, None]


class Surface(NamedTuple):
    """Arrays with a value for each pixel."""

    depth: np.ndarray  # NDC z, or infinity where there is no surface
    face: np.ndarray  # 0 to 5 for +x, -x, +y, -y, +z and -z, or -1
    point: np.ndarray  # in the model's space

    def unless(self, hidden, other):
        return Surface(
            np.where(hidden, other.depth, self.depth),
            np.where(hidden, other.face, self.face),
            np.where(hidden[..., None], other.point, self.point),
        )

    def or_nearer(self, other):
        return self.unless(other.depth < self.depth, other)


def box_surfaces(model_to_clip, half_size, centers, near_depth=0):
    """Where each pixel's line of sight enters a box, and where it leaves.

    The points that land on a pixel are `start + depth * step`, in homogeneous model coordinates, so each face bounds
    the depth from one side. That holds for any invertible matrix, even one multiplied in the wrong order.
    """
    to_model = np.linalg.inv(model_to_clip)
    x, y = centers
    start, step = x[..., None] * to_model[:, 0] + y[..., None] * to_model[:, 1] + to_model[:, 3], to_model[:, 2]
    planes = np.column_stack([np.kron(np.eye(3), [[-1], [1]]), np.repeat(half_size, 2)])
    inward = planes @ step
    inward[inward == 0] = 1e-30  # a face that is parallel to the line bounds it at one infinity or the other
    crossings = start @ (-planes.T / inward)
    entries, exits = np.where(inward > 0, crossings, -np.inf), np.where(inward < 0, crossings, np.inf)
    entry, leaving = entries.max(axis=2), exits.min(axis=2)

    def surface(depth, face):
        seen = (entry <= leaving) & (near_depth <= depth) & (depth <= 1)
        point = np.zeros((*seen.shape, 3))
        homogeneous = start[seen] + depth[seen, None] * step
        point[seen] = homogeneous[:, :3] / homogeneous[:, 3:]
        return Surface(np.where(seen, depth, np.inf), np.where(seen, face, -1), point)

    return surface(entry, entries.argmax(axis=2)), surface(leaving, exits.argmin(axis=2))
