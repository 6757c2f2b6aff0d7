-- Draws luaray's lead over each peer as an SVG bar chart.
local chart = {}

local WIDTH, LEFT, RIGHT, TOP, ROW = 720, 220, 70, 48, 26
local PEERS = {
  embree = { name = "Embree driver", color = "#3b6ea5" },
  ospray = { name = "OSPRay", color = "#4f9d69" },
  cycles = { name = "Cycles", color = "#d9822b" },
  mitsuba = { name = "Mitsuba", color = "#8a5fb0" },
  luxcore = { name = "LuxCore", color = "#c4504e" },
}

-- Logarithmic, or one lead of 200 would hide the small ones. A bar starts at a ratio of a half.
local function doublings(ratio)
  return math.max(math.log(2 * ratio, 2), 0)
end

-- `bars` is a list of { scene =, peer =, ratio = }.
function chart.write(path, bars)
  local longest = 1
  for _, bar in ipairs(bars) do
    longest = math.max(longest, doublings(bar.ratio))
  end
  local unit = (WIDTH - LEFT - RIGHT) / longest
  local bottom = TOP + #bars * ROW

  local file <close> = assert(io.open(path, "w"))
  local function line(...)
    assert(file:write(string.format(...), "\n"))
  end
  local function text(x, y, anchor, words)
    line('<text x="%.1f" y="%d" text-anchor="%s">%s</text>', x, y, anchor, words)
  end

  line('<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d">', WIDTH, bottom + 32)
  line '<rect width="100%%" height="100%%" fill="white"/>'
  line '<g font-family="sans-serif" font-size="14" fill="#222">'
  text(16, 28, "start", "Time to equal noise, over luaray's, on a logarithmic scale")
  for i, bar in ipairs(bars) do
    local y, peer, length = TOP + (i - 1) * ROW, PEERS[bar.peer], doublings(bar.ratio) * unit
    if i == 1 or bar.scene ~= bars[i - 1].scene then
      text(16, y + 15, "start", bar.scene)
    end
    text(LEFT - 8, y + 15, "end", peer.name)
    line('<rect x="%d" y="%d" width="%.1f" height="20" fill="%s"/>', LEFT, y, length, peer.color)
    text(LEFT + math.max(length, unit) + 6, y + 15, "start", ("%.1f×"):format(bar.ratio))
  end
  line('<path d="M%.1f %dV%d" stroke="#222" stroke-dasharray="3"/>', LEFT + unit, TOP - 4, bottom)
  text(LEFT + unit, bottom + 18, "middle", "luaray")
  line "</g></svg>"
end

return chart
