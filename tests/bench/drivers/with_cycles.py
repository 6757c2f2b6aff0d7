"""The benchmark scenes in Blender's Cycles.

Variants: `plain` (with the light tree), `no-tree`, `guided` (path guiding) and `manifold` (shadow
caustics). Nothing is clamped or blurred. A one-sample render is subtracted from the timed one.

Opaque spheres are point clouds. A ray cannot hit a point from inside, so glass spheres are instances
of a smooth mesh. Metal is GGX and glass has exact Fresnel terms, so both only approach the book's.
"""
import functools
import math
import os
import tempfile
import time

import bpy
import bmesh  # importable only after bpy
import numpy as np
from mathutils import Matrix, Vector

from job import GLASS_IOR, MAX_DEPTH, Job, ggx_alpha, read_obj

job = Job()
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene


def place(data):
    item = bpy.data.objects.new("item", data)
    scene.collection.objects.link(item)
    return item


def aim(item, eye, back, up):
    back = back.normalized()
    right = Vector(up).cross(back).normalized()
    item.matrix_world = Matrix.Translation(eye) @ Matrix((right, back.cross(right), back)).transposed().to_4x4()


def connect(tree, socket, value):
    if isinstance(value, bpy.types.NodeSocket):
        tree.links.new(value, socket)
    else:
        socket.default_value = (*value, 1) if socket.type == "RGBA" else value


def node(tree, kind, inputs=(), **properties):
    """Adds a shader node, and returns its outputs. `inputs` has a value or a socket for each name."""
    made = tree.nodes.new("ShaderNode" + kind)
    for name, value in properties.items():
        setattr(made, name, value)
    for name, value in dict(inputs).items():
        connect(tree, made.inputs[name], value)
    return made.outputs


def multiply_add(tree, a, b, c, clamp=False):
    return node(tree, "Math", enumerate((a, b, c)), operation="MULTIPLY_ADD", use_clamp=clamp)[0]


def fbm(tree, scale):
    """Five octaves, from 0 to 1."""
    position = node(tree, "NewGeometry")["Position"]
    return node(tree, "TexNoise", {"Vector": position, "Scale": scale, "Detail": 4})[0]


def new_material(make_shader, slot="Surface"):
    material = bpy.data.materials.new("material")
    tree = material.node_tree
    tree.nodes.clear()
    node(tree, "OutputMaterial", {slot: make_shader(tree)[0]})
    return material


def surface_shader(tree, kind, color, roughness, texture):
    if texture:
        color = node(tree, "TexImage", image=bpy.data.images.load(texture, check_existing=True))[0]
    if kind == "noise":
        amount = multiply_add(tree, fbm(tree, 4), 3, -1, clamp=True)
        color = node(tree, "VectorMath", {0: color, "Scale": amount}, operation="SCALE")[0]
    if kind in ("diffuse", "noise"):
        return node(tree, "BsdfDiffuse", {"Color": color})
    if kind == "emissive":
        return node(tree, "Emission", {"Color": color})
    if kind == "glass":
        return node(tree, "BsdfGlass", {"Color": (1, 1, 1), "IOR": GLASS_IOR, "Roughness": 0}, distribution="GGX")
    if kind == "fuzzy":
        return node(tree, "BsdfAnisotropic", {"Color": color, "Roughness": roughness}, distribution="GGX")
    inputs = {"Base Color": color, "Roughness": roughness, "Metallic": {"plastic": 0, "metal": 1}[kind]}
    return node(tree, "BsdfPrincipled", inputs)


@functools.cache
def surface(material):
    return new_material(lambda tree: surface_shader(tree, *material))


def add_mesh(source):
    obj, mesh = read_obj(source.path), bpy.data.meshes.new("mesh")
    mesh.from_pydata(obj.points.tolist(), [], obj.triangles.tolist(), shade_flat=not source.smooth)
    if obj.uvs is not None:
        mesh.uv_layers.new().uv.foreach_set("vector", obj.uvs.ravel())
    if source.smooth and obj.normals is not None:
        mesh.normals_split_custom_set(obj.normals.tolist())
    mesh.materials.append(surface(source.material))
    item, kind = place(mesh), source.material[0]
    if job.variant == "manifold":
        item.cycles.is_caustics_caster = kind == "glass" and source.smooth
        item.cycles.is_caustics_receiver = kind == "diffuse"


def add_area_light(source):
    """A rectangular lamp, from a mesh of one quad. Only lights can cast shadow caustics."""
    corner, along, across, _ = map(Vector, read_obj(source.path).points)
    u, v, radiance = along - corner, across - corner, source.material[1]
    light = bpy.data.lights.new("lamp", "AREA")
    light.shape, light.size, light.size_y = "RECTANGLE", u.length, v.length
    light.energy = math.pi * max(radiance) * u.length * v.length
    light.color = [x / max(radiance) for x in radiance]
    light.cycles.is_caustics_light = True
    aim(place(light), corner + (u + v) / 2, v.cross(u), v)


def add_points(kind):
    spheres = [sphere for sphere in job.spheres if sphere.material[0] == kind]
    cloud = bpy.data.pointclouds.new("points")
    cloud.resize(len(spheres))

    def store(name, data_type, field, values):
        attribute = cloud.attributes.get(name) or cloud.attributes.new(name, data_type, "POINT")
        attribute.data.foreach_set(field, np.array(values, np.float32).ravel())

    def shader(tree):
        tint, rough = (node(tree, "Attribute", attribute_name=name) for name in ("tint", "rough"))
        return surface_shader(tree, kind, tint["Color"], rough["Fac"], None)

    store("position", "FLOAT_VECTOR", "vector", [sphere.center for sphere in spheres])
    store("radius", "FLOAT", "value", [sphere.radius for sphere in spheres])
    store("tint", "FLOAT_VECTOR", "vector", [sphere.material[1] for sphere in spheres])
    store("rough", "FLOAT", "value", [math.sqrt(ggx_alpha(sphere.material[2])) for sphere in spheres])
    cloud.materials.append(new_material(shader))
    place(cloud)


def primitive(create, material, **size):
    shape, mesh = bmesh.new(), bpy.data.meshes.new("primitive")
    create(shape, **size)
    shape.to_mesh(mesh)
    mesh.materials.append(material)
    return mesh


def add_glass_spheres():
    ball = primitive(bmesh.ops.create_icosphere, surface(("glass", None, 0, None)), subdivisions=5, radius=1)
    ball.shade_smooth()
    for sphere in job.spheres:
        if sphere.material[0] == "glass":
            place(ball).matrix_world = Matrix.Translation(sphere.center) @ Matrix.Scale(sphere.radius, 4)


def add_cloud(cloud):
    def shader(tree):
        distance = node(tree, "VectorMath", {0: node(tree, "NewGeometry")["Position"]}, operation="LENGTH")["Value"]
        amount = multiply_add(tree, fbm(tree, 3), 6, multiply_add(tree, distance, -4, -0.2), clamp=True)
        density = multiply_add(tree, amount, cloud.density, 0)
        return node(tree, "VolumePrincipled", {"Color": cloud.albedo, "Density": density})

    place(primitive(bmesh.ops.create_cube, new_material(shader, "Volume"), size=2))


def add_camera(view):
    camera = bpy.data.cameras.new("camera")
    camera.sensor_fit, camera.clip_start, camera.clip_end = "VERTICAL", 1e-4, 1e6
    camera.lens = camera.sensor_height / 2 / math.tan(math.radians(view.fov / 2))
    if view.lens_radius:
        camera.dof.use_dof, camera.dof.focus_distance = True, view.focus
        camera.dof.aperture_fstop = camera.lens / 1000 / (2 * view.lens_radius)
    scene.camera = place(camera)
    aim(scene.camera, view.eye, Vector(view.eye) - Vector(view.target), view.up)


def add_sun(sun):
    light = bpy.data.lights.new("sun", "SUN")
    light.energy, light.angle = max(sun.irradiance), math.radians(sun.angle)
    light.color = [x / light.energy for x in sun.irradiance]
    back = -Vector(sun.direction)
    aim(place(light), (0, 0, 0), back, back.orthogonal())


def add_sky(color):
    scene.world = bpy.data.worlds.new("sky")
    tree = scene.world.node_tree
    if color == "gradient":
        scene.world.cycles.sampling_method = "NONE"  # outdoors, shadow rays cost more than they save
        height = node(tree, "SeparateXYZ", {0: node(tree, "TexCoord")["Generated"]})["Y"]
        line = enumerate((height, (-0.25, -0.15, 0), (0.75, 0.85, 1)))
        color = node(tree, "VectorMath", line, operation="MULTIPLY_ADD")[0]
    connect(tree, tree.nodes["Background"].inputs["Color"], color)


def configure(render, cycles):
    render.engine, render.threads_mode, render.threads = "CYCLES", "FIXED", job.threads
    render.resolution_x, render.resolution_y, render.resolution_percentage = job.width, job.height, 100
    render.image_settings.file_format, render.image_settings.color_depth = "OPEN_EXR", "32"
    render.use_persistent_data = True
    cycles.pixel_filter_type = "BOX"
    cycles.use_adaptive_sampling = cycles.use_denoising = False
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = MAX_DEPTH
    cycles.transmission_bounces = cycles.volume_bounces = MAX_DEPTH
    cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    cycles.min_light_bounces = 4  # earlier Russian roulette adds more noise than it saves time
    cycles.use_light_tree = job.variant != "no-tree"
    cycles.use_guiding = job.variant == "guided"


def timed_render(samples):
    scene.cycles.samples = samples
    scene.update_tag()  # or persistent data keeps the old samples and seed
    wall, cpu = time.perf_counter(), time.process_time()
    bpy.ops.render.render()
    return np.array([time.perf_counter() - wall, time.process_time() - cpu])


def render(seed):
    scene.cycles.seed = seed
    overhead = timed_render(1)
    seconds = (timed_render(job.samples) - overhead) * job.samples / max(job.samples - 1, 1)
    if seconds.min() <= 0:
        raise SystemExit("the render is too short to time; ask for more samples")
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "image.exr")
        bpy.data.images["Render Result"].save_render(path)
        pixels = np.array(bpy.data.images.load(path).pixels[:]).reshape(-1, 4)
    return pixels[:, :3], *seconds


def main():
    for mesh in job.meshes:
        is_light = job.variant == "manifold" and mesh.material[0] == "emissive"
        (add_area_light if is_light else add_mesh)(mesh)
    if job.spheres:
        add_points("diffuse")
        add_points("fuzzy")
        add_glass_spheres()
    for cloud in job.clouds:
        add_cloud(cloud)
    for sun in job.suns:
        add_sun(sun)
    if job.sky:
        add_sky(job.sky)
    add_camera(job.camera)
    configure(scene.render, scene.cycles)
    job.measure(timed_render(1)[0], render)


main()
