-- Balls dropped on a floor: a fixed-step simulation, with motion blur along the simulated paths.
local rt = require "luaray"
local here = arg[0]:match "^(.-)[^/]*$"
local args = rt.args {
  width = 640,
  samples = 64,
  seed = 1,
  output = { "bounce.mp4", help = "an .mp4, .webm or .gif, or frames alone: frames/%04d.png" },
  frames = 120,
  fps = 30,
  only = "",
  shard = "",
  force = false,
}
local GRAVITY, BOUNCINESS = rt.vec3(0, -9.8, 0), 0.8

local scene = rt.scene { background = rt.background.gradient { bottom = 0.7, top = "#a8c0e0" } }
scene:add(rt.light.sun { direction = { -1, -1.6, -0.6 }, irradiance = { 2, 1.8, 1.5 }, angle = 15 })
local tiles = rt.texture.checker { even = 0.55, odd = 0.45 }
scene:add(rt.plane { material = rt.material.lambertian(tiles) })

local random, balls = rt.random(args.seed), {}
local box = { count = 18, min = { -2.5, 1, -1.5 }, max = { 2.5, 3.5, 1.5 }, radius = { 0.2, 0.45 } }
for i, place in ipairs(random:scatter(box)) do
  local paint = rt.material.pbr {
    color = random:pick { "#e03c30", "#f8a820", "#1890a0", "#f0ece4" },
    roughness = 0.15,
  }
  local material = i % 6 == 0 and rt.material.metal "#f0d090" or paint
  local sphere = scene:add(rt.sphere(place.center, place.radius, material))
  balls[i] =
    { sphere = sphere, at = place.center, radius = place.radius, velocity = rt.vec3(0, 0, 0) }
end

local function collide(a, b)
  local gap = b.at - a.at
  local overlap = a.radius + b.radius - gap:length()
  if overlap > 0 then
    local normal = gap:normalize()
    local kick = normal * math.max(0, (a.velocity - b.velocity):dot(normal)) * (1 + BOUNCINESS) / 2
    a.at, a.velocity = a.at - normal * overlap / 2, a.velocity - kick
    b.at, b.velocity = b.at + normal * overlap / 2, b.velocity + kick
  end
end

local function step(dt)
  for i, ball in ipairs(balls) do
    ball.velocity = ball.velocity + GRAVITY * dt
    ball.at = ball.at + ball.velocity * dt
    if ball.at.y < ball.radius and ball.velocity.y < 0 then
      ball.at = rt.vec3(ball.at.x, ball.radius, ball.at.z)
      ball.velocity = ball.velocity * { 0.5, -BOUNCINESS, 0.5 }
    end
    for j = 1, i - 1 do
      collide(ball, balls[j])
    end
  end
end

local camera = rt.camera { lookfrom = { 2, 4, 9 }, lookat = { 0, 1.4, 0 }, vfov = 28 }
local output, video = dofile(here .. "lib/outputs.lua")(args.output)
local counts = rt.animate {
  frames = args.frames,
  fps = args.fps,
  shutter = 0.5,
  output = output,
  video = video,
  only = args.only,
  shard = args.shard,
  force = args.force,
  render = { width = args.width, samples = args.samples, seed = args.seed, clamp = 4 },
  step = step,
  frame = function()
    for _, ball in ipairs(balls) do
      ball.sphere.center = ball.at
    end
    return scene, camera
  end,
}
print(("%s: %d frames rendered, %d reused"):format(args.output, counts.rendered, counts.reused))
