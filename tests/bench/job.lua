-- The process that harness.job starts: lua5.4 job.lua SECTION FUNCTION ARGUMENT...
local harness = require "bench.harness"

local job = require("bench.sections." .. arg[1])[arg[2]]
local arguments = {}
for i = 3, #arg do
  arguments[i - 2] = tonumber(arg[i]) or arg[i]
end
harness.report(job(table.unpack(arguments)))
