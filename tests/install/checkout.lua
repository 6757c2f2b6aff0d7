-- Scratch copies of the checkout, for tests that build and install.
local assert = require "luassert"
local support = require "support"

local checkout = {}

-- Runs a command in a folder, without the variables that lead to the real checkout's module.
function checkout.try(folder, command, ...)
  local words = {}
  for i, word in ipairs { ... } do
    words[i] = support.quote(word)
  end
  local start = ("unset LUA_PATH LUA_CPATH BUILD; cd %s && "):format(support.quote(folder))
  return support.shell(start .. command:format(table.unpack(words)))
end

-- The same for a command that must succeed. Returns what it printed.
function checkout.run(folder, command, ...)
  local result = checkout.try(folder, command, ...)
  assert.are.equal(0, result.status, command .. "\n" .. result.stdout .. result.stderr)
  return result.stdout
end

-- Copies the sources, and nothing that was built, into `folder`, and returns the copy's path.
function checkout.copy(folder)
  local copy = folder:file "checkout"
  checkout.run(".", "mkdir %s", copy)
  checkout.run(".", "cp -r Makefile LICENSE *.md *.rockspec mk include src lua examples %s", copy)
  return copy
end

return checkout
