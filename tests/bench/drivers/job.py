"""What the Python drivers share: arguments, the scene file, the image file and the result line.

../README.md describes the command line and the formats.
"""
import math
import os
import resource
import sys
from types import SimpleNamespace

import numpy as np

MAX_DEPTH = 50
GLASS_IOR = 1.5


def numbers(text):
    return [float(word) for word in text.split()]


def ggx_alpha(fuzz):
    """GGX with this width has the same median deflection as the book's fuzzy metal."""
    return 0.3 * fuzz


class Job:
    def __init__(self):
        self.variant, source, *counts = sys.argv[1:8]
        self.width, self.height, self.samples, self.threads, self.seed = map(int, counts)
        self.outputs = sys.argv[8:]
        self.folder = os.path.dirname(os.path.abspath(source))
        self.meshes, self.spheres, self.suns, self.clouds = [], [], [], []
        self.camera = self.sky = None
        with open(source) as file:
            for line in filter(str.strip, file):
                word, *fields = line.rstrip("\r\n").split("\t")
                getattr(self, "read_" + word)(*fields)

    def read_camera(self, eye, target, up, fov, _, lens="0 1"):
        defocus_angle, focus = numbers(lens)
        self.camera = SimpleNamespace(
            eye=numbers(eye), target=numbers(target), up=numbers(up), fov=float(fov), focus=focus,
            lens_radius=focus * math.tan(math.radians(defocus_angle / 2)))

    def material(self, kind, color, roughness, texture="-"):
        """A tuple, so that equal materials can be shared."""
        path = None if texture == "-" else os.path.join(self.folder, texture)
        return kind, tuple(numbers(color)), float(roughness), path

    def read_mesh(self, path, kind, color, roughness, texture, shading):
        self.meshes.append(SimpleNamespace(
            path=os.path.join(self.folder, path), smooth=shading == "smooth",
            material=self.material(kind, color, roughness, texture)))

    def read_sphere(self, center, radius, *material):
        self.spheres.append(SimpleNamespace(
            center=numbers(center), radius=float(radius), material=self.material(*material)))

    def read_sun(self, direction, irradiance, angle):
        self.suns.append(SimpleNamespace(
            direction=numbers(direction), irradiance=numbers(irradiance), angle=float(angle)))

    def read_cloud(self, density, albedo):
        self.clouds.append(SimpleNamespace(density=float(density), albedo=numbers(albedo)))

    def read_sky(self, color):
        self.sky = color if color == "gradient" else numbers(color)

    def measure(self, build_seconds, render):
        """`render(seed)` gives RGB pixels with the bottom row first, wall seconds and CPU seconds."""
        seconds = []
        for i, path in enumerate(self.outputs):
            pixels, *spent = render(self.seed + i)
            seconds.append(spent)
            with open(path, "wb") as file:
                file.write(b"PF\n%d %d\n-1.0\n" % (self.width, self.height))
                file.write(np.ascontiguousarray(pixels, "<f4").tobytes())
        wall, cpu = np.mean(seconds, axis=0)
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"build_s={build_seconds} render_s={wall} cpu_s={cpu} rays=0 peak_mb={peak_mb}")


def read_obj(path):
    """Points, triangles, and for each corner of these its uv and its normal, or None for either."""
    lists, corners = {"v": [], "vt": [], "vn": []}, []
    with open(path) as file:
        for word, *rest in filter(None, map(str.split, file)):
            if word == "f":
                face = [[int(i or 0) - 1 for i in (corner + "//").split("/")[:3]] for corner in rest]
                for i in range(2, len(face)):
                    corners += face[0], face[i - 1], face[i]
            elif word in lists:
                lists[word].append(rest[:2 if word == "vt" else 3])
    corners = np.array(corners, np.int32)
    points, uvs, normals = (np.array(values, np.float32) for values in lists.values())
    return SimpleNamespace(
        points=points, triangles=np.ascontiguousarray(corners[:, 0].reshape(-1, 3)),
        uvs=uvs[corners[:, 1]] if len(uvs) else None,
        normals=normals[corners[:, 2]] if len(normals) else None)
