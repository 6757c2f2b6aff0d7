std = "lua54"
max_line_length = 100

files["tests/lua"] = { std = "+busted" }
-- Definitions are empty functions that only name their arguments.
files["lua/types"] = { unused = false, ignore = { "241" } }
