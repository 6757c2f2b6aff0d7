-- rt.ease: curves that run from 0 at 0 to 1 at 1.

---@type table<string, fun(t: number): number>
local ease = {}

---Defines in_NAME, its mirror image out_NAME, and in_out_NAME, which joins the two.
---@param name string
---@param curve fun(t: number): number one that starts slowly
local function family(name, curve)
  -- Exact ends, so that a keyframe's value is reached and a loop closes.
  local function ease_in(t)
    return t <= 0 and 0 or t >= 1 and 1 or curve(t)
  end
  ease["in_" .. name] = ease_in
  ease["out_" .. name] = function(t)
    return 1 - ease_in(1 - t)
  end
  ease["in_out_" .. name] = function(t)
    return t < 0.5 and ease_in(2 * t) / 2 or 1 - ease_in(2 - 2 * t) / 2
  end
end

function ease.linear(t)
  return t <= 0 and 0 or t >= 1 and 1 or t
end

function ease.smoothstep(t)
  t = ease.linear(t)
  return t * t * (3 - 2 * t)
end

---Holds the first value until the end.
function ease.step(t)
  return t < 1 and 0 or 1
end

family("quad", function(t)
  return t * t
end)

family("cubic", function(t)
  return t * t * t
end)

family("quart", function(t)
  return t * t * t * t
end)

family("sine", function(t)
  return 1 - math.cos(t * math.pi / 2)
end)

family("circ", function(t)
  return 1 - math.sqrt(1 - t * t)
end)

family("expo", function(t)
  return (2 ^ (10 * t) - 1) / 1023
end)

family("back", function(t)
  local pull = 1.70158 -- overshoots by a tenth
  return t * t * ((pull + 1) * t - pull)
end)

family("elastic", function(t)
  local period = 0.3
  return ease.in_expo(t) * math.cos((1 - t) * 2 * math.pi / period)
end)

-- A ball's fall, played backwards: three hops, each twice as long as the last, then half of one.
family("bounce", function(t)
  local x, reach = 11 * t, 0.5 -- the hops last 1, 2 and 4 elevenths, and the half hop 4
  while x > 2 * reach do
    x, reach = x - 2 * reach, 2 * reach
  end
  return x * (2 * reach - x) / 16
end)

return ease
