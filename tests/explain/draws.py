"""Seeded draws, right and wrong. The matrices come from formulas here, for column vectors, and never from Frusta."""

import copy
import math
from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True)
class Preset:
    forward: int = -1  # the sign of view z ahead of the camera
    up: int = 1  # and of view y above its axis
    lowest_z: int = 0
    negates_y: bool = False
    front: str = "ccw"
    vectors: str = "column"
    left_handed: bool = False
    flips_viewport: bool = False


PRESETS = {
    "opengl": Preset(lowest_z=-1),
    "direct3d": Preset(front="cw"),
    "direct3d-lh": Preset(forward=1, front="cw", vectors="row", left_handed=True),
    "xna": Preset(front="cw", vectors="row"),
    "vulkan": Preset(negates_y=True),
    "vulkan-flipped": Preset(vectors="row", flips_viewport=True),
    "webgpu": Preset(),
    "opencv": Preset(forward=1, up=-1),
    "textbook": Preset(forward=1, lowest_z=-1),
}
SIZES = [(320, 240), (400, 225), (256, 256), (240, 320), (384, 240), (512, 200)]
ROLES = ["model", "view", "projection"]


def unit(v):
    return np.asarray(v, float) / np.linalg.norm(v)


def translation(v):
    matrix = np.eye(4)
    matrix[:3, 3] = v
    return matrix


def rotation(axis, angle):
    x, y, z = unit(axis)
    k = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] += math.sin(angle) * k + (1 - math.cos(angle)) * k @ k
    return matrix


def look_at(preset, eye, target):
    ahead = unit(np.subtract(target, eye))
    right = unit(np.cross(ahead, [0, 1, 0]))
    up = np.cross(right, ahead)
    matrix = np.eye(4)
    matrix[:3, :3] = [-right if preset.left_handed else right, preset.up * up, preset.forward * ahead]
    return matrix @ translation(-np.asarray(eye, float))


@dataclass
class Lens:
    forward: int
    lowest_z: int
    y_sign: int
    aspect: float
    near: float
    far: float
    radians: float = 0  # 0 for an orthographic one
    height: float = 0
    shift: tuple = (0, 0)
    reversed: bool = False

    def matrix(self):
        at_near, at_far = (1, self.lowest_z) if self.reversed else (self.lowest_z, 1)
        y = 1 / math.tan(self.radians / 2) if self.radians else 2 / self.height
        p = np.diag([y / self.aspect, y * self.y_sign, 0.0, 0.0])
        n, f = self.near, self.far
        if self.radians:
            p[3, 2] = self.forward
            p[2, 2] = self.forward * (at_far if math.isinf(f) else (at_far * f - at_near * n) / (f - n))
            p[2, 3] = (at_near - at_far) * (n if math.isinf(f) else n * f / (f - n))
        else:
            p[3, 3] = 1
            p[2, 2] = self.forward * (at_far - at_near) / (f - n)
            p[2, 3] = (at_near * f - at_far * n) / (f - n)
        p[0] += self.shift[0] * p[3]
        p[1] += self.shift[1] * self.y_sign * p[3]
        return p


# ---- Shapes, within about a unit of the origin and counter-clockwise from outside or from +Z


def grid(point, rows, columns):
    points = [point(i / rows, j / columns) for i in range(rows + 1) for j in range(columns + 1)]
    corners = [i * (columns + 1) + j for i in range(rows) for j in range(columns)]
    step = columns + 1
    return np.array(points), [t for c in corners for t in ([c, c + step, c + step + 1], [c, c + step + 1, c + 1])]


def ring(u, v, major, minor, sweep):
    a, b = 2 * math.pi * u, sweep * (v - 0.5)
    reach = major + minor * math.cos(b)
    return [reach * math.cos(a), reach * math.sin(a), minor * math.sin(b)]


def cube():
    points = np.array([[x, y, z] for x in (-0.6, 0.6) for y in (-0.6, 0.6) for z in (-0.6, 0.6)])
    quads = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
    return points, [t for a, b, c, d in quads for t in ([a, b, c], [a, c, d])]


OPEN = {
    "triangle": (np.array([[0, 0.8, 0], [-0.8, -0.6, 0], [0.8, -0.6, 0]]), [[0, 1, 2]]),
    "quad": grid(lambda u, v: [1.4 * u - 0.7, 1.4 * v - 0.7, 0], 1, 1),
    "hills": grid(lambda u, v: [1.4 * u - 0.7, 1.4 * v - 0.7, 0.12 * math.sin(7 * u) * math.cos(5 * v)], 6, 6),
}
CLOSED = {
    "cube": cube(),
    "sphere": grid(lambda u, v: ring(u, v, 0, 1, math.pi), 8, 6),
    "torus": grid(lambda u, v: ring(u, v, 0.7, 0.3, 2 * math.pi), 10, 6),
}


@dataclass
class Draw:
    convention: str
    shape: str
    points: np.ndarray
    triangles: list
    model: np.ndarray
    view: np.ndarray
    lens: Lens
    state: dict
    intent: dict
    distance: float
    radius: float
    needs_intent: bool = False
    spoilers: list = field(default_factory=list)  # what befalls the finished matrices

    @property
    def preset(self):
        return PRESETS[self.convention]

    def matrices(self):
        matrices = {"model": self.model.copy(), "view": self.view.copy(), "projection": self.lens.matrix()}
        for spoil in self.spoilers:
            spoil(matrices)
        return matrices


def pick(rng, choices):
    choices = list(choices)
    return choices[rng.integers(len(choices))]


def other_winding(winding):
    return "cw" if winding == "ccw" else "ccw"


def random_lens(rng, preset, aspect, radius, distance):
    near = (distance - 1.5 * radius) * pick(rng, [0.01, 0.03, 0.1, 0.3, 0.8])
    far = (distance + 1.5 * radius) * pick(rng, [1.1, 3, 20, 200])
    lens = Lens(preset.forward, preset.lowest_z, -1 if preset.negates_y else 1, aspect, near, far)
    if rng.random() < 0.2:
        lens.height = radius * rng.uniform(2, 6)
    else:
        lens.radians = math.radians(pick(rng, [30, 40, 45, 50, 60, 70, 75, 90, rng.uniform(25, 100)]))
        lens.far = math.inf if rng.random() < 0.15 else far
    lens.shift = tuple(rng.uniform(-0.4, 0.4, 2)) if rng.random() < 0.25 else (0, 0)
    lens.reversed = rng.random() < 0.25
    return lens


def right_draw(rng):
    convention = pick(rng, PRESETS)
    preset = PRESETS[convention]
    shape = pick(rng, [*OPEN, *CLOSED])
    points, triangles = (OPEN | CLOSED)[shape]
    width, height = pick(rng, SIZES)
    radius = pick(rng, [0.2, 1, 1, 1, 3, 40])
    distance = radius * rng.uniform(2.5, 7)
    lens = random_lens(rng, preset, width / height, radius, distance)

    target = rng.uniform(-3, 3, 3) * radius * (rng.random() < 0.7)
    bearing = unit(rng.normal(size=3) * [1, 0.4, 1]) if rng.random() < 0.8 else np.array([0, 0, -preset.forward])
    eye = target + distance * bearing
    view = look_at(preset, eye, target)

    # The model is placed in view space: facing the camera if it is open, and sometimes across an edge of the frustum.
    size = pick(rng, [1, 1, 0.01, 250])
    half = distance * math.tan(lens.radians / 2) if lens.radians else lens.height / 2
    place = np.array([rng.uniform(-0.3, 0.3), rng.uniform(-0.3, 0.3), 0]) * half * min(lens.aspect, 1)
    if rng.random() < 0.25:
        place[0] = (pick(rng, [-1, 1]) - lens.shift[0]) * half * lens.aspect
    place[2] = preset.forward * distance
    facing = np.linalg.inv(look_at(PRESETS["opengl"], [0, 0, 0], place if lens.radians else [0, 0, preset.forward]))
    turn = rotation(rng.normal(size=3), rng.uniform(0, 0.6 if shape in OPEN else 6))
    stretch = rng.uniform(0.6, 1, 3) if rng.random() < 0.4 else np.ones(3)
    stretch[0] *= -1 if rng.random() < 0.25 else 1
    model = np.linalg.inv(view) @ translation(place) @ facing @ turn @ np.diag([*(stretch * radius / size), 1])

    mirrored = np.linalg.det(view @ model) * preset.forward * preset.up > 0
    state = {"viewport": [0, height, width, -height] if preset.flips_viewport else [0, 0, width, height]}
    if rng.random() < 0.7:
        state["cull"] = "back"
    if ("cw" if mirrored else "ccw") != preset.front:
        if rng.random() < 0.5:
            state["front_face"] = other_winding(preset.front)
        else:
            triangles = [t[::-1] for t in triangles]
    if lens.reversed:
        state |= {"depth_test": pick(rng, ["greater", "greater_equal"]), "depth_clear": 0}
    elif rng.random() < 0.3:
        state |= {"depth_test": pick(rng, ["less", "less_equal"]), "depth_clear": 1}
    if rng.random() < 0.4:
        state["target"] = [width, height]
    if rng.random() < 0.2:
        state["scissor"] = [2, 3, width - 4, height - 5]
    intent = {"near": lens.near, "far": lens.far, "eye": list(eye), "target": list(target)}
    intent |= {"fov_degrees": math.degrees(lens.radians)} if lens.radians else {}
    return Draw(convention, shape, points * size, triangles, model, view, lens, state, intent, distance, radius)


def cut_by_a_plane(rng, draw):
    """Moves the near or the far plane into the geometry, which is no mistake."""
    name = pick(rng, ["near", "far"])
    draw.intent[name] = draw.distance + draw.radius * (-0.02 if name == "near" else 0.1)
    setattr(draw.lens, name, draw.intent[name])


def unusual_but_right(rng, draw):
    width, height = draw.state["viewport"][2], abs(draw.state["viewport"][3])
    choice = rng.integers(12)
    if choice == 0:
        cut_by_a_plane(rng, draw)
    elif choice == 1:  # one of four screens
        draw.state["viewport"][0] += width
        draw.state["target"] = [2 * width, 2 * height]
        draw.state.pop("scissor", None)
    elif choice == 2:
        draw.state["depth_range"] = [0.1, 0.9]
    elif choice == 3 and draw.convention == "vulkan":  # the flip is moved to the viewport
        draw.lens.y_sign = 1
        draw.state["viewport"] = [0, height, width, -height]
    elif choice in (4, 5, 6):  # one matrix holds two, or all three
        draw.intent.pop("eye"), draw.intent.pop("target")
        if choice != 4 and not draw.lens.radians:  # an orthographic projection times a move is one with other planes
            draw.intent.clear()
        first, second = [("model", "view"), ("view", "projection"), ("model", "view")][choice - 4]
        draw.spoilers.append(lambda m: m.update({first if choice == 4 else second: m.pop(second) @ m.pop(first)}))
        if choice == 6:
            draw.spoilers.append(lambda m: m.update(projection=m["projection"] @ m.pop("view")))


# ---- Mistakes. Each returns False if this draw cannot have it.


def transposed(rng, draw):
    roles = pick(rng, [ROLES, ["model"], ["view"], ["projection"]])
    draw.spoilers.append(lambda m: m.update({role: m[role].T for role in roles}))
    return roles != ["model"] or np.abs(draw.model[:3, 3]).max() > 0.01


def order(rng, draw):
    draw.state["order"] = [ROLES[int(i)] for i in pick(rng, ["210", "210", "102", "021", "120", "201"])]


def depth_range(rng, draw):
    choice = rng.integers(4)
    if choice == 0:
        draw.state["depth_range"] = pick(rng, [[0, 0], [1, 1], [-1, 1]])
        return
    draw.needs_intent = True
    if choice == 1 and draw.lens.lowest_z == 0:
        squeeze = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0.5, 0.5], [0, 0, 0, 1]])
        draw.spoilers.insert(0, lambda m: m.update(projection=squeeze @ m["projection"]))
    else:
        draw.lens.lowest_z = -1 - draw.lens.lowest_z


def handedness(rng, draw):
    choice = rng.integers(5)
    if choice in (0, 1, 4):
        draw.lens.forward *= -1
    if choice >= 2:
        draw.view = np.diag([1 if choice == 2 else -1, 1, -1, 1]) @ draw.view
    draw.needs_intent |= not draw.lens.radians


def y_flip(rng, draw):
    x, y, width, height = draw.state["viewport"]
    if draw.convention.startswith("vulkan") and rng.random() < 0.5:
        draw.state["viewport"] = [x, y + height, width, -height]
    else:
        draw.lens.y_sign *= -1


def winding(rng, draw):
    choice = rng.integers(4)
    draw.state["cull"] = "front" if choice == 0 else "back"
    if choice == 1:
        draw.state["front_face"] = other_winding(draw.state.get("front_face", draw.preset.front))
    elif choice == 2:
        draw.triangles = [t[::-1] for t in draw.triangles]
    elif choice == 3:
        draw.model = draw.model @ np.diag([-1, 1, 1, 1])


def view_not_inverted(rng, draw):
    draw.view = np.linalg.inv(draw.view)
    draw.needs_intent = True
    return np.abs(draw.view @ draw.view - np.eye(4)).max() > 0.2


def depth_test(rng, draw):
    test, clear = ("less", 1) if draw.lens.reversed else ("greater", 0)
    draw.state |= pick(
        rng,
        [
            {"depth_test": test},
            {"depth_clear": clear},
            {"depth_test": test, "depth_clear": clear},
            {"depth_test": "never"},
        ],
    )


def near_far(rng, draw):
    lens = draw.lens
    choice = rng.integers(6)
    if choice == 0:
        lens.near, lens.far = lens.near / 4, max(draw.distance - 1.5 * draw.radius, lens.near)
    elif choice == 1:
        lens.near, lens.far = draw.distance + 1.5 * draw.radius, lens.far * 3
    elif choice == 2:
        lens.reversed = not lens.reversed
    elif choice == 3:
        lens.near = 0
    elif choice == 4:
        lens.near, lens.far = -lens.near, -lens.far
    else:
        lens.far = draw.distance
        draw.needs_intent = True
    return choice < 3 or bool(lens.radians)


def viewport(rng, draw):
    x, y, width, height = draw.state["viewport"]
    draw.state["target"] = [width, abs(height)]
    wrong = [[x, y, 0, 0], [x, y, width, 0], [x + 2 * width, y, width, height], [x, y - abs(height), width, height]]
    wrong += [[x, 0, width, -abs(height)]] * 3 * draw.convention.startswith("vulkan")
    wrong += [[x, y * 2, width * 2, height * 2]]
    draw.state["viewport"] = pick(rng, wrong)


def scissor(rng, draw):
    draw.state["scissor"] = pick(rng, [[0, 0, 0, 0], [0, 0, 900, 0], [2000, 0, 100, 100], [-50, -50, 50, 50]])


def aspect(rng, draw):
    meant = draw.lens.aspect
    draw.lens.aspect = pick(rng, [1 / meant, 1, 16 / 9, 4 / 3, max(math.floor(meant), 1)])
    return abs(math.log(draw.lens.aspect / meant)) > 0.1


def degrees(rng, draw):
    meant = draw.lens.radians
    draw.lens.radians = pick(rng, [math.degrees(meant), math.degrees(meant), math.radians(meant)])
    draw.needs_intent = True
    return meant > 0 and abs(math.tan(draw.lens.radians / 2) / math.tan(meant / 2) - 1) > 0.1


def non_finite(rng, draw):
    role, value = pick(rng, [*ROLES, "vertex"]), pick(rng, [math.nan, math.inf])
    if role == "vertex":
        draw.points = draw.points.copy()
        draw.points[draw.triangles[-1][1], rng.integers(3)] = value
    else:
        where = pick(rng, [(0, 0), (1, 1), (2, 3), (slice(0, 2),), (slice(0, 3),)])
        draw.spoilers.append(lambda m: m[role].__setitem__(where, value))


MISTAKES = {
    plant.__name__.replace("_", "-"): plant
    for plant in (
        *(transposed, order, depth_range, handedness, y_flip, winding, view_not_inverted),
        *(depth_test, near_far, scissor, aspect, degrees, non_finite, viewport),
    )
}


def wrong_draw(rng, codes):
    while True:
        draw = right_draw(rng)
        spoiled = copy.deepcopy(draw)
        if all(MISTAKES[code](rng, spoiled) in (None, True) for code in sorted(codes, key=list(MISTAKES).index)):
            return spoiled


def describe(rng, draw, mesh_path):
    """The draw as a user might write it down. It may write the mesh."""
    vectors = pick(rng, ["row", "column", None])
    layout = pick(rng, ["rows", "columns", None, None])
    digits = pick(rng, ["r", "r", ".9g", ".6f", ".4f", ".4g", ".6g"])
    matrices = draw.matrices()
    if digits == ".4f" and (draw.radius != 1 or np.abs(draw.points).max() > 2 or not draw.lens.radians):
        digits = ".6g"  # as nobody would paste numbers that are mostly zeros
    description = {"convention": draw.convention, **draw.state}
    description |= {"vectors": vectors} if vectors else {}
    description |= {"layout": layout} if layout else {}
    for role, matrix in matrices.items():
        paper = matrix.T if (vectors or draw.preset.vectors) == "row" else matrix
        rows = [[x if digits == "r" else float(format(x, digits)) for x in row] for row in paper.tolist()]
        flat = np.array(rows).flatten("F" if layout == "columns" else "C").tolist()
        description[role] = flat if layout else rows
    if draw.needs_intent or rng.random() < 0.4:
        description["intent"] = draw.intent
    form = rng.integers(3)
    if form == 0 and np.isfinite(draw.points).all():
        lines = [f"v {x} {y} {z}" for x, y, z in draw.points.tolist()]
        mesh_path.write_text("\n".join(lines + [f"f {a + 1} {b + 1} {c + 1}" for a, b, c in draw.triangles]) + "\n")
        return description | {"mesh": mesh_path.name}
    if form == 1:
        return description | {"vertices": draw.points.tolist(), "indices": draw.triangles}
    return description | {"vertices": draw.points[np.ravel(draw.triangles)].tolist()}
