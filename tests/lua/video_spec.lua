local animation = require "animation"
local rt = require "luaray"
local support = require "support"
local probe, quote, run = animation.probe, support.quote, animation.run

local COLORS = { "#00c800", "#c83232", "#1e3cdc", "#808080", "#f0dc28" }

local function flat_color(_, i)
  return rt.scene { background = COLORS[i] or 1 }, rt.camera {}
end

---The top left pixel of each frame, as ffmpeg decodes it.
local function decoded_colors(path)
  local command = "ffmpeg -v error -i %s -sws_flags accurate_rnd+full_chroma_int"
    .. " -vf format=rgb24,crop=1:1:0:0 -fps_mode passthrough -f rawvideo -"
  return { support.shell(command:format(quote("file:" .. path))).stdout:byte(1, -1) }
end

local function expected_colors(count)
  local bytes = {}
  for hex in table.concat(COLORS, "", 1, count):gmatch "%x%x" do
    bytes[#bytes + 1] = tonumber(hex, 16)
  end
  return bytes
end

describe("video", function()
  local folder
  before_each(function()
    support.needs_posix()
    folder = support.temp_folder()
  end)
  after_each(function()
    folder:remove()
  end)

  for extension, padding in pairs { mp4 = 1, webm = 1, gif = 0 } do
    it("in " .. extension .. " has every frame, in order and colour, at odd sizes", function()
      local path = folder:file("new folder/-take:1 %d 'é' $(x)." .. extension)
      local render = { width = 33, height = 19, samples = 1 }
      local options = { frames = 8, render = render, frame = flat_color, video = path }
      run(folder, options)
      options.frames = 5 -- three frames of the longer film are still in the folder
      run(folder, options)
      assert.are.same({ width = 33 + padding, height = 19 + padding, frames = 5 }, (probe(path)))
      support.assert_near(expected_colors(5), decoded_colors(path), 4)

      local first = support.read_file(path)
      run(folder, options)
      assert(first == support.read_file(path), "the same frames gave other bytes")
    end)

    it("in " .. extension .. " can be a single frame", function()
      run(folder, { frames = 1, video = folder:file("a." .. extension) })
      assert.are.equal(1, probe(folder:file("a." .. extension)).frames)
    end)
  end

  it("keeps a fractional rate", function()
    run(folder, { fps = 30000 / 1001, video = folder:file "a.MP4" })
    assert.are.equal("30000/1001", select(2, probe(folder:file "a.MP4")))
  end)

  it("loops for ever as a gif", function()
    run(folder, { video = folder:file "a.gif" })
    assert.matches("NETSCAPE2.0\3\1\0\0", support.read_file(folder:file "a.gif"), 1, true)
  end)

  for _, extension in ipairs { "mp4", "webm" } do
    it("in " .. extension .. " says which colours it has", function()
      local path = folder:file("a." .. extension)
      run(folder, { frames = 1, video = path })
      local command = "ffprobe -v error -of csv=p=0"
        .. " -show_entries stream=pix_fmt,color_range,color_space,color_transfer,color_primaries "
      local tags = support.shell(command .. quote(path)).stdout
      assert.matches("yuv420p,tv,bt709,iec61966-2-1,bt709", tags, 1, true)
    end)
  end

  it("keeps its duration as a gif that is faster than browsers play", function()
    for fps, centiseconds in pairs { [30] = 80, [50] = 48, [60] = 40, [240] = 10 } do
      run(folder, { frames = 24, fps = fps, video = folder:file "a.gif" })
      local total = 0
      for bytes in support.read_file(folder:file "a.gif"):gmatch "\x21\xF9\4.(..).\0" do
        local delay = ("<I2"):unpack(bytes)
        total = total + (delay < 2 and 10 or delay)
      end
      assert.is_near(centiseconds, total, 1)
    end
  end)

  it("keeps alpha as a webm, and colours are not darkened by it", function()
    local path = folder:file "a.webm"
    local options = animation.options(folder, { frames = 2, video = path })
    options.render = { width = 33, height = 16, samples = 1, transparent = true }
    options.on_image = function(image, _, frame_path)
      for y = 1, 16 do
        for x = 1, 33 do
          local alpha = x <= 16 and 0.5 or 0
          image:set(x, y, { alpha, 0, 0 }, alpha)
        end
      end
      image:save(frame_path)
    end
    rt.animate(options)
    -- ffmpeg's own VP9 decoder ignores alpha.
    local decode = "ffmpeg -v error -c:v libvpx-vp9 -i %s -pix_fmt rgba -f rawvideo -"
    local pixels = support.shell(decode:format(quote(path))).stdout
    assert.are.equal(2 * 34 * 16 * 4, #pixels)
    support.assert_near({ 255, 0, 0, 128 }, { pixels:byte(1, 4) }, 5)
    support.assert_near({ 0, 0 }, { pixels:byte(4 * 30), pixels:byte(4 * 34) }, 2)
  end)

  it("shows what on_image saved over a frame, and such frames are reused", function()
    local options = animation.options(folder, { frames = 3, video = folder:file "a.gif" })
    options.on_image = function(_, i, path)
      local scene, camera = flat_color(0, i)
      rt.render(scene, camera, options.render):save(path)
    end
    for _, counts in ipairs { { rendered = 3, reused = 0 }, { rendered = 0, reused = 3 } } do
      assert.are.same(counts, rt.animate(options))
      support.assert_near(expected_colors(3), decoded_colors(options.video), 4)
    end
  end)

  it("applies the save options once, whatever the frames' format", function()
    local function dim(_, i)
      return rt.scene { background = rt.color(COLORS[i]) / 4 }, rt.camera {}
    end
    local path, save = folder:file "a.gif", { exposure = 2 }
    for _, name in ipairs { "%d.png", "%d.pfm", "%d.film" } do
      run(
        folder,
        { frames = 2, frame = dim, output = folder:file(name), save = save, video = path }
      )
      support.assert_near(expected_colors(2), decoded_colors(path), 4)
    end
  end)

  it("is made only by a run of the whole film", function()
    local path = folder:file "a.mp4"
    run(folder, { video = path, shard = "1/2" })
    run(folder, { video = path, only = "2" })
    assert.is_false(support.exists(path))
    assert.are.same({ 4, 6 }, (run(folder, { video = path })))
    assert.are.equal(6, probe(path).frames)
  end)

  it("is not made with a gap if a frame vanishes, and leaves no ffmpeg behind", function()
    local options = animation.options(folder, { video = folder:file "a.mp4" })
    options.on_image = function()
      os.remove(folder:file "04.png")
    end
    support.assert_raises("04.png", rt.animate, options)
    assert.is_false(support.exists(options.video))
    local pid = support.read_file("/proc/self/stat"):match "%d+"
    assert.are.equal("", support.shell("grep -ls '(ffmpeg) . " .. pid .. " ' /proc/*/stat").stdout)
  end)

  describe("when ffmpeg", function()
    -- The frames are larger than a socket's buffer, so a reader that is gone is noticed.
    local function run_with_path()
      local source = [[
        local folder = ...
        rt.animate {
          frames = 3, output = folder .. "/%d.ppm", video = folder .. "/a.mp4",
          render = { width = 480, samples = 1 },
          frame = function() return rt.scene(), rt.camera {} end,
        }]]
      local script = folder:write("script.lua", 'local rt = require "luaray"' .. source)
      local command = 'lua=$(command -v lua5.4); PATH=%s "$lua" %s %s'
      return support.shell(command:format(quote(folder.path), quote(script), quote(folder.path)))
    end

    it("is missing, says so before rendering", function()
      local failed = run_with_path()
      assert.are.equal(1, failed.status)
      assert.matches("video needs ffmpeg", failed.stderr)
      assert.is_false(support.exists(folder:file "1.ppm"))
    end)

    it("hangs, Ctrl-C still ends the run", function()
      local deaf = '#!/bin/sh\n[ "$1" = -version ] || { kill -INT $PPID; exec /bin/sleep 1000; }'
      support.shell("chmod +x " .. quote(folder:write("ffmpeg", deaf)))
      assert.matches("interrupted", run_with_path().stderr)
    end)

    it("fails, shows its message and keeps the frames and the old video", function()
      support.shell(
        "chmod +x " .. quote(folder:write("ffmpeg", "#!/bin/sh\necho no codec >&2; exit 3"))
      )
      folder:write("a.mp4", "old")
      local failed = run_with_path()
      assert.are.equal(1, failed.status)
      assert.matches("ffmpeg could not make .*a.mp4.*no codec", failed.stderr)
      assert.is_true(support.exists(folder:file "3.ppm"))
      assert.are.equal("old", support.read_file(folder:file "a.mp4"))
    end)
  end)
end)
