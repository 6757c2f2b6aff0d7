-- Ctrl-C stops each long call itself. The signal is sent from inside a coroutine, where the
-- interpreter's own hook never fires, so only a call that looks for it can raise.
local rt = require "luaray"
local support = require "support"

local SCRIPT = [[
  local folder, m = ..., rt.math
  local image, scene = rt.image(512, 512), rt.scene()
  scene:add(rt.sphere({ 0, 0, -2 }, 1))
  local function file(name, bytes)
    local path = folder .. "/" .. name
    if bytes then io.open(path, "wb"):write(bytes):close() else image:save(path) end
    return path
  end
  local input = %s
  coroutine.wrap(function()
    io.popen("kill -INT $PPID"):close()
    print(pcall(function() %s end))
  end)()]]

local TRIANGLES = [["v 0 0 0\nv 1 0 0\nv 0 1 0\n" .. ("f 1 2 3\n"):rep(1e5)]]

-- The call, what it needs made first, and the feature without which it is not there.
local CALLS = {
  { "rt.render(scene, nil, { samples = 1 << 20 })" },
  { "rt.random(1):scatter { count = 1e5, min = { 0, 0, 0 }, max = { 99, 99, 99 }, radius = 0.5 }" },
  { "rt.load_image(input)", "file 'a.png'" },
  { "rt.texture.image { source = input }", "file 'a.png'" },
  { "rt.background.image { source = input }", "file 'a.hdr'" },
  { "image:encode 'png'" },
  { "image:encode 'exr'", feature = "exr" },
  { "image:denoise()", feature = "denoise" },
  { "rt.load_model(input)", "file('a.obj', " .. TRIANGLES .. ")" },
  { "rt.load_scene(input)", "file('a.obj', " .. TRIANGLES .. ")" },
  { "rt.load_scene 'tests/data/gltf/flag.gltf'", feature = "gltf" },
  { "rt.mesh { vertices = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }, faces = { 1, 2, 3 }, smooth = true }" },
  { "rt.implicit { formula = m.fbm, min = { 0, 0, 0 }, max = { 9, 9, 9 } }" },
  { "rt.load_grid(input)", "file 'a.npy'" },
  { "rt.heightfield { height = m.fbm, min = { 0, 0, 0 }, max = { 1, 1, 1 }, resolution = 512 }" },
}

describe("Ctrl-C stops", function()
  for _, call in ipairs(CALLS) do
    it(call[1], function()
      if call.feature and not rt.features[call.feature] then
        pending("this build has no " .. call.feature)
      end
      local folder <close> = support.temp_folder()
      local run = support.run_lua(SCRIPT:format(call[2], call[1]), { args = { folder.path } })
      assert.matches("^false\t.*interrupted!", run.stdout .. run.stderr)
      assert.are.equal(1, run.status)
    end)
  end
end)
