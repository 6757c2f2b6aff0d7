-- What every section needs: child processes, medians and tables.
local harness = { failures = {} }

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

-- Calls `work`. An error is printed and fails the run at its end, so that the rest is still measured.
function harness.attempt(name, work)
  local succeeded, result = pcall(work)
  if succeeded then
    return result
  end
  io.stderr:write(name, ": ", tostring(result), "\n")
  table.insert(harness.failures, name)
end

function harness.exists(path)
  local file <close> = io.open(path)
  return file ~= nil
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

-- The command that calls a function of a section in a process of its own, so that the peak memory is
-- its alone. The function takes numbers and strings, and returns a table of figures.
function harness.job(section, name, ...)
  return { "lua5.4", "tests/bench/job.lua", section, name, ... }
end

function harness.median(values)
  local sorted = table.move(values, 1, #values, 1, {})
  table.sort(sorted)
  return (sorted[(#sorted + 1) // 2] + sorted[#sorted // 2 + 1]) / 2
end

-- Runs the commands in turn, `repeats` times over, so that a change in the machine's speed reaches
-- them all. Returns for each command the median of every figure.
function harness.alternate(commands, repeats)
  local seen = {}
  for _ = 1, repeats do
    for i, words in ipairs(commands) do
      seen[i] = seen[i] or {}
      for name, value in pairs(harness.measure(words)) do
        seen[i][name] = seen[i][name] or {}
        table.insert(seen[i][name], value)
      end
    end
  end
  for _, figures in ipairs(seen) do
    for name, values in pairs(figures) do
      figures[name] = harness.median(values)
    end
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
