-- Time and memory to build 10,000 instances of the bunny.
local harness = require "bench.harness"
local rt = require "luaray"
local scenes = require "bench.scenes"

local section = {}

function section.build(count)
  local scene, bunny = rt.scene(), rt.load_model(scenes.BUNNY)
  for i = 0, count - 1 do
    local place = rt.translate { 3 * (i % 100), 0, 3 * (i // 100) }
    scene:add(rt.instance(bunny, place * rt.rotate({ 0, 1, 0 }, i)))
  end
  return { build_s = scenes.build_seconds(scene) }
end

function section.run(options)
  local row = harness.table("Instances of the bunny", { "instances", "build s", "peak MB" })
  local count = options.scaled(10000)
  local result = harness.alternate({ harness.job("instances", "build", count) }, options.repeats)[1]
  row(count, result.build_s, result.peak_mb)
end

return section
