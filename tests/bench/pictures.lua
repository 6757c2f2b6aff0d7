-- Statistics on rendered pictures.
local pictures = {}

local BLOCK_COLUMNS, BLOCK_ROWS = 8, 4

local function each_pixel(image, visit)
  for y = 1, image.height do
    for x = 1, image.width do
      visit(x, y, image:get(x, y))
    end
  end
end

-- The summed light in the whole picture and in each block of it.
local function light_in(image)
  local total, blocks = 0, {}
  each_pixel(image, function(x, y, r, g, b)
    local column, row = (x - 1) * BLOCK_COLUMNS // image.width, (y - 1) * BLOCK_ROWS // image.height
    local block = row * BLOCK_COLUMNS + column
    blocks[block] = (blocks[block] or 0) + r + g + b
    total = total + r + g + b
  end)
  return total, blocks
end

-- How far `image` is from `reference`, as fractions: in the mean, and in its worst block.
function pictures.difference(image, reference)
  local total, blocks = light_in(image)
  local reference_total, reference_blocks = light_in(reference)
  local worst = 0
  for block, light in pairs(reference_blocks) do
    -- A nearly black block is judged by the light in the rest.
    local floor = 0.25 * reference_total / (BLOCK_COLUMNS * BLOCK_ROWS)
    worst = math.max(worst, math.abs(blocks[block] - light) / math.max(light, floor))
  end
  return total / reference_total - 1, worst
end

-- Values are cut off at white from here on, or the edge of a lamp would be all that counts.
local function values(image)
  local list = {}
  each_pixel(image, function(_, _, r, g, b)
    local last = #list
    list[last + 1], list[last + 2], list[last + 3] = math.min(r, 1), math.min(g, 1), math.min(b, 1)
  end)
  return list
end

function pictures.brightness(image)
  local sum, list = 0, values(image)
  for _, value in ipairs(list) do
    sum = sum + value
  end
  return sum / #list
end

-- Linear RMSE. Given two references that differ only in their seed, it multiplies the difference
-- from one by that from the other, so that their own noise averages out.
function pictures.error(image, reference, second_reference)
  local first, second = values(reference), values(second_reference or reference)
  local sum = 0
  for i, value in ipairs(values(image)) do
    sum = sum + (value - first[i]) * (value - second[i])
  end
  return math.sqrt(math.max(sum, 0) / #first)
end

-- The noise in one of two pictures that differ only in their seed.
function pictures.noise(first, second)
  return pictures.error(first, second) / math.sqrt(2)
end

return pictures
