-- A scene under a random series of edits, against a plain list.
local rt = require "luaray"

local function first_where(list, test)
  for i, item in ipairs(list) do
    if test(item) then
      return item, i
    end
  end
end

describe("a scene that is edited", function()
  it("keeps its order, and finds and removes the first that matches", function()
    local random, scene, list, pool = rt.random(1), rt.scene(), {}, {}
    for i = 1, 60 do
      pool[i] = rt.sphere { center = { i, 0, 0 }, radius = 0.4, name = "s" .. i % 25 }
    end
    for step = 1, 3000 do
      local ball, name = pool[random:int(1, #pool)], "s" .. random:int(0, 30)
      local chance = random:float()
      if chance < (step % 1000 < 400 and 0.6 or 0.1) then
        table.insert(list, (scene:add(ball)))
      elseif chance < 0.95 then
        local _, place = first_where(list, function(item)
          return item == ball
        end)
        assert.equal(place ~= nil, scene:remove(ball))
        table.remove(list, place or #list + 1)
      else
        ball.name = chance < 0.99 and name or nil
      end
      local place = random:int(1, #list + 1)
      local named = first_where(list, function(item)
        return item.name == name
      end)
      assert(#scene == #list and scene[place] == list[place] and scene:find(name) == named, step)
    end
  end)

  it("is hit where it is now", function()
    local random, scene, balls = rt.random(2), rt.scene(), {}
    local floor = scene:add(rt.plane {})
    for step = 1, 400 do
      local x, z = random:float(-2, 2), random:float(-2, 2)
      local height, top = 0, floor
      for _, ball in ipairs(balls) do
        local center = ball.center
        local rise = math.sqrt(0.04 - (center.x - x) ^ 2 - (center.z - z) ^ 2)
        if center.y + rise > height then
          height, top = center.y + rise, ball
        end
      end
      local hit = scene:hit({ x, 20, z }, { 0, -1, 0 })
      assert.equal(top, hit.object)
      assert.is_near(height, hit.point.y, 1e-3)
      table.insert(balls, (scene:add(rt.sphere(hit.point + hit.normal * 0.2, 0.2))))
      if step % 70 == 0 then
        scene:remove(table.remove(balls, random:int(1, #balls)))
      elseif step % 90 == 0 then
        balls[1].center = { 0, 9, 0 }
      end
    end
  end)
end)
