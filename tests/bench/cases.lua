-- Runs a section that is a list of cases with one figure each, beside the build in BASELINE.
local harness = require "bench.harness"

-- A case is `{ function, description }`, where the function is named in the section's table. It
-- runs in a process of its own, is given SCALE, and returns `{ figure = }`.
return function(section, title, cases, options)
  local row = harness.table(title, { "luaray", "baseline", "what" })
  for _, case in ipairs(cases) do
    local commands = { harness.job(section, case[1], options.scale) }
    if options.baseline ~= "" then
      commands[2] = harness.with_baseline(commands[1], options)
    end
    for _, command in ipairs(commands) do
      command.may_fail = true
    end
    local own, baseline = table.unpack(harness.alternate(commands, options.repeats))
    if own.problem then
      harness.fail(case[1], own.problem)
    end
    row(own.figure or "fails", baseline and (baseline.figure or "fails") or "", case[2])
  end
end
