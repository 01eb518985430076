-- Plays the game frame by frame, with a copy of its behaviour. An argument names a folder for screenshots.
-- luacheck: std +love
local game = love.filesystem.getSource() .. "/../../../examples/love/"
dofile(game .. "main.lua")
local colony, map = require("colony"), require("map")

local copy = os.tmpname()
local path = copy .. ".yaml"
local original = assert(io.open(game .. "ant.yaml")):read("*a")

---@param old string
---@param new string
local function save_with(old, new)
  local text, count = original:gsub(old, new, 1)
  assert(count == 1, old)
  local file = assert(io.open(path, "w"))
  file:write(text)
  file:close()
end

---@param frames integer
local function play(frames)
  for _ = 1, frames do
    love.update(1 / 60)
  end
end

---@param name string
---@return love.ImageData
local function look(name)
  local picture
  love.graphics.origin()
  love.graphics.clear()
  love.draw()
  love.graphics.captureScreenshot(function(taken) picture = taken end)
  love.graphics.present()
  love.graphics.origin()
  if arg[2] then
    local file = assert(io.open(("%s/%s.png"):format(arg[2], name), "wb"))
    file:write(picture:encode("png"):getString())
    file:close()
  end
  return picture
end

---@param name string
---@return boolean
local function shows_an_error(name)
  local red, green = look(name):getPixel(map.width - 60, map.height - 40)
  return red > 0.2 and red > 3 * green
end

---@param x number
---@param y number
---@return integer
local function ants_near(x, y)
  local count = 0
  colony.each_ant(function(_, _, ant_x, ant_y)
    count = count + ((ant_x - x) ^ 2 + (ant_y - y) ^ 2 < 55 ^ 2 and 1 or 0)
  end)
  return count
end

---@return number
local function mean_speed()
  local sum = 0
  colony.each_ant(function(_, _, _, _, vx, vy) sum = sum + math.sqrt(vx * vx + vy * vy) end)
  return sum / colony.ants:size()
end

local function carries_leaves_home()
  play(1500)
  assert(colony.delivered > 100, colony.delivered)
  colony.each_ant(function(_, state, _, _, _, _, laden) assert(laden == (state == "go_home"), state) end)
  assert(colony.ants:count_in("go_home") > 20 and colony.ants:count_in("run_away") == 0)
  assert(not shows_an_error("calm"))
end

local function flees_the_cursor()
  local x, y = 810, 425
  assert(ants_near(x, y) > 3)
  love.mousemoved(x, y)
  play(2)
  assert(colony.ants:count_in("run_away") >= ants_near(x, y))
  play(70)
  assert(ants_near(x, y) == 0)
  look("threat")
  love.mousemoved(5, 5)
  play(180)
  assert(ants_near(x, y) > 3 and colony.ants:count_in("run_away") == 0)
end

local function goes_on_after_a_broken_edit()
  local delivered = colony.delivered
  save_with("to: cut_leaf", "to: cut_laef")
  play(60)
  assert(colony.problem:find("yaml:%d+:%d+: error: .*cut_laef"), colony.problem)
  assert(shows_an_error("broken"))
  play(60)
  assert(colony.delivered > delivered)
end

local function changes_with_a_good_edit()
  local speed, first, size = mean_speed(), colony.ants:agent_at(1), colony.ants:size()
  save_with("speed: 70", "speed: 7")
  play(90)
  assert(mean_speed() < speed / 4 and first:alive() and colony.ants:size() == size)
  assert(not colony.problem and not shows_an_error("mended"))
end

local function outlives_the_loss_of_a_name()
  original = original:gsub("threat", "enemy")
  save_with("speed: 70", "speed: 80")
  play(60)
  assert(colony.problem:find("threat") and shows_an_error("nameless"))
end

function love.run()
  local passed, problem = xpcall(function()
    save_with("behavior", "behavior")
    love.load({ path })
    carries_leaves_home()
    flees_the_cursor()
    goes_on_after_a_broken_edit()
    changes_with_a_good_edit()
    outlives_the_loss_of_a_name()
  end, debug.traceback)
  os.remove(path)
  os.remove(copy)
  print(passed and "the ants did all that they should" or problem)
  return function() return passed and 0 or 1 end
end
