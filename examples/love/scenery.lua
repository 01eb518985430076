-- The forest floor, painted once.
local map = require("map")

local g = love.graphics
local scenery = {}

---A leaf from the origin along the x axis, in two shades of one colour.
---@param length number
---@param color number[]
function scenery.leaf(length, color)
  local red, green, blue, alpha = color[1], color[2], color[3], color[4] or 1
  for side = -1, 1, 2 do
    local outline = {}
    for step = 0, 14 do
      local along = step / 14
      outline[#outline + 1] = along * length
      outline[#outline + 1] = side * 0.235 * length * math.sin(math.pi * along ^ 0.85)
    end
    local shade = 1 + 0.09 * side
    g.setColor(red * shade, green * shade, blue * shade, alpha)
    g.polygon("fill", outline)
  end
  g.setColor(red * 1.4, green * 1.3, blue * 1.4, 0.55 * alpha)
  g.setLineWidth(length / 70)
  g.line(0, 0, 0.92 * length, 0)
  for along = 0.16, 0.7, 0.13 do
    local reach = 0.17 * length * math.sin(math.pi * (along + 0.12))
    g.line((along + 0.13) * length, -reach, along * length, 0, (along + 0.13) * length, reach)
  end
end

---@param x number
---@param y number
---@param angle number
---@param length number
---@param color number[]
local function lay_leaf(x, y, angle, length, color)
  for _, layer in ipairs({ { 6, { 0, 0, 0, 0.13 } }, { 3, { 0, 0, 0, 0.22 } }, { 0, color } }) do
    g.push()
    g.translate(x + 0.6 * layer[1], y + layer[1])
    g.rotate(angle)
    scenery.leaf(length, layer[2])
    g.pop()
  end
end

---Soil with patches of moss, darker towards the edges.
local function paint_soil()
  local width, height = map.width / 4, map.height / 4
  local soil = love.image.newImageData(width, height)
  soil:mapPixel(function(x, y)
    local noise = love.math.noise
    local patch = 0.6 * noise(x / 70, y / 70) + 0.28 * noise(x / 21, y / 21) + 0.12 * noise(x / 5, y / 5)
    local edge = (2 * x / width - 1) ^ 2 + (2 * y / height - 1) ^ 2
    local moss = math.max(0, math.min(1, 2.4 * (patch + 0.2 * edge - 0.58)))
    local grain = 0.1 * noise(x / 33 + 9, y / 33) + 0.05 * noise(x / 2.3, y / 2.3)
    local light = (1.08 - 0.27 * edge) * (0.93 + grain)
    return (0.215 - 0.085 * moss) * light, (0.16 + 0.04 * moss) * light, 0.125 * light, 1
  end)
  g.setColor(1, 1, 1)
  g.draw(g.newImage(soil), 0, 0, 0, 4)
end

---@param random love.RandomGenerator
local function paint_litter(random)
  for _ = 1, 5000 do
    local shade = random:random()
    g.setColor(shade, 0.85 * shade, 0.65 * shade, 0.13)
    g.circle("fill", random:random(map.width), random:random(map.height), 0.5 + random:random(), 6)
  end
  for _ = 1, 26 do
    local warmth = 0.08 * random:random()
    lay_leaf(random:random(map.width), random:random(map.height), 7 * random:random(), random:random(22, 44),
      { 0.25 + warmth, 0.17 + warmth / 3, 0.1, 0.8 })
  end
  for _ = 1, 46 do
    local x, y, size = random:random(map.width), random:random(map.height), 2.5 + 8 * random:random() ^ 3
    g.setColor(0, 0, 0, 0.25)
    g.ellipse("fill", x + 1, y + 2, 1.25 * size, size, 20)
    g.setColor(0.27, 0.245, 0.225)
    g.ellipse("fill", x, y, 1.2 * size, 0.95 * size, 20)
    g.setColor(0.33, 0.305, 0.28)
    g.ellipse("fill", x - 0.15 * size, y - 0.2 * size, 0.85 * size, 0.62 * size, 20)
  end
end

---@param random love.RandomGenerator
local function paint_anthill(random)
  local x, y = map.home.x, map.home.y
  for radius = 104, 24, -2 do
    g.setColor(0, 0, 0, 0.014)
    g.circle("fill", x + 10, y + 14, radius, 48)
  end
  for radius = 92, 24, -2 do
    local height = 1 - radius / 92
    g.setColor(0.34 + 0.3 * height, 0.235 + 0.22 * height, 0.15 + 0.13 * height, 0.04 + 0.3 * height)
    g.circle("fill", x - 4 * height, y - 5 * height, radius, 48)
  end
  for _ = 1, 2200 do
    local shade = 0.2 + 0.7 * random:random()
    g.setColor(shade, 0.74 * shade, 0.48 * shade, 0.4)
    g.circle("fill", random:randomNormal(36, x), random:randomNormal(36, y), 0.6 + random:random(), 6)
  end
  for radius = 25, 9, -1 do
    g.setColor(0.05, 0.03, 0.025, 0.2)
    g.circle("fill", x - 1, y - 2, radius, 32)
  end
end

---@param plant Plant
---@param random love.RandomGenerator
local function paint_plant(plant, random)
  for ring, count in ipairs({ 11, 8, 5 }) do
    local turn = 7 * random:random()
    for leaf = 1, count do
      local light = 0.62 + 0.2 * ring + 0.14 * random:random()
      local length = plant.radius * (1.36 - 0.29 * ring) * (0.88 + 0.2 * random:random())
      local angle = turn + 2 * math.pi * (leaf + 0.3 * random:random()) / count
      lay_leaf(plant.x, plant.y, angle, length, { 0.13 * light, 0.36 * light, 0.22 * light })
    end
  end
end

---@return love.Canvas
function scenery.paint()
  local canvas = g.newCanvas(map.width, map.height, { dpiscale = 2 })
  local random = love.math.newRandomGenerator(7)
  canvas:renderTo(function()
    paint_soil()
    paint_litter(random)
    paint_anthill(random)
    for _, plant in ipairs(map.plants) do
      paint_plant(plant, random)
    end
  end)
  return canvas
end

return scenery
