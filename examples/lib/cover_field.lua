-- The spheres of cover.lua as a function, for the examples that build on them.
local rt = require "luaray"
local lambertian, metal = rt.material.lambertian, rt.material.metal
local glass = rt.material.dielectric(1.5)

local function random_material(random)
  local choice = random:float()
  if choice < 0.8 then
    return lambertian(random:vec3() * random:vec3())
  elseif choice < 0.95 then
    return metal(random:vec3(0.5, 1), random:float(0, 0.5))
  end
  return glass
end

-- Returns the scene, and a list of its small spheres.
return function(seed)
  local random, scene, small = rt.random(seed), rt.scene(), {}
  scene:add(rt.sphere({ 0, -1000, 0 }, 1000, lambertian { 0.5, 0.5, 0.5 }))
  scene:add(rt.sphere({ 0, 1, 0 }, 1, glass))
  scene:add(rt.sphere({ -4, 1, 0 }, 1, lambertian { 0.4, 0.2, 0.1 }))
  scene:add(rt.sphere({ 4, 1, 0 }, 1, metal { 0.7, 0.6, 0.5 }))
  for a = -11, 10 do
    for b = -11, 10 do
      local center = rt.vec3(a + 0.9 * random:float(), 0.2, b + 0.9 * random:float())
      if (center - { 4, 0.2, 0 }):length() > 0.9 then
        small[#small + 1] = scene:add(rt.sphere(center, 0.2, random_material(random)))
      end
    end
  end
  return scene, small
end
