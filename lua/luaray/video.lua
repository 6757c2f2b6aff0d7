-- Video, through the ffmpeg program. It never sees a file name: frames go to it down a pipe, so it
-- gets exactly the frames of this animation, and the video comes back to be written atomically.
local check = require "luaray.check"
local native = require "luaray.native"

local WHERE = "animate"

-- 4:2:0 needs even sides. The pixels must be both converted to BT.709 and labelled so, or players
-- guess the matrix and shift the colours. ffmpeg 9 takes the labels only from a filter.
local YUV = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2:color=black@0"
  .. ",scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,format=PIXELS"
  .. ",setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1"

-- The frames are sent twice, first to choose one palette, so ffmpeg need not hold them in memory.
-- Ordered dithering keeps still where the picture does.
local GIF = "-filter_complex split[a][b];[a]trim=end_frame=FRAMES,palettegen[palette];"
  .. "[b]trim=start_frame=FRAMES,setpts=PTS-STARTPTS[frames];"
  .. "[frames][palette]paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle"

---@class luaray.VideoFormat
---@field options string
---@field rounds integer how often the frames are sent
---@field has_alpha boolean?
---@field max_fps number?

---@type table<string, luaray.VideoFormat>
local FORMATS = {
  mp4 = { options = YUV .. " -c:v libx264 -crf 17 -movflags +faststart -f mp4", rounds = 1 },
  webm = {
    options = YUV .. " -c:v libvpx-vp9 -crf 24 -b:v 0 -row-mt 1 -f webm",
    rounds = 1,
    has_alpha = true,
  },
  -- Browsers stretch a delay under 2 centiseconds to 10.
  gif = { options = GIF .. " -loop 0 -f gif", rounds = 2, max_fps = 50 },
}

-- The rate is a fraction that is exact for 24, 12.5 and 30000/1001 alike. Without bitexact, WebM
-- files get random ids. Unlike pipe:1, /dev/stdout lets ffmpeg seek back to write the index.
local COMMAND = "ffmpeg -nostdin -v error -xerror -y -f image2pipe -c:v %s -framerate %d/1001000"
  .. " -i pipe:0 %s -fflags +bitexact file:/dev/stdout"

local video = {}

---@param path string
---@return luaray.VideoFormat
function video.format_of(path)
  local format = not path:find "\0" and FORMATS[(path:match "%.([^.]*)$" or ""):lower()]
  check.that(format, WHERE, "video", "a file name that ends in .mp4, .webm or .gif", path)
  return format --[[@as table]]
end

---Raises if ffmpeg cannot be started.
function video.require_ffmpeg()
  local status, cause = native.run { "ffmpeg", "-version" }
  if not status then
    check.fail(WHERE, "video needs ffmpeg on PATH (on Debian: apt install ffmpeg): %s", cause)
  end
end

---@param format luaray.VideoFormat
---@param fps number
---@param count integer
---@param alpha boolean
---@return string[]
local function command_line(format, fps, count, alpha)
  local words = { FRAMES = count, PIXELS = alpha and "yuva420p" or "yuv420p" }
  local options = format.options:gsub("%u+", words)
  local line = COMMAND:format(alpha and "pam" or "ppm", math.floor(fps * 1001000 + 0.5), options)
  local argv = {}
  for word in line:gmatch "%S+" do
    argv[#argv + 1] = word
  end
  return argv
end

---@class luaray.Film
---@field fps number
---@field frames integer
---@field transparent boolean
---@field read fun(i: integer, alpha: boolean, fraction: number): string a PAM file with alpha, or
---else a PPM. `fraction` tells how far the encoding is.

---@param path string
---@param film luaray.Film
function video.encode(path, film)
  local format = video.format_of(path)
  local alpha = film.transparent and format.has_alpha or false
  -- A film that is too fast for the format loses frames, evenly, and keeps its duration.
  local fps = math.min(film.fps, format.max_fps or film.fps)
  local count = math.max(1, math.floor(film.frames * (fps / film.fps) + 0.5))

  local sent, total = 0, format.rounds * count
  local status, messages, bytes = native.run(command_line(format, fps, count, alpha), function()
    sent = sent + 1
    local i = (sent - 1) % count * film.frames // count + 1
    return sent <= total and film.read(i, alpha, (sent - 1) / total) or nil
  end)
  if not status then
    check.fail(WHERE, "ffmpeg could not be started (the frames are kept): %s", messages)
  end
  if status ~= 0 or sent <= total or bytes == "" then
    local cause = messages:match "^.*%S" or ("it ended with status %d"):format(status)
    check.fail(WHERE, "ffmpeg could not make %s (the frames are kept): %s", path, cause)
  end
  native.write_file(WHERE, path, bytes)
end

return video
