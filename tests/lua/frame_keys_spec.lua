-- Assigns every field of every kind of thing that a scene can hold. Whenever that changes the
-- picture, rt.animate must not reuse the frame from before.
local rt = require "luaray"
local specimens = require "specimens"
local support = require "support"

local RENDER = { width = 8, height = 8, samples = 2, threads = 1, progress = false }

local function painted(red)
  local image = rt.image(2, 2)
  image:set(1, 2, red, 0.5, 0.9)
  image:set(2, 2, 0.9, red, 0.1)
  return image
end

local function stripes(count)
  return function(p)
    return rt.math.fract(count * p.x)
  end
end

-- Each field takes those of these that it accepts.
local VALUES = { true, false, 0.3, 2, 40, { 0.2, 0.7, 0.4 }, { 0.6, 0.3 }, stripes(2), stripes(3) }
for _, value in ipairs {
  painted(0.2),
  painted(0.7),
  rt.texture.noise { scale = 3 },
  rt.translate { 0.3, 0.1, 0 },
  rt.material.metal(0.7),
  { rt.material.metal(0.7) },
  { { 0, 0, 0.5 }, { 1, 0.3, 0 }, { -0.4, 1, 0 } },
  "nearest",
  "clamp",
  "mirror",
  "orthographic",
} do
  VALUES[#VALUES + 1] = value
end

---A scene and a camera in which the object shows, or nothing if it has no place in one.
local function stage(path, object)
  local family = path:match "^%a+"
  local scene = family == "scene" and object or rt.scene()
  local camera = family == "camera" and object or rt.camera {}
  camera.lookfrom, camera.lookat, camera.vfov = { 1.5, 2, 3 }, { 0.2, 0.2, 0 }, 40
  scene:add(rt.plane { point = { 0, -1.1, 0 } })
  scene:add(rt.light.point { position = { 2, 4, 0 }, intensity = 30 })
  if family == "material" then
    scene:add(rt.sphere({ 0, 0, 0 }, 1, object))
  elseif family == "texture" then
    scene:add(rt.sphere({ 0, 0, 0 }, 1, rt.material.lambertian(object)))
  elseif family == "background" then
    scene.background = object
  elseif family == "scene" or family == "camera" then
    scene:add(rt.sphere({ 0, 0, 0 }, 1))
  elseif not pcall(scene.add, scene, object) then
    return nil
  end
  return scene, camera
end

describe("a frame is rendered again after an edit", function()
  local folder, on_disk
  setup(function()
    folder = support.temp_folder()
    rt.on_warning(function() end)
  end)
  teardown(function()
    folder:remove()
    rt.on_warning(nil)
  end)

  ---Checks that the frame on disk is what a fresh render gives, and returns it.
  local function current_frame(scene, camera, edit)
    local rendered, image = pcall(rt.render, scene, camera, RENDER)
    if not rendered then -- such as a camera that looks along its up vector
      return nil
    end
    local frame = image:encode "pfm"
    if frame ~= on_disk then
      rt.animate {
        frames = 1,
        output = folder:file "%d.pfm",
        render = RENDER,
        frame = function()
          return scene, camera
        end,
      }
      on_disk = support.read_file(folder:file "1.pfm")
      assert(frame == on_disk, "a stale frame was reused after " .. edit)
    end
    return frame
  end

  local function assign(object, name, value)
    object[name] = value
  end

  for _, path in ipairs(specimens.sorted_keys(specimens.least_fields)) do
    local function fresh()
      return specimens.constructor(path)(specimens.least_fields[path])
    end

    if stage(path, fresh()) then
      it("of any field of " .. path, function()
        local pictures = {}
        for _, name in ipairs(specimens.members(fresh())) do
          local object = fresh()
          local scene, camera = stage(path, object)
          local is_staged = false
          for i, value in ipairs(VALUES) do
            if pcall(assign, fresh(), name, value) then
              is_staged = is_staged or current_frame(scene, camera, "staging")
              pcall(assign, object, name, value)
              local frame = current_frame(scene, camera, ("%s = VALUES[%d]"):format(name, i))
              pictures[frame or ""] = true
            end
          end
        end
        local is_inert = path == "group" or path == "material.shadow_catcher"
        assert(is_inert or #specimens.sorted_keys(pictures) > 1, "no edit changed the picture")
      end)
    end
  end
end)
