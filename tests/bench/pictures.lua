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
    worst = math.max(worst, math.abs(blocks[block] / light - 1))
  end
  return total / reference_total - 1, worst
end

-- Linear RMSE. Values are cut off at white, or the edge of a lamp would be all that counts.
function pictures.error(image, reference)
  local sum = 0
  local function add(a, b)
    sum = sum + (math.min(a, 1) - math.min(b, 1)) ^ 2
  end
  each_pixel(image, function(x, y, r, g, b)
    local reference_r, reference_g, reference_b = reference:get(x, y)
    add(r, reference_r)
    add(g, reference_g)
    add(b, reference_b)
  end)
  return math.sqrt(sum / (3 * image.width * image.height))
end

-- The noise in one of two pictures that differ only in their seed.
function pictures.noise(first, second)
  return pictures.error(first, second) / math.sqrt(2)
end

return pictures
