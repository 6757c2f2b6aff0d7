-- Each limit in luaray.h is passed by a script that has little memory. The error must name
-- the thing and its limit, so the script was refused and did not just run out.
local support = require "support"

local LIMITS = {}
local function read_limits(path)
  local header = support.read_file(path)
  for name, value in header:gmatch "#define LR_MAX_(%S+) ([^/\n]+)" do
    LIMITS[name] = load("return " .. value)()
  end
  for part in header:gmatch '#include "(.-)"' do
    read_limits(path:match ".*/" .. part)
  end
end
read_limits "include/luaray.h"

-- In a script, `limit` is the limit's value and `ball` a sphere.
local PRELUDE = [[
  local limit, ball = %s, rt.sphere({ 0, 0, -2 }, 1)
  local function render(options, object)
    local scene = rt.scene()
    scene:add(object or ball)
    return rt.render(scene, rt.camera {}, options)
  end
]]

local CASES = {
  { "IMAGE_SIDE", "width", "rt.image(limit + 1, 1)" },
  { "IMAGE_SIDE", "height", "render { width = 1, height = limit + 1 }" },
  { "IMAGE_PIXELS", "pixels", "rt.image(1 << 15, (limit >> 15) + 1)" },
  { "IMAGE_PIXELS", "pixels", "render { width = 1 << 15, height = (limit >> 15) + 1 }" },
  { "SAMPLES", "samples", "render { samples = limit + 1 }" },
  { "SAMPLES", "first_sample", "render { first_sample = limit - 1, samples = 2 }" },
  { "DEPTH", "max_depth", "render { max_depth = limit + 1 }" },
  { "THREADS", "threads", "render { threads = limit + 1 }" },
  {
    "PRIMITIVES",
    "radii",
    [[rt.spheres { centers = { 0, 0, 0 }, radii = ("\0"):rep(4000):rep(limit // 1000 + 1) }]],
    megabytes = 1200, -- string.rep holds two copies
  },
  { "NESTING", "nest", "for _ = 1, limit + 1 do ball = rt.group { ball } end render({}, ball)" },
  {
    "PLACEMENTS",
    "placements",
    "for _ = 1, 50 do ball = rt.group { ball, ball } end render({}, ball)",
  },
  {
    "TEXTURE_NESTING",
    "nest",
    "local t = 0.5 for _ = 1, limit + 2 do t = rt.texture.checker { even = t, odd = t } end",
  },
  { "OCTAVES", "octaves", "rt.texture.noise { octaves = limit + 1 }" },
  {
    "POSES",
    "shutter_steps",
    "rt.animate { frames = 1, shutter = 1, shutter_steps = limit + 1, frame = rt.scene, "
      .. "output = os.getenv 'FOLDER' .. '/%d.png' }",
  },
  {
    "SCATTER",
    "count",
    "rt.random(1):scatter { count = limit + 1, min = { 0, 0, 0 }, max = { 1, 1, 1 }, radius = 1 }",
  },
  {
    "OPERATIONS",
    "operations",
    "local function endless(p) local x = p.x while true do x = rt.math.sin(x) end end "
      .. "rt.implicit { formula = endless, min = { 0, 0, 0 }, max = { 1, 1, 1 } }",
  },
  { "GRID_POINTS", "size", "rt.grid { size = { 1 << 14, limit >> 14, 2 }, values = { 0 } }" },
  {
    "HEIGHTFIELD_RESOLUTION",
    "resolution",
    "rt.heightfield { height = rt.math.noise, min = { 0, 0, 0 }, max = { 1, 1, 1 }, "
      .. "resolution = limit + 1 }",
  },
  {
    "LATHE_SEGMENTS",
    "segments",
    "rt.lathe { profile = { { 1, 0 }, { 1, 1 } }, segments = limit + 1 }",
  },
  {
    "SOLID_PARTS",
    "parts",
    "for _ = 1, 20 do ball = rt.union { ball, ball } end render({}, ball)",
  },
  { "ID", "id", "ball.id = limit + 1" },
  { "MAGNITUDE", "center", "ball.center = { 2 * limit, 0, 0 }" },
  { "MAGNITUDE", "radiance", "rt.material.emissive(2 * limit)" },
}

local function mentions(message, number)
  for word in message:gmatch "%d[%d.e+]*%f[^%d]" do
    if tonumber(word) == number then
      return true
    end
  end
  return false
end

describe("the limits", function()
  it("each have a case here", function()
    local tried = {}
    for _, case in ipairs(CASES) do
      tried[case[1]] = LIMITS[case[1]]
    end
    assert.are.same(LIMITS, tried)
  end)

  for _, case in ipairs(CASES) do
    local name, word, script = table.unpack(case)
    it(("refuse too much of %s, naming '%s'"):format(name, word), function()
      if os.getenv "LUARAY_SANITIZE" then
        pending "a sanitizer cannot start under a cap on memory"
      end
      local folder <close> = support.temp_folder()
      local result = support.run_lua(PRELUDE:format(LIMITS[name]) .. script, {
        prefix = ("prlimit --as=%d"):format((case.megabytes or 600) << 20),
        env = { FOLDER = folder.path },
      })
      local message = result.stderr:match "script.lua:%d+: ([^\n]*)" or result.stderr
      assert.are.equal(1, result.status, message)
      assert.is_truthy(message:find(word, 1, true), message)
      assert.is_true(mentions(message, LIMITS[name]), message)
    end)
  end
end)
