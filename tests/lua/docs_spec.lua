-- Runs every ```lua block of the manual on its own, in a scratch folder, with only `rt` defined.
local rt = require "luaray"
local support = require "support"

-- Shrinks the work but keeps the options, so that a wrong one is still an error.
local PRELUDE = [[
rt = require "luaray"
local function shrink(options)
  local tiny = { width = 400, samples = 2 }
  for name, value in pairs(options or {}) do
    tiny[name] = value
  end
  tiny.samples = math.min(tiny.samples, 2)
  if tiny.width > 400 then
    tiny.width, tiny.height = 400, tiny.height and math.max(1, tiny.height * 400 // tiny.width)
  end
  tiny.denoise = rt.features.denoise and tiny.denoise or nil
  return tiny
end
for _, name in ipairs { "render", "start" } do
  local original = rt[name]
  rt[name] = function(scene, camera, options)
    return original(scene, camera, shrink(options))
  end
end
function rt.view(scene, camera, options) -- as if its window were closed at once
  rt.render(scene, camera, options)
  return camera or rt.camera()
end
local animate = rt.animate
function rt.animate(options)
  options.frames, options.render = math.min(options.frames, 2), shrink(options.render)
  return animate(options)
end
]]

local function blocks_of(text)
  local blocks = {}
  for start, source in text:gmatch "()```lua\n(.-)```" do
    local _, lines_before = text:sub(1, start):gsub("\n", "")
    blocks[#blocks + 1] = { line = lines_before + 1, source = source }
  end
  return blocks
end

describe("the Lua in", function()
  for path in support.shell("ls README.md docs/*.md").stdout:gmatch "[^\n]+" do
    for _, block in ipairs(blocks_of(support.read_file(path))) do
      it(("%s:%d runs"):format(path, block.line), function()
        local folder <close> = support.temp_folder()
        folder:write("prelude.lua", PRELUDE)
        folder:write("block.lua", ("\n"):rep(block.line) .. block.source)
        -- A block may read the project's sample files.
        local command = 'cd %s && ln -s "$OLDPWD/tests" . && lua5.4 -l prelude block.lua'
        local run = support.shell(command:format(support.quote(folder.path)))
        local lacks_library = not rt.features.gltf and block.source:find "%.gltf"
        assert(run.status == 0 or lacks_library, run.stderr)
      end)
    end
  end
end)
