"""Calibrated cameras, and what they see of triangles, by a ray cast in double precision."""

import io
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from program import quietly
from shapes import unit

os.environ["OPENCV_IO_ENABLE_OPENEXR"] = "1"
import cv2

FLIP = np.diag([1.0, -1, -1, 1])  # between OpenCV's axes and OpenGL's


def listed(numbers):
    return ",".join(repr(float(number)) for number in np.ravel(numbers))


def looking(eye, target=(0, 0, 0), up=(0.2, 1, 0.1)):
    """Camera-to-world, in OpenCV's axes."""
    ahead = unit(np.subtract(target, eye))
    right = unit(np.cross(ahead, up))
    return np.vstack([np.column_stack([right, np.cross(ahead, right), ahead, eye]), [0, 0, 0, 1]])


@dataclass
class Camera:
    to_world: np.ndarray
    size: tuple = (96, 64)
    k: tuple = (70, 85, 40.25, 36.5, 9)
    ortho: float = 0

    def flags(self):
        lens = f"--ortho {self.ortho} --axes opencv" if self.ortho else f"--intrinsics {listed(self.k)}"
        return f"--size {self.size[0]}x{self.size[1]} {lens} --camera-to-world {listed(self.to_world)}"

    def rays(self):
        """The origin and direction of each pixel's ray. A direction goes one unit along the camera's axis."""
        width, height = self.size
        row, column = np.mgrid[:height, :width].astype(float)
        rotation, eye = self.to_world[:3, :3], self.to_world[:3, 3]
        if self.ortho:
            across = np.stack([column - (width - 1) / 2, row - (height - 1) / 2, 0 * row], -1) * self.ortho / height
            return eye + across @ rotation.T, rotation[:, 2] + 0 * across
        fx, fy, cx, cy, skew = self.k
        inverse = np.linalg.inv([[fx, skew, cx], [0, fy, cy], [0, 0, 1]])
        directions = np.stack([column, row, 1 + 0 * row], -1) @ inverse.T @ rotation.T
        return eye + 0 * directions, directions


@dataclass
class Seen:
    depth: np.ndarray
    triangle: np.ndarray  # 1 + its index, or 0
    normal: np.ndarray  # in the world, on the side seen
    cosine: np.ndarray  # between that and the way back to the camera


def cast(camera, triangles, near=0, far=np.inf):
    """By Moller and Trumbore's test."""
    origins, directions = (part[:, :, None] for part in camera.rays())
    edges = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    p, start = np.cross(directions, edges[1]), origins - triangles[:, 0]
    q, determinant = np.cross(start, edges[0]), (p * edges[0]).sum(-1)
    u, v, t = ((a * b).sum(-1) / determinant for a, b in [(start, p), (directions, q), (edges[1], q)])
    t = np.where((u >= 0) & (v >= 0) & (u + v <= 1) & (t > near) & (t < far), t, np.inf)
    hit, nearest = np.isfinite(t.min(-1)), t.argmin(-1)
    normal = unit(np.cross(*edges))[nearest]
    cosine = -(normal * unit(directions[:, :, 0])).sum(-1) * hit
    return Seen(np.where(hit, t.min(-1), 0), (nearest + 1) * hit, normal * np.sign(cosine)[..., None], abs(cosine))


def scattered(count=40, seed=1):
    """Triangles that pass through each other, with corners that floats hold exactly."""
    random = np.random.default_rng(seed)
    return (random.uniform(-1, 1, (count, 1, 3)) + random.uniform(-0.8, 0.8, (count, 3, 3))).astype("f4").astype(float)


def write_triangles(name, triangles):
    lines = [f"v {x!r} {y!r} {z!r}\n" for x, y, z in triangles.reshape(-1, 3).tolist()]
    Path(name).write_text("".join(lines + [f"f {i + 1} {i + 2} {i + 3}\n" for i in range(0, len(lines), 3)]))
    return name


def array(flag, arguments):
    return np.load(io.BytesIO(quietly(f"render {arguments} {flag} -")))


def opencv_read(path):
    """Colours in the order red, green, blue."""
    image = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
    return image if image.ndim == 2 else image[..., 2::-1]


def opencv_project(camera, points):
    """projectPoints has no skew, which moves a point along its row."""
    fx, fy, cx, cy, skew = camera.k
    to_camera = np.linalg.inv(camera.to_world)
    k = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]], float)
    pixels = cv2.projectPoints(points, cv2.Rodrigues(to_camera[:3, :3])[0], to_camera[:3, 3], k, None)[0][:, 0]
    pixels[:, 0] += skew * (pixels[:, 1] - cy) / fy
    return pixels


def assert_sees(depth, camera, triangles):
    seen = cast(camera, triangles)
    assert depth.shape == seen.depth.shape
    judged = (seen.cosine > 0.5) | (seen.triangle == 0)
    assert np.count_nonzero(seen.cosine > 0.5) > 100
    assert np.count_nonzero(~np.isclose(depth, seen.depth, rtol=1e-5, atol=0) & judged) <= 6  # centres on an edge
