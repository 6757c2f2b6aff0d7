-- Video, through the ffmpeg program. It never sees a file name: frames go to it down a pipe, so it
-- gets exactly the frames of this animation, and the video comes back to be written atomically.
local check = require "luaray.check"
local native = require "luaray.native"

local WHERE = "animate"

-- 4:2:0 needs even sides. The pixels must be both converted to BT.709 and labelled so, or players
-- guess the matrix and shift the colours.
local YUV = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv"
  .. ":flags=accurate_rnd+full_chroma_int -pix_fmt yuv420p"
  .. " -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv"

-- The frames are sent twice, first to choose one palette, so ffmpeg need not hold them in memory.
-- Ordered dithering keeps still where the picture does.
local GIF = "-filter_complex split[a][b];[a]trim=end_frame=FRAMES,palettegen[palette];"
  .. "[b]trim=start_frame=FRAMES,setpts=PTS-STARTPTS[frames];"
  .. "[frames][palette]paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle"

---@type table<string, {options: string, rounds: integer}>
local FORMATS = {
  mp4 = { options = YUV .. " -c:v libx264 -crf 17 -movflags +faststart -f mp4", rounds = 1 },
  webm = { options = YUV .. " -c:v libvpx-vp9 -crf 24 -b:v 0 -row-mt 1 -f webm", rounds = 1 },
  gif = { options = GIF .. " -loop 0 -f gif", rounds = 2 },
}

-- The rate is a fraction that is exact for 24, 12.5 and 30000/1001 alike. Without bitexact, WebM
-- files get random ids. Unlike pipe:1, /dev/stdout lets ffmpeg seek back to write the index.
local COMMAND = "ffmpeg -nostdin -v error -xerror -y -f image2pipe -c:v ppm -framerate %d/1001000"
  .. " -i pipe:0 %s -fflags +bitexact file:/dev/stdout"

local video = {}

---@param path string
---@return {options: string, rounds: integer}
function video.format_of(path)
  local format = not path:find "\0" and FORMATS[(path:match "%.([^.]*)$" or ""):lower()]
  check.that(format, WHERE, "video", "a file name that ends in .mp4, .webm or .gif", path)
  return format --[[@as table]]
end

---Raises if ffmpeg cannot be started.
function video.require_ffmpeg()
  local status, cause = native.run { "ffmpeg", "-version" }
  if not status then
    check.fail(WHERE, "video needs ffmpeg (on Debian: apt install ffmpeg): %s", cause)
  end
end

---@param path string
---@param fps number
---@param count integer
---@param read_ppm fun(i: integer, fraction: number): string also told how far the encoding is
function video.encode(path, fps, count, read_ppm)
  local format = video.format_of(path)
  local options = format.options:gsub("FRAMES", count)
  local argv = {}
  for word in COMMAND:format(math.floor(fps * 1001000 + 0.5), options):gmatch "%S+" do
    argv[#argv + 1] = word
  end

  local sent, total = 0, format.rounds * count
  local status, messages, bytes = native.run(argv, function()
    sent = sent + 1
    return sent <= total and read_ppm((sent - 1) % count + 1, (sent - 1) / total) or nil
  end)
  if status ~= 0 or sent <= total or bytes == "" then
    local cause = messages:match "^.*%S" or ("it ended with status %d"):format(status)
    check.fail(WHERE, "ffmpeg could not make %s (the frames are kept): %s", path, cause)
  end
  native.write_file(WHERE, path, bytes)
end

return video
