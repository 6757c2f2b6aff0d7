-- What every section needs: child processes, medians and tables.
local lfs = require "lfs"

local harness = { failures = {} }

-- A command that has taken this long is not repeated: its time is steady enough.
local ENOUGH_SECONDS = 4

harness.now = require("system").monotime

function harness.quote(word)
  return "'" .. tostring(word):gsub("'", [['\'']]) .. "'"
end

function harness.command(words)
  local quoted = {}
  for i, word in ipairs(words) do
    quoted[i] = harness.quote(word)
  end
  return table.concat(quoted, " ")
end

-- Prints a problem, which fails the run only at its end, so that the rest is still measured.
function harness.fail(name, problem)
  io.stderr:write(name, ": ", tostring(problem), "\n")
  table.insert(harness.failures, name)
end

function harness.attempt(name, work)
  local succeeded, result = pcall(work)
  if not succeeded then
    harness.fail(name, result)
  end
end

function harness.exists(path)
  local file <close> = io.open(path)
  return file ~= nil
end

-- The names in a folder, sorted, without the hidden ones.
function harness.list(folder)
  local names = {}
  for name in lfs.dir(folder) do
    names[#names + 1] = name:match "^[^.].*"
  end
  table.sort(names)
  return names
end

-- The CPU seconds that a call takes, and its result.
function harness.cpu_seconds(work, ...)
  local started = os.clock()
  local result = work(...)
  return os.clock() - started, result
end

-- One call builds and renders, so its CPU time is shared out as its wall time was.
function harness.rendering_share(image)
  return image.stats.render_seconds / (image.stats.render_seconds + image.stats.build_seconds)
end

-- A field of /proc/self/status: VmRSS is the resident memory now, VmHWM the most so far.
function harness.megabytes(field)
  local file <close> = assert(io.open "/proc/self/status")
  return file:read("a"):match(field .. ":%s*(%d+)") / 1024
end

-- A child process prints its figures as name=number, and `measure` reads them back.
function harness.report(figures)
  figures.peak_mb = harness.megabytes "VmHWM"
  for name, value in pairs(figures) do
    io.write(("%s=%.9g "):format(name, value))
  end
  io.write "\n"
end

function harness.measure(words)
  local command = harness.command(words)
  local child = assert(io.popen(command .. " 2>&1"))
  local output = child:read "a"
  if not child:close() or not output:find "peak_mb=" then
    error(("%s failed:\n%s"):format(command, output), 0)
  end
  local figures = {}
  for name, value in output:gmatch "([%w_]+)=(%S+)" do
    figures[name] = tonumber(value)
  end
  return figures
end

-- The command that calls a function of a section in a process of its own, so that the peak memory
-- is its alone. The function takes numbers and strings, and returns a table of figures.
function harness.job(section, name, ...)
  return { "lua5.4", "tests/bench/job.lua", section, name, ... }
end

-- The same command with the other build, that of BASELINE.
function harness.with_baseline(words, options)
  return { "env", ("LUA_CPATH=%s/?.so;;"):format(options.baseline), table.unpack(words) }
end

function harness.median(values)
  local sorted = table.move(values, 1, #values, 1, {})
  table.sort(sorted)
  return (sorted[(#sorted + 1) // 2] + sorted[#sorted // 2 + 1]) / 2
end

-- Runs the commands in turn, up to `repeats` times over, so that a change in the machine's speed
-- reaches them all. Returns for each command the median of every figure. A command that fails
-- raises an error, unless it has `may_fail`: then its only figure is `problem`, the message.
function harness.alternate(commands, repeats)
  local seen, spent, problems = {}, {}, {}
  for i = 1, #commands do
    seen[i], spent[i] = {}, 0
  end
  for _ = 1, repeats do
    for i, words in ipairs(commands) do
      if spent[i] < ENOUGH_SECONDS and not problems[i] then
        local started = harness.now()
        local succeeded, result = pcall(harness.measure, words)
        spent[i] = spent[i] + harness.now() - started
        if not succeeded then
          problems[i], result = words.may_fail and result or error(result, 0), {}
        end
        for name, value in pairs(result) do
          seen[i][name] = seen[i][name] or {}
          table.insert(seen[i][name], value)
        end
      end
    end
  end
  for _, figures in ipairs(seen) do
    for name, values in pairs(figures) do
      figures[name] = harness.median(values)
    end
  end
  for i, problem in pairs(problems) do
    seen[i] = { problem = problem }
  end
  return seen
end

-- Starts a Markdown table, and returns a function that prints a row of it.
function harness.table(title, columns)
  local function row(...)
    local cells = { ... }
    for i, cell in ipairs(cells) do
      if math.type(cell) == "float" then
        cell = (math.abs(cell) >= 100 and "%.0f" or "%#.3g"):format(cell)
      end
      cells[i] = ("%-" .. math.max(#columns[i], 11) .. "s"):format(cell)
    end
    print("| " .. table.concat(cells, " | ") .. " |")
    io.stdout:flush()
  end
  print("\n## " .. title .. "\n")
  row(table.unpack(columns))
  print(("|---"):rep(#columns) .. "|")
  return row
end

return harness
