return {
  ["material.lambertian"] = { albedo = 0.5 },
  ["material.metal"] = { albedo = 0.5 },
  ["material.dielectric"] = {},
  ["material.phong"] = {},
  ["material.pbr"] = {},
  ["material.emissive"] = { radiance = 1 },
  ["material.shadow_catcher"] = {},
  ["material.volume"] = {},
}
