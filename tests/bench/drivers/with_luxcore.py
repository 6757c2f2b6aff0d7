"""Meshes of diffuse, glass and emissive materials in LuxCore.

Variants: `bidir` is its bidirectional tracer. `light` is its path tracer, with light tracing for the
caustics that the camera sees directly. `cache` adds the caustic cache for the others.

Its preparation, photons included, is not timed: it takes seconds whatever the picture's size.
"""
import math
import time

import numpy as np
import pyluxcore as lux

from job import GLASS_IOR, MAX_DEPTH, Job, read_obj

job = Job()

PATHS_AND_LIGHT_TRACING = {
    "renderengine.type": "PATHCPU",
    **{"path.pathdepth." + kind: MAX_DEPTH for kind in ("total", "diffuse", "glossy", "specular")},
    "path.hybridbackforward.enable": True,
}
VARIANTS = {
    "bidir": {"renderengine.type": "BIDIRCPU", "path.maxdepth": MAX_DEPTH, "light.maxdepth": MAX_DEPTH},
    "light": PATHS_AND_LIGHT_TRACING,
    "cache": {
        **PATHS_AND_LIGHT_TRACING,
        "path.photongi.caustic.enabled": True,
        "path.photongi.caustic.lookup.radius": 0.03,
        "path.photongi.caustic.maxsize": 20000,
        "path.photongi.caustic.updatespp": 0,
        "path.photongi.photon.maxcount": job.width * job.height * job.samples // 4,
        "path.photongi.photon.maxdepth": 12,
    },
}


def properties(values, prefix=""):
    made = lux.Properties()
    for name, value in values.items():
        made.Set(lux.Property(prefix + name, value))
    return made


def material(kind, color, *_):
    return {
        "diffuse": {"type": "matte", "kd": list(color)},
        "glass": {"type": "glass", "interiorior": GLASS_IOR, "exteriorior": 1.0},
        "emissive": {"type": "matte", "kd": [0.0] * 3, "emission": list(color), "emission.normalizebycolor": False},
    }[kind]


def load_scene():
    scene, view = lux.Scene(), job.camera
    for i, mesh in enumerate(job.meshes):
        name, obj, normals = f"mesh{i}", read_obj(mesh.path), None
        if mesh.smooth:
            normals = np.zeros_like(obj.points)
            normals[obj.triangles.ravel()] = obj.normals
        scene.DefineMeshExt(name, obj.points, obj.triangles.astype(np.uint32), normals)
        scene.Parse(properties(material(*mesh.material), f"scene.materials.{name}."))
        scene.Parse(properties({"shape": name, "material": name}, f"scene.objects.{name}."))
    longer_side = max(job.width / job.height, 1) * math.tan(math.radians(view.fov / 2))
    scene.Parse(properties({
        "lookat.orig": view.eye, "lookat.target": view.target, "up": view.up,
        "fieldofview": 2 * math.degrees(math.atan(longer_side)),
    }, "scene.camera."))
    return scene


def steady_seconds(session):
    """Renders, and gives the wall and CPU time of all samples at the pace of the last three quarters."""
    def progress(count):
        return np.array([count, time.perf_counter(), time.process_time()])

    marks = [progress(0)]
    session.Start()
    while not session.HasDone():
        time.sleep(0.03)
        session.UpdateStats()
        count = session.GetStats().Get("stats.renderengine.total.samplecount").GetFloat()
        if count > marks[-1][0]:
            marks.append(progress(count))
    session.Stop()
    total = marks[-1][0]
    first = next((mark for mark in marks[:-1] if mark[0] >= total / 4), marks[0])
    count, *seconds = marks[-1] - first
    return np.array(seconds) * total / count


def render(scene, seed):
    session = lux.RenderSession(lux.RenderConfig(properties({
        "film.width": job.width, "film.height": job.height, "film.filter.type": "NONE",
        "film.imagepipelines.0.0.type": "NOP",
        "film.outputs.0.type": "RGB", "film.outputs.0.filename": "unused.exr",
        "sampler.type": "SOBOL", "sampler.sobol.adaptive.strength": 0.0,
        "native.threads.count": job.threads, "renderengine.seed": seed + 1,
        "path.russianroulette.depth": 8,  # its default of 3 ends paths inside the glass
        "batch.haltspp": [job.samples, 0],
        **VARIANTS[job.variant],
    }), scene))
    wall, cpu = steady_seconds(session)
    pixels = np.zeros(job.width * job.height * 3, np.float32)
    session.GetFilm().GetOutputFloat(lux.FilmOutputType.RGB, pixels)
    return pixels, wall, cpu


def main():
    lux.Init()
    started = time.perf_counter()
    scene = load_scene()
    job.measure(time.perf_counter() - started, lambda seed: render(scene, seed))


main()
