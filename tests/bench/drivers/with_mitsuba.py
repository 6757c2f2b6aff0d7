"""The benchmark scenes in Mitsuba 3, vectorized by its LLVM variant.

Only its kernels are timed, not their tracing and compiling. Its sun has no width, its lamps shine
from their fronts only, and its metal, plastic and glass only approach luaray's.
"""
import glob
import os
import sys
import time

import numpy as np

from job import GLASS_IOR, MAX_DEPTH, Job, ggx_alpha

# setup.sh installs LLVM beside this Python, where Dr.Jit does not look.
for library in glob.glob(sys.prefix + "/lib/libLLVM.so*"):
    os.environ.setdefault("DRJIT_LIBLLVM_PATH", library)

import drjit as dr
import mitsuba as mi

job = Job()
mi.set_variant("llvm_ad_rgb")
dr.set_thread_count(job.threads)
dr.set_flag(dr.JitFlag.KernelHistory, True)


def rgb(color):
    return {"type": "rgb", "value": list(color)}


def bsdf(kind, color, roughness, texture):
    if kind == "glass":
        return {"type": "dielectric", "int_ior": GLASS_IOR, "ext_ior": 1.0}
    color = {"type": "bitmap", "filename": texture} if texture else rgb(color)
    if kind in ("diffuse", "emissive"):
        front = {"type": "diffuse", "reflectance": color if kind == "diffuse" else 0.0}
    elif kind == "fuzzy":
        front = {"type": "roughconductor", "distribution": "ggx", "specular_reflectance": color,
                 "alpha": max(ggx_alpha(roughness), 1e-3)}
    else:
        front = {"type": "principled", "base_color": color, "roughness": roughness,
                 "metallic": {"plastic": 0.0, "metal": 1.0}[kind]}
    return {"type": "twosided", "bsdf": front}


def sky(color):
    if color != "gradient":
        return {"type": "constant", "radiance": rgb(color)}
    height = np.cos(np.linspace(0, np.pi, 32))[:, None, None]
    texels = np.repeat(height * (-0.25, -0.15, 0) + (0.75, 0.85, 1), 4, axis=1)
    return {"type": "envmap", "bitmap": mi.Bitmap(texels.astype(np.float32))}


def sensor(view):
    made = {
        "type": "perspective", "fov": view.fov, "fov_axis": "y", "near_clip": 1e-4,
        "to_world": mi.ScalarTransform4f().look_at(view.eye, view.target, view.up),
        "film": {"type": "hdrfilm", "width": job.width, "height": job.height, "rfilter": {"type": "box"}},
        "sampler": {"type": "multijitter", "sample_count": job.samples},
    }
    if view.lens_radius:
        made.update(type="thinlens", aperture_radius=view.lens_radius, focus_distance=view.focus)
    return made


def load_scene():
    items, materials = [sensor(job.camera), {"type": "path", "max_depth": MAX_DEPTH}], {}

    def add_shape(material, **shape):
        if material not in materials:
            materials[material] = mi.load_dict(bsdf(*material))
        if material[0] == "emissive":
            shape["emitter"] = {"type": "area", "radiance": rgb(material[1])}
        items.append({**shape, "bsdf": materials[material]})

    for mesh in job.meshes:
        add_shape(mesh.material, type="obj", filename=mesh.path, face_normals=not mesh.smooth)
    for sphere in job.spheres:
        add_shape(sphere.material, type="sphere", center=sphere.center, radius=sphere.radius)
    for sun in job.suns:
        items.append({"type": "directional", "direction": sun.direction, "irradiance": rgb(sun.irradiance)})
    if job.sky:
        items.append(sky(job.sky))
    return mi.load_dict({"type": "scene", **{f"item{i}": item for i, item in enumerate(items)}})


def main():
    started = time.perf_counter()
    scene = load_scene()

    def render(seed):
        dr.kernel_history_clear()
        pixels = np.array(mi.render(scene, seed=seed))
        wall = sum(kernel["execution_time"] for kernel in dr.kernel_history()) / 1000
        return pixels[::-1], wall, wall * job.threads

    job.measure(time.perf_counter() - started, render)


main()
