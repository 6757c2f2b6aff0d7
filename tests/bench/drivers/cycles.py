"""The benchmark scenes in Blender Cycles (written for 3.4).

    blender -b --factory-startup -P cycles.py -- SCENE WIDTH SAMPLES THREADS SEED OUT.pfm

Opaque spheres are point clouds. A ray cannot hit a point from inside, so glass spheres are instances
of a smooth mesh. Metal is GGX and glass has exact Fresnel terms, so both only approach the book's.
A one-sample render of the same scene counts as the build, and is subtracted from the timed render.
"""
import math
import os
import resource
import sys
import tempfile
import time

import bmesh
import bpy
import numpy as np
from mathutils import Matrix, Vector

source, *numbers, output = sys.argv[sys.argv.index("--") + 1:]
width, samples, threads, seed = map(int, numbers)
height = width * 9 // 16
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene


def place(data):
    item = bpy.data.objects.new("item", data)
    scene.collection.objects.link(item)
    return item


def new_material(shader, **inputs):
    """An input given as a string is read from the geometry attribute of that name."""
    material = bpy.data.materials.new(shader)
    material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    node = nodes.new("ShaderNode" + shader)
    for name, value in inputs.items():
        if isinstance(value, str):
            attribute = nodes.new("ShaderNodeAttribute")
            attribute.attribute_name = value
            links.new(attribute.outputs["Color" if name == "Color" else "Fac"], node.inputs[name])
        else:
            node.inputs[name].default_value = value
    if shader == "BsdfGlass":
        node.distribution = "SHARP"
    links.new(node.outputs[0], nodes["Material Output"].inputs["Surface"])
    return material


def read_statements(path, keyword):
    """What follows the keyword, for each line that starts with it."""
    with open(path) as file:
        return [line.split(None, 1)[1].rstrip() for line in file if line.startswith(keyword + " ")]


def numbers_in(text, kind=float):
    return [kind(word) for word in text.split()]


def add_mesh(kind, r, g, b, _, path):
    vertices = [numbers_in(line) for line in read_statements(path, "v")]
    faces = [[i - 1 for i in numbers_in(line, int)] for line in read_statements(path, "f")]
    mesh = bpy.data.meshes.new("mesh")
    mesh.from_pydata(vertices, [], faces)
    shader = "Emission" if kind == "emissive" else "BsdfDiffuse"
    mesh.materials.append(new_material(shader, Color=(float(r), float(g), float(b), 1)))
    place(mesh)


def add_points(rows, material):
    """Each row is x y z radius r g b fuzz."""
    rows = np.array(rows, np.float32).reshape(-1, 8)
    mesh = bpy.data.meshes.new("points")
    mesh.from_pydata(rows[:, :3].tolist(), [], [])
    mesh.attributes.new("size", "FLOAT", "POINT").data.foreach_set("value", rows[:, 3].ravel())
    mesh.attributes.new("tint", "FLOAT_VECTOR", "POINT").data.foreach_set("vector", rows[:, 4:7].ravel())
    roughness = np.sqrt(0.3 * rows[:, 7])  # the same median deflection as fuzz
    mesh.attributes.new("rough", "FLOAT", "POINT").data.foreach_set("value", roughness)
    tree = bpy.data.node_groups.new("points", "GeometryNodeTree")
    tree.inputs.new("NodeSocketGeometry", "Geometry")
    tree.outputs.new("NodeSocketGeometry", "Geometry")
    first, size, points, paint, last = map(tree.nodes.new, (
        "NodeGroupInput", "GeometryNodeInputNamedAttribute", "GeometryNodeMeshToPoints",
        "GeometryNodeSetMaterial", "NodeGroupOutput"))
    size.inputs["Name"].default_value = "size"
    paint.inputs["Material"].default_value = material
    tree.links.new(next(o for o in size.outputs if o.enabled), points.inputs["Radius"])
    for a, b in ((first, points), (points, paint), (paint, last)):
        tree.links.new(a.outputs[0], b.inputs[0])
    place(mesh).modifiers.new("points", "NODES").node_group = tree


def add_glass(rows):
    """Each row is x y z radius r g b index."""
    balls = {}
    for *center, radius, _, _, _, index in rows:
        if index not in balls:
            shape, balls[index] = bmesh.new(), bpy.data.meshes.new("ball")
            bmesh.ops.create_icosphere(shape, subdivisions=5, radius=1)
            for face in shape.faces:
                face.smooth = True
            shape.to_mesh(balls[index])
            balls[index].materials.append(new_material("BsdfGlass", Color=(1, 1, 1, 1), IOR=index))
        place(balls[index]).matrix_world = Matrix.Translation(center) @ Matrix.Scale(radius, 4)


def add_camera(eye, target, fov, defocus_angle, focus):
    lens_radius = focus * math.tan(math.radians(defocus_angle / 2))
    camera = bpy.data.cameras.new("camera")
    camera.sensor_fit, camera.clip_end = "VERTICAL", 1e6
    camera.lens = camera.sensor_height / 2 / math.tan(math.radians(fov / 2))
    if lens_radius:
        camera.dof.use_dof, camera.dof.focus_distance = True, focus
        camera.dof.aperture_fstop = camera.lens / 1000 / (2 * lens_radius)
    back = (Vector(eye) - Vector(target)).normalized()
    right = Vector((0, 1, 0)).cross(back).normalized()
    scene.camera = place(camera)
    scene.camera.matrix_world = Matrix.Translation(eye) @ Matrix((right, back.cross(right), back)).transposed().to_4x4()


def add_sky():
    """The gradient is linear in the direction's y, so one multiply-add gives it."""
    scene.world = bpy.data.worlds.new("sky")
    scene.world.use_nodes = True
    scene.world.cycles.sampling_method = "NONE"  # under a smooth sky, shadow rays cost more than they save
    nodes, links = scene.world.node_tree.nodes, scene.world.node_tree.links
    direction, parts, gradient = map(nodes.new, ("ShaderNodeTexCoord", "ShaderNodeSeparateXYZ", "ShaderNodeVectorMath"))
    gradient.operation = "MULTIPLY_ADD"
    gradient.inputs[1].default_value = (-0.25, -0.15, 0)
    gradient.inputs[2].default_value = (0.75, 0.85, 1)
    links.new(direction.outputs["Generated"], parts.inputs[0])
    links.new(parts.outputs["Y"], gradient.inputs[0])
    links.new(gradient.outputs[0], nodes["Background"].inputs["Color"])


def timed_render(count):
    scene.cycles.samples = count
    wall, cpu = time.perf_counter(), time.process_time()
    bpy.ops.render.render()
    return np.array([time.perf_counter() - wall, time.process_time() - cpu])


meshes = [line.split(None, 5) for line in read_statements(source, "mesh")]
for fields in meshes:
    add_mesh(*fields)
spheres = [line.split() for line in read_statements(source, "sphere")]
if spheres:
    def of_kind(kind):
        return [list(map(float, line[:4] + line[5:])) for line in spheres if line[4] == kind]
    add_points(of_kind("lambertian"), new_material("BsdfDiffuse", Color="tint"))
    add_points(of_kind("metal"), new_material("BsdfGlossy", Color="tint", Roughness="rough"))
    add_glass(of_kind("dielectric"))
view = numbers_in(read_statements(source, "camera")[0])
add_camera(view[0:3], view[3:6], *view[6:])
if all(fields[0] != "emissive" for fields in meshes):
    add_sky()

render, cycles = scene.render, scene.cycles
render.engine, render.threads_mode, render.threads = "CYCLES", "FIXED", threads
render.resolution_x, render.resolution_y, render.resolution_percentage = width, height, 100
render.image_settings.file_format, render.image_settings.color_depth = "OPEN_EXR", "32"
cycles.seed, cycles.pixel_filter_type = seed, "BOX"
cycles.use_adaptive_sampling = cycles.use_denoising = False
cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = cycles.transmission_bounces = 50
cycles.sample_clamp_indirect = cycles.blur_glossy = 0
cycles.min_light_bounces = 4  # earlier Russian roulette adds more noise than it saves time

timed_render(1)  # pays for one-time start-up
build = timed_render(1)
wall, cpu = (timed_render(samples) - build) * samples / max(samples - 1, 1)

with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "image.exr")
    bpy.data.images["Render Result"].save_render(path)
    pixels = np.array(bpy.data.images.load(path).pixels[:], "<f4").reshape(-1, 4)
with open(output, "wb") as file:
    file.write(b"PF\n%d %d\n-1.0\n" % (width, height) + pixels[:, :3].tobytes())
peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
print(f"build_s={build[0]} render_s={wall} cpu_s={cpu} rays=0 peak_mb={peak_mb}")
