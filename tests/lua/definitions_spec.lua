-- lua/types and docs/api.md describe exactly what the module has.
local rt = require "luaray"
local specimens = require "specimens"
local support = require "support"

local function read_definitions()
  local classes, by_variable, current = {}, {}, nil
  for line in support.shell("cat lua/types/*.lua").stdout:gmatch "[^\n]+" do
    local class, parents = line:match "^%-%-%-@class ([%w_.]+):?(.*)"
    local field = line:match "^%-%-%-@field ([%w_]+)"
    local variable = line:match "^local ([%w_]+) = {}"
    local owner, method = line:match "^function ([%w_]+)[.:]([%w_]+)"
    if class then
      -- Several files add to the class of `rt`.
      current = classes[class] or { parents = parents, names = {} }
      classes[class] = current
    elseif field then
      current.names[field] = true
    elseif variable then
      by_variable[variable] = current
    elseif owner then
      local names = by_variable[owner].names
      names[method] = true
    end
  end
  return classes
end

local classes = read_definitions()

local function collect(class, names)
  local definition = assert(classes[class], class .. " is not defined")
  for name in pairs(definition.names) do
    names[name] = true
  end
  for parent in definition.parents:gmatch "[%w_.]+" do
    collect(parent, names)
  end
  return names
end

local function defined(class)
  return specimens.sorted_keys(collect(class, {}))
end

describe("the LuaLS definitions", function()
  it("have the module's functions and tables, and no others", function()
    local scene = rt.scene()
    scene:add(rt.sphere({ 0, 0, -2 }, 1))
    local passes = { "depth", "normal", "albedo", "id", "element" }
    local image = rt.render(scene, nil, { width = 8, samples = 1, passes = passes })
    for class, table in pairs {
      luaray = rt,
      ["luaray.features"] = rt.features,
      ["luaray.materials"] = rt.material,
      ["luaray.textures"] = rt.texture,
      ["luaray.lights"] = rt.light,
      ["luaray.backgrounds"] = rt.background,
      ["luaray.eases"] = rt.ease,
      ["luaray.hit"] = scene:hit({ 0, 0, 0 }, { 0, 0, -1 }),
      ["luaray.stats"] = image.stats,
      ["luaray.passes"] = image.passes,
      ["luaray.image_difference"] = rt.compare(image, image),
    } do
      assert.are.same(specimens.sorted_keys(table), defined(class), class)
    end
  end)

  it("have every object's fields and methods, and no others", function()
    for name, object in pairs(specimens.all()) do
      assert.are.equal("luaray." .. name, getmetatable(object))
      assert.are.same(specimens.members(object), defined("luaray." .. name), name)
    end
  end)

  it("have every constructor's fields, and no others", function()
    for path in pairs(specimens.least_fields) do
      local class = "luaray." .. path:gsub("marble", "noise") .. ".fields"
      assert.are.same(specimens.accepted_fields(specimens.constructor(path)), defined(class), path)
    end
  end)

  it("have every option, and no others", function()
    local accepted, image = specimens.accepted_fields, rt.image(1, 1)
    assert.are.same(accepted(rt.render, rt.scene(), nil), defined "luaray.render_options")
    assert.are.same(accepted(image.encode, image, "png"), defined "luaray.save_options")
    assert.are.same(accepted(rt.load_model, "unread.obj"), defined "luaray.model_options")
  end)

  it("have the options of rt.animate, and no others", function()
    local rules = support.read_file("lua/luaray/animate.lua"):match "local RULES = (%b{})"
    local names = {}
    for name in rules:gmatch "\n  ([%w_]+) =" do
      names[name] = true
    end
    assert.are.same(specimens.sorted_keys(names), defined "luaray.animate_options")
  end)
end)

describe("docs/api.md", function()
  it("mentions every name, or leaves it to a page that it links to", function()
    local text = support.read_file "docs/api.md"
    for page in text:gmatch "%]%(([%w_]+%.md)" do
      text = text .. support.read_file("docs/" .. page)
    end
    for class in pairs(classes) do
      for _, name in ipairs(class == "luaray.eases" and {} or defined(class)) do
        assert(text:find("%f[%w_]" .. name .. "%f[^%w_]"), class .. "." .. name .. " is missing")
      end
    end
  end)
end)
