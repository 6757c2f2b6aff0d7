-- Our image files in other programs, and theirs in luaray.
local rt = require "luaray"
local support = require "support"

local WIDTH, HEIGHT = 37, 21
local PYTHON = "/usr/bin/python3" -- the one that the system's NumPy package serves

local folder

---Runs a command in the scratch folder and returns its output.
local function run(command)
  local result = support.shell(("cd %s && %s"):format(support.quote(folder.path), command))
  assert(result.status == 0, result.stderr .. result.stdout)
  return result.stdout
end

local function python(source)
  folder:write("script.py", "import sys, numpy as np\n" .. source)
  return run(PYTHON .. " script.py")
end

---Gives `it` if the command works, and `pending` if not.
local function needing(command)
  return support.shell(command).status == 0 and it or pending
end

local function ramp(alpha)
  local image = rt.image(WIDTH, HEIGHT)
  for y = 1, HEIGHT do
    for x = 1, WIDTH do
      image:set(x, y, alpha * x / WIDTH, alpha * y / HEIGHT, alpha * 0.25, alpha)
    end
  end
  return image
end

local function labelled_render()
  local scene = rt.scene()
  scene:add(rt.sphere { center = { 0.3, 0.2, -2 }, radius = 1, id = 70001 })
  return rt.render(scene, rt.camera {}, {
    width = WIDTH,
    height = HEIGHT,
    samples = 2,
    progress = false,
    passes = { "depth", "normal", "albedo", "id", "element" },
  })
end

---The first `channels` values of each pixel, as packed floats from the top row down.
local function floats(image, channels)
  local pixels = {}
  for y = 1, image.height do
    for x = 1, image.width do
      pixels[#pixels + 1] = string.pack("<" .. ("f"):rep(channels), image:get(x, y))
    end
  end
  return table.concat(pixels)
end

local function largest_byte_difference(a, b)
  assert.are.equal(#a, #b)
  local largest = 0
  for i = 1, #a do
    largest = math.max(largest, math.abs(a:byte(i) - b:byte(i)))
  end
  return largest
end

local function difference_from(image, name)
  return rt.compare(image, rt.load_image(folder:file(name))).max
end

before_each(function()
  folder = support.temp_folder()
end)

after_each(function()
  folder:remove()
end)

describe("ffmpeg", function()
  local check = needing "ffmpeg -version"

  local function decoded(image, name)
    image:save(folder:file(name))
    local command = "ffmpeg -v error -err_detect crccheck+explode -i %s -f rawvideo -pix_fmt rgba -"
    return run(command:format(name))
  end

  check("reads the display formats", function()
    local opaque, translucent = ramp(1), ramp(0.5)
    for _, name in ipairs { "a.png", "a.bmp", "a.tga" } do
      assert.are.equal(opaque:bytes "rgba8", decoded(opaque, name))
      assert.are.equal(translucent:bytes "rgba8", decoded(translucent, name))
    end
    assert.are.equal(opaque:bytes "rgba8", decoded(opaque, "a.ppm"))
    assert.is_true(largest_byte_difference(opaque:bytes "rgba8", decoded(opaque, "a.jpg")) <= 6)
  end)

  check("writes files that we read", function()
    local image = ramp(1):save(folder:file "ours.png")
    run "ffmpeg -v error -i ours.png a.png a.bmp a.tga a.ppm"
    for _, name in ipairs { "a.png", "a.bmp", "a.tga", "a.ppm" } do
      assert.are.equal(image:bytes "rgba8", rt.load_image(folder:file(name)):bytes "rgba8")
    end
  end)

  check("accepts the chunks in which a PNG names its transfer", function()
    local tags = {
      srgb = "sRGB\0",
      gamma2 = "gAMA" .. string.pack(">I4", 50000),
      linear = "gAMA" .. string.pack(">I4", 100000),
    }
    for transfer, tag in pairs(tags) do
      local file = ramp(1):encode("png", { transfer = transfer })
      folder:write("a.png", file)
      assert.is_true(file:find(tag, 1, true) < file:find "IDAT")
      assert.are.equal(transfer == "srgb", file:find "sRGB" ~= nil)
      run "ffmpeg -v error -err_detect crccheck+explode -i a.png -f null -"
    end
  end)

  check("writes WebP files that we read, if the build can", function()
    local image = ramp(0.5):save(folder:file "ours.png")
    run "ffmpeg -v error -i ours.png -lossless 1 a.webp"
    local ok, loaded = pcall(rt.load_image, folder:file "a.webp")
    if not ok then
      return assert.matches("libwebp-dev", loaded, 1, true)
    end
    assert.are.equal(image:bytes "rgba8", loaded:bytes "rgba8")
    local cut = support.read_file(folder:file "a.webp"):sub(1, -20)
    support.assert_raises("truncated", rt.load_image, folder:write("cut.webp", cut))
  end)

  check("writes 16-bit files that keep their precision", function()
    folder:write("grey.raw", string.pack("<I2I2I2", 0x80ff, 0x80ff, 0x80ff))
    run "ffmpeg -v error -f rawvideo -pix_fmt rgb48le -s 1x1 -i grey.raw a.png a.ppm"
    local linear = ((0x80ff / 0xffff + 0.055) / 1.055) ^ 2.4
    for _, name in ipairs { "a.png", "a.ppm" } do
      assert.is_near(linear, rt.load_image(folder:file(name)):get(1, 1), 1e-7)
    end
  end)
end)

describe("NumPy", function()
  local check = needing(PYTHON .. " -c 'import numpy'")

  local function assert_reads(image, channels, description)
    image:save(folder:file "a.npy")
    local output = python [[
array = np.load("a.npy")
sys.stdout.buffer.write(f"{array.dtype} {array.shape}".encode() + array.astype("<f4").tobytes())]]
    assert.are.equal(description .. floats(image, channels), output)
  end

  check("reads pictures and passes", function()
    local image = labelled_render()
    assert_reads(image, 4, "float32 (21, 37, 4)")
    assert_reads(image.passes.normal, 3, "float32 (21, 37, 3)")
    assert_reads(image.passes.depth, 1, "float32 (21, 37)")
    assert_reads(image.passes.id, 1, "int32 (21, 37)")
  end)

  check("writes arrays that we read", function()
    local image = ramp(1):save(folder:file "ours.npy")
    python [[
array = np.load("ours.npy")
np.save("wide.npy", array[..., :3].astype(">f8"))
np.save("fortran.npy", np.asfortranarray(array))
with open("version2.npy", "wb") as file:
    np.lib.format.write_array(file, array, version=(2, 0))]]
    for _, name in ipairs { "wide.npy", "fortran.npy", "version2.npy" } do
      assert.are.equal(0, difference_from(image, name))
    end
  end)
end)

describe("OpenImageIO", function()
  local check = rt.features.exr and needing "oiiotool --version" or pending

  local function assert_reads(arguments, image, channels, tolerance)
    local expected, at = floats(image, channels), 1
    run(("oiiotool %s -d float -o dump.tif"):format(arguments))
    for values in run("oiiotool --dumpdata dump.tif"):gmatch "Pixel %b(): ([^\n]*)" do
      for value in values:gmatch "%S+" do
        assert.is_near(string.unpack("<f", expected, at), tonumber(value), tolerance or 1e-9)
        at = at + 4
      end
    end
    assert.are.equal(#expected + 1, at)
  end

  ---Rewrites one of our files, which has a chunk for each row, in decreasing line order.
  local function with_rows_from_the_bottom(exr)
    local header_size = 8
    while string.unpack("<I8", exr, header_size + 1) ~= header_size + 8 * HEIGHT do
      header_size = header_size + 1
    end
    local offsets, chunks, at = "", "", header_size + 8 * HEIGHT + 1
    for _ = 1, HEIGHT do
      local y, data
      y, data, at = string.unpack("<i4s4", exr, at)
      chunks = string.pack("<i4s4", y, data) .. chunks
      offsets = offsets .. string.pack("<I8", #exr - #chunks)
    end
    return exr:sub(1, header_size):gsub("(lineOrder\0\1\0\0\0)\0", "%1\1") .. offsets .. chunks
  end

  check("reads EXR with passes as layers", function()
    local image = labelled_render():save(folder:file "a.exr")
    assert_reads("a.exr --ch R,G,B,A", image, 4)
    assert_reads("a.exr --ch depth.Z", image.passes.depth, 1)
    assert_reads("a.exr --ch normal.X,normal.Y,normal.Z", image.passes.normal, 3)
    assert_reads("a.exr --ch albedo.R,albedo.G,albedo.B", image.passes.albedo, 3)
    assert_reads("a.exr --ch id.V", image.passes.id, 1)
    assert_reads("a.exr --ch element.V", image.passes.element, 1)
    assert_reads("id.exr", image.passes.id:save(folder:file "id.exr"), 1)
  end)

  check("reads HDR and PFM", function()
    assert_reads("a.hdr", ramp(1):save(folder:file "a.hdr"), 3, 1 / 256)
    assert_reads("a.pfm", ramp(1):save(folder:file "a.pfm"), 3)
  end)

  check("writes EXR files of many kinds that we read", function()
    local image = ramp(0.5):save(folder:file "ours.exr")
    local layers = "A.Diffuse.R=0,A.Diffuse.G=0,A.Diffuse.B=0,"
      .. "A.Combined.R=R,A.Combined.G=G,A.Combined.B=B,A.Combined.A=A"
    local tolerances = {
      ["--compression zip -o"] = 0,
      ["--compression piz -d half -o"] = 1 / 4096,
      ["--tile 16 16 -o"] = 0,
      ["--origin +5-7 --fullpixels -o"] = 0,
      ["--compression none -o"] = 0,
      ["--compression zips -o"] = 0,
      ["--compression pxr24 -o"] = 1e-4,
      ["--compression b44 -d half -o"] = 0.02,
      ["--compression b44a -d half -o"] = 0.02,
      ["--compression dwaa -d half -o"] = 0.02,
      ["--compression dwab -d half -o"] = 0.02,
      ["--pattern black " .. WIDTH .. "x" .. HEIGHT .. " 1 --chnames Z --swap --siappend -o"] = 0,
      ["--ch " .. layers .. " -o"] = 0,
      ["--chnames view.R,view.G,view.B,view.A -o"] = 0,
      ["-otex"] = 0,
    }
    for options, tolerance in pairs(tolerances) do
      run(("oiiotool ours.exr %s theirs.exr"):format(options))
      assert.is_true(difference_from(image, "theirs.exr") <= tolerance, options)
    end
  end)

  check("places an EXR file's pixels in its display window", function()
    local image = ramp(1):save(folder:file "ours.exr")
    run "oiiotool ours.exr --origin +30-2 --fullsize 97x70+0+0 -o window.exr"
    local loaded = rt.load_image(folder:file "window.exr")
    assert.are.same({ 97, 70 }, { loaded.width, loaded.height })
    assert.are.same({ image:get(2, 3) }, { loaded:get(32, 1) })
    assert.are.same({ 0, 0, 0, 0 }, { loaded:get(30, 1) })
  end)

  check("names an EXR file's guides as Blender does", function()
    local image = labelled_render():save(folder:file "ours.exr")
    local channels = "V.Combined.R=R,V.Combined.G=G,V.Combined.B=B"
    for letter in ("RGB"):gmatch "." do
      channels = ("%s,V.Denoising Albedo.%s=albedo.%s"):format(channels, letter, letter)
    end
    run(("oiiotool ours.exr --ch '%s' -o blender.exr"):format(channels))
    local albedo = rt.load_image(folder:file "blender.exr").passes.albedo
    assert.are.equal(0, rt.compare(albedo, image.passes.albedo).max)
  end)

  check("writes EXR files that we refuse with a reason", function()
    ramp(1):save(folder:file "ours.exr")
    run "oiiotool ours.exr --chnames a.R,a.G,a.B ours.exr --chnames b.R,b.G,b.B --chappend -o 2.exr"
    support.assert_raises("several layers", rt.load_image, folder:file "2.exr")

    run "oiiotool ours.exr --tile 16 16 -o tiled.exr"
    local tiled = support.read_file(folder:file "tiled.exr")
    local bad_mode = tiled:gsub("(tiledesc\0" .. ("."):rep(12) .. ").", "%1\3")
    support.assert_raises("damaged", rt.load_image, folder:write("mode.exr", bad_mode))
    local huge = tiled:gsub("(\0string\0...).", "%1\127", 1)
    support.assert_raises("bytes are missing", rt.load_image, folder:write("size.exr", huge))
  end)

  check("agrees that the order of an EXR file's rows does not flip it", function()
    local image = ramp(1)
    folder:write("a.exr", with_rows_from_the_bottom(image:encode "exr"))
    assert_reads("a.exr", image, 4)
    assert.are.equal(0, difference_from(image, "a.exr"))
  end)
end)
