-- What the specs of rt.animate share.
local rt = require "luaray"
local support = require "support"

local animation = {}

function animation.ball_at(x)
  local scene = rt.scene()
  scene:add(rt.sphere({ x, 0, -3 }, 1))
  return scene, rt.camera {}
end

---Options for a tiny film of a moving ball, in `folder`, with `changes` applied.
function animation.options(folder, changes)
  local options = {
    frames = 6,
    fps = 10,
    output = folder:file "%02d.png",
    render = { width = 16, height = 8, samples = 2 },
    frame = animation.ball_at,
  }
  for name, value in pairs(changes or {}) do
    options[name] = value
  end
  return options
end

---Runs that film. Returns the numbers of the frames that were rendered, and the counts.
function animation.run(folder, changes)
  local options, rendered = animation.options(folder, changes), {}
  options.on_image = function(_, i)
    rendered[#rendered + 1] = i
  end
  return rendered, rt.animate(options)
end

---The bytes of every file under a path, hidden ones too, by relative name.
function animation.files(path)
  local files = {}
  local listing =
    support.shell("cd " .. support.quote(path) .. " && find . -type f -printf '%P\\0'")
  for name in listing.stdout:gmatch "[^\0]+" do
    files[name] = support.read_file(path .. "/" .. name)
  end
  return files
end

---A video's `{ width =, height =, frames = }` as ffprobe counts them, and its rate.
function animation.probe(path)
  local command = "ffprobe -v error -count_frames -of csv=p=0"
    .. " -show_entries stream=width,height,r_frame_rate,nb_read_frames "
  local line = support.shell(command .. support.quote("file:" .. path)).stdout
  local width, height, rate, frames = line:match "(%d+),(%d+),([%d/]+),(%d+)"
  return { width = tonumber(width), height = tonumber(height), frames = tonumber(frames) }, rate
end

return animation
