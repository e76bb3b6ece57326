"""Has Blender export one scene as GLB and by each of its OBJ exporters, into this folder.

    blender --background --factory-startup --python-exit-code 1 --python tests/cli/blender/record.py

The files here are Blender 3.4.1's. The scene is a grid of domes, each with a material that shows one feature.
"""

import math
from pathlib import Path

import bpy

FOLDER = Path(__file__).resolve().parent
ORANGE = (0.577580, 0.127438, 0.031896, 1)
COLUMNS = 5
Rgba = tuple[float, float, float, float]


def image(name: str, left: Rgba, right: Rgba, space: str = "Non-Color") -> bpy.types.Image:
    made = bpy.data.images.new(name, 8, 8, alpha=True)
    made.colorspace_settings.name = space
    made.pixels = (left * 4 + right * 4) * 8
    made.filepath_raw = str(FOLDER / f"{name}.png")
    made.save()
    return made


WOOD = image("wood", (0.9, 0.6, 0.2, 1), (0.2, 0.4, 0.8, 1), "sRGB")
LEAF = image("leaf", (0.1, 0.8, 0.2, 1), (0.1, 0.8, 0.2, 0), "sRGB")
ROUGH = image("rough", (0.2, 0.2, 0.2, 1), (0.8, 0.8, 0.8, 1))
METAL = image("metal", (1, 1, 1, 1), (0.2, 0.2, 0.2, 1))
NORMALS = image("normals", (0.8, 0.5, 0.9, 1), (0.5, 0.2, 0.9, 1))

# Inputs of the Principled BSDF. A pair is the socket's own value, and the image that is plugged in over it.
MATERIALS = {
    "glossy": {"Base Color": ORANGE, "Roughness": 0.2},
    "matte": {"Base Color": (0.02, 0.3, 0.1, 1), "Roughness": 0.9},
    "default": {},
    "metal": {"Base Color": ORANGE, "Metallic": 1.0, "Roughness": 0.35},
    "half_metal": {"Base Color": ORANGE, "Metallic": 0.5},
    "textured": {"Base Color": (ORANGE, WOOD)},
    "rough_map": {"Base Color": ORANGE, "Roughness": (0.5, ROUGH)},
    "metal_map": {"Base Color": ORANGE, "Metallic": (0.0, METAL), "Roughness": 0.3},
    "both_maps": {"Base Color": ORANGE, "Metallic": (0.3, METAL), "Roughness": (0.5, ROUGH)},
    "normal_map": {"Base Color": ORANGE, "Normal": (None, NORMALS)},
    "glowing": {"Base Color": (0, 0, 0, 1), "Emission": (0.05, 0.2, 0.4, 1), "Emission Strength": 1.5},
    "glow_map": {"Base Color": (0, 0, 0, 1), "Emission": ((0.3, 0, 0, 1), WOOD)},
    "faint": {"Base Color": ORANGE, "Alpha": 0.4},
    "cut_out": {"Base Color": (ORANGE, LEAF), "Alpha": (0.5, LEAF)},
    "coated": {"Base Color": ORANGE, "Clearcoat": 1.0, "Clearcoat Roughness": 0.1},
    "no_specular": {"Base Color": ORANGE, "Specular": 0.0, "Roughness": 0.3},
    "glass": {"Base Color": ORANGE, "Transmission": 0.75},
    "painted": {"Base Color": (1, 1, 1, 1)},
}


def plug(material: bpy.types.Material, socket: bpy.types.NodeSocket, source: bpy.types.Image) -> None:
    nodes, links = material.node_tree.nodes, material.node_tree.links
    texture = nodes.new("ShaderNodeTexImage")
    texture.image = source
    output = texture.outputs["Alpha" if socket.name == "Alpha" else "Color"]
    if socket.name == "Normal":
        normal_map = nodes.new("ShaderNodeNormalMap")
        links.new(output, normal_map.inputs["Color"])
        output = normal_map.outputs["Normal"]
    links.new(output, socket)


def make_material(name: str) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    material.blend_method = {"faint": "BLEND", "cut_out": "CLIP"}.get(name, "OPAQUE")
    for key, value in MATERIALS[name].items():
        socket = material.node_tree.nodes["Principled BSDF"].inputs[key]
        own, source = value if isinstance(value, tuple) and len(value) == 2 else (value, None)
        if own is not None:
            socket.default_value = own
        if source:
            plug(material, socket, source)
    return material


def add_dome(name: str, column: int, row: int) -> None:
    """A square that faces the front, with normals that lean outward."""
    corners = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([(2 * column + x, 0, -2 * row + y) for x, y in corners], [], [(0, 1, 2, 3)])
    mesh.uv_layers.new()
    mesh.use_auto_smooth = mesh.polygons[0].use_smooth = True
    mesh.normals_split_custom_set([(x / 2, -math.sqrt(0.5), y / 2) for x, y in corners])
    if name == "painted":
        for corner in mesh.color_attributes.new("paint", "FLOAT_COLOR", "POINT").data:
            corner.color = ORANGE
        mesh.color_attributes.active_color_index = mesh.color_attributes.render_color_index = 0
    mesh.materials.append(make_material(name))
    bpy.context.collection.objects.link(bpy.data.objects.new(name, mesh))


bpy.data.batch_remove(bpy.data.objects)
for number, key in enumerate(MATERIALS):
    add_dome(key, number % COLUMNS, number // COLUMNS)
bpy.ops.export_scene.gltf(filepath=str(FOLDER / "scene.glb"))
for stem, physical in ("plain", False), ("physical", True):
    path = str(FOLDER / f"{stem}.obj")
    bpy.ops.wm.obj_export(filepath=path, path_mode="STRIP", export_colors=True, export_pbr_extensions=physical)
bpy.ops.preferences.addon_enable(module="io_scene_obj")
bpy.ops.export_scene.obj(filepath=str(FOLDER / "legacy.obj"), path_mode="STRIP")
