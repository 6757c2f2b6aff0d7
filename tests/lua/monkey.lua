-- lua5.4 monkey.lua SEED STEPS, in a scratch folder: uses every function, method, field and
-- operator with wrong types, extreme numbers, and closed or resurrected objects. The collector runs
-- all the time, and its finalizers close and edit the very objects that a call is working on.
local rt = require "luaray"
local specimens = require "specimens"

-- Taken out, or rt.args would read them.
local seed = tonumber(table.remove(arg, 1))
local steps = tonumber(table.remove(arg, 1))
math.randomseed(seed)
rt.on_warning(function() end)

local function pick(list)
  return list[math.random(#list)]
end

-- Whole numbers are tiny or past every limit, so that no valid call takes long.
local NUMBERS = { 0, 1, 2, 3, -1, 0.5, 0.25, -0.0, 1e-300, 1e11, 1e39, 1e308, 1 / 0, -1 / 0, 0 / 0 }
table.move({ 1 << 31, math.maxinteger, math.mininteger, 2 ^ 63 }, 1, 4, #NUMBERS + 1, NUMBERS)
local STRINGS = { "", "#fa0", "a\0b", "a.png", "a.film", "a.obj", "png", "rgba8", "rgb32f", "id" }
table.move({ "phong", "clamp", ("\0"):rep(36), ("\255"):rep(12) }, 1, 4, #STRINGS + 1, STRINGS)
for word in ("a.npy a.gltf viridis nearest neutral z"):gmatch "%S+" do
  STRINGS[#STRINGS + 1] = word
end
do
  local model <close> = assert(io.open("a.obj", "w"))
  model:write "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf 1//1 2//1 3//1\n"
  local library <close> = assert(io.open("a.mtl", "w"))
  library:write "newmtl a\nmap_Kd a.png\n"
  rt.image(2, 2):save "a.png"
  rt.image(2, 2):save "a.npy"
  local tests = package.searchpath("specimens", package.path):match "(.*)lua/"
  local from <close> = assert(io.open(tests .. "data/gltf/flag.gltf", "rb"))
  local to <close> = assert(io.open("a.gltf", "wb"))
  to:write(from:read "a")
end

-- What there is to call and to name.
local functions, members, field_names = {}, {}, {}
local function add_functions(namespace, prefix)
  for _, name in ipairs(specimens.sorted_keys(namespace)) do
    -- rt.view would wait for someone to close its window.
    if type(namespace[name]) == "function" and name ~= "on_warning" and name ~= "view" then
      functions[#functions + 1] = { call = namespace[name], path = prefix .. name }
    elseif type(namespace[name]) == "table" and name ~= "ease" then
      add_functions(namespace[name], name .. ".")
    end
  end
end
add_functions(rt, "")
local render_names = specimens.accepted_fields(rt.render, rt.scene(), nil)
table.move(render_names, 1, #render_names, 1, field_names)

local objects, in_use = {}, {}
local function restock()
  local fresh = specimens.all()
  for i, class in ipairs(specimens.sorted_keys(fresh)) do
    objects[i] = fresh[class]
    if not members["luaray." .. class] then
      local names = specimens.members(fresh[class])
      members["luaray." .. class] = names
      table.move(names, 1, #names, #field_names + 1, field_names)
    end
  end
end
restock()

local function keep(...)
  for i = 1, select("#", ...) do
    local result = select(i, ...)
    if type(result) == "userdata" then
      objects[math.random(math.min(#objects + 1, 60))] = result
    end
  end
end

local function some_object()
  local object = pick(objects)
  in_use[#in_use + 1] = object
  return object
end

local function close(object)
  local _ <close> = object
end

local value
local function meddle()
  local object = pick(#in_use > 0 and in_use or objects)
  if math.random(2) == 1 then
    pcall(close, object)
  else
    pcall(function()
      object[pick(members[getmetatable(object)] or field_names)] = value(1)
    end)
  end
end

local function list_of(make, depth)
  local list = {}
  for i = 1, pick { 0, 1, 2, 3, 3, 3, 4, 9, 16 } do
    list[i] = make(depth)
  end
  return list
end

local function small_number()
  return math.random(3)
end

local OPERATORS = { "a + b", "b / a", "a * b", "a % b", "b ^ a", "a // b", "a < b", "-a", "#a" }
local function operate(a, b)
  return load("local a, b = ... return " .. pick(OPERATORS))(a, b)
end

-- A formula that works on anything, and lets its stand-ins escape among the objects.
local function formula(p)
  local terms = { p, p and p.x, 0.5, value(0) }
  for _ = 1, 4 do
    local name = pick(specimens.sorted_keys(rt.math))
    local ok, term = pcall(pick { operate, rt.math[name] }, pick(terms), pick(terms), pick(terms))
    terms[#terms + 1] = ok and term or nil
  end
  keep(pick(terms))
  return pick(terms)
end

local MAKERS = {
  function() end,
  function()
    return pick { true, false, io.stdin, coroutine.running(), meddle, small_number }
  end,
  function()
    return formula
  end,
  function()
    return pick(NUMBERS)
  end,
  function()
    return pick(STRINGS)
  end,
  small_number,
  math.random,
  some_object,
  some_object,
  function()
    return { math.random(), math.random(), math.random() }
  end,
  function()
    return list_of(pick { small_number, some_object })
  end,
}

function value(depth)
  local choice = math.random(#MAKERS + (depth > 0 and 3 or 0))
  if choice <= #MAKERS then
    return MAKERS[choice]()
  elseif choice == #MAKERS + 1 then
    return list_of(value, depth - 1)
  elseif choice == #MAKERS + 2 then
    return { [pick(field_names)] = value(depth - 1) }
  end
  return setmetatable({}, { __index = meddle })
end

local function values()
  return table.unpack({ value(2), value(2), value(1), value(1), value(1) }, 1, math.random(0, 5))
end

local function with_one_change(fields, names)
  local copy = {}
  for name, given in pairs(fields) do
    copy[name] = given
  end
  copy[pick(names)] = value(2)
  return copy
end

local ACTIONS = {}

function ACTIONS.call()
  local chosen = pick(functions)
  local least = specimens.least_fields[chosen.path]
  if chosen.path == "render" or chosen.path == "start" then
    local options = with_one_change({ threads = 2, samples = 1 }, render_names)
    options.width, options.samples = options.width or 3, options.samples or 1
    keep(chosen.call(some_object(), pick { some_object, MAKERS[1] }(), options))
  elseif least and math.random(3) > 1 then
    keep(chosen.call(with_one_change(least, members["luaray." .. chosen.path])))
  else
    keep(chosen.call(values()))
  end
end

function ACTIONS.member()
  local object = some_object()
  local name = pick(members[getmetatable(object)] or NUMBERS)
  local member = object[name]
  if type(member) == "function" then
    keep(member(math.random(8) > 1 and object or value(1), values()))
  else
    keep(member)
    object[name] = value(2)
  end
end

function ACTIONS.operator()
  local a, b = some_object(), value(1)
  keep(tostring(a), a == b, a[b or 1])
  keep(pcall(operate, a, b))
end

function ACTIONS.picture()
  local scene = rt.scene()
  in_use[1] = scene
  for _ = 1, 6 do
    pcall(scene.add, scene, some_object())
  end
  keep(scene, scene[1], (scene:hit({ 0.2, 0.2, 5 }, { 0, 0, -1 }) or {}).object)
  keep(rt.render(scene, rt.camera(), { width = 3, samples = 1, threads = 1, passes = { "id" } }))
end

function ACTIONS.scene_file()
  local file = rt.load_scene(rt.features.gltf and "a.gltf" or "a.obj")
  in_use[1] = file
  keep(file, file.scene, file.root, file.materials[1])
  for _ = 1, 3 do
    pcall(ACTIONS.member)
    pcall(file.pose, file, pick(NUMBERS))
  end
end

function ACTIONS.resurrect()
  local holder = setmetatable({}, {
    __gc = function(self)
      keep(self[1])
    end,
  })
  local path = pick(specimens.sorted_keys(specimens.least_fields))
  holder[1] = specimens.constructor(path)(specimens.least_fields[path])
  setmetatable({ holder[1] }, getmetatable(holder)) -- this one is finalized before the object
end

local PLAN = { "call", "call", "call", "member", "member", "member", "member", "operator" }
collectgarbage("incremental", 100, 400, 1)
local succeeded = 0
for step = 1, steps do
  in_use = {}
  if step % 200 == 0 then
    pcall(restock)
  elseif step % 3 == 0 then
    setmetatable({}, { __gc = meddle })
  end
  local action = step % 25 == 0 and pick { "picture", "resurrect", "scene_file" } or pick(PLAN)
  local ok, message = pcall(ACTIONS[action])
  if ok then
    succeeded = succeeded + 1
  elseif not message:find "^[^:]*monkey%.lua:%d+: " then
    error(("step %d raised elsewhere: %s"):format(step, message))
  end
end
print(succeeded .. " calls succeeded")
