-- Draws the ants, their leaves and the scent that they leave behind.
local colony = require("colony")
local map = require("map")
local scenery = require("scenery")

local g = love.graphics
local CELL, STRIDES, SCALE = 128, 8, 0.19

---@class Swarm
---@field counts table<string, integer> How many ants were last drawn in each state.
local swarm = { counts = {} }

---@type table<string, number[]>
local colors = {
  rest = { 0.74, 0.66, 0.95 },
  find_leaf = { 1, 0.76, 0.36 },
  cut_leaf = { 1, 0.97, 0.86 },
  go_home = { 0.42, 0.82, 0.98 },
  run_away = { 1, 0.36, 0.36 },
}
local batch, scent
local quads, headings, walked = {}, {}, {}

---A state that an edit has added gets a colour from its name.
---@param state string
---@return number[]
function swarm.color_of(state)
  if not colors[state] then
    local hue = love.data.hash("md5", state):byte() / 40
    colors[state] = {}
    for channel = 1, 3 do
      colors[state][channel] = 0.72 + 0.28 * math.cos(hue + 2 * channel)
    end
  end
  return colors[state]
end

---A white ant that faces along the x axis.
---@param swing number From -1 to 1.
local function paint_ant(swing)
  g.setColor(0.72, 0.72, 0.72)
  g.setLineWidth(3.6)
  for side = -1, 1, 2 do
    for leg = -1, 1 do
      local step = 8 * swing * side * (leg == 0 and -1 or 1)
      g.line(4 + 5 * leg, 0, 4 + 15 * leg + step / 2, 18 * side, 2 + 28 * leg + step, 31 * side)
    end
    g.line(30, 4 * side, 39, 15 * side, 54, (13 + 3 * swing) * side)
  end
  g.setColor(0.88, 0.88, 0.88)
  g.ellipse("fill", -27, 0, 21, 14, 24)
  g.ellipse("fill", 4, 0, 14, 7.5, 24)
  g.ellipse("fill", 26, 0, 11, 10, 24)
  g.setColor(1, 1, 1)
  g.ellipse("fill", -25, -2, 14, 8, 24)
end

function swarm.load()
  local sheet = g.newCanvas(CELL * (STRIDES + 1), CELL, { mipmaps = "auto" })
  sheet:renderTo(function()
    for cell = 0, STRIDES do
      quads[cell] = g.newQuad(cell * CELL, 0, CELL, CELL, sheet:getDimensions())
      g.push()
      g.translate((cell + 0.5) * CELL, CELL / 2)
      if cell < STRIDES then
        paint_ant(math.sin(2 * math.pi * cell / STRIDES))
      else
        g.translate(-42, 0)
        scenery.leaf(92, { 0.45, 0.78, 0.27 })
      end
      g.pop()
    end
  end)
  sheet:setMipmapFilter("linear", 0.5)
  batch = g.newSpriteBatch(sheet, 2000, "stream")
  local format = g.getCanvasFormats().rgba16f and "rgba16f" or "normal" -- Eight bits never fade out fully.
  scent = g.newCanvas(map.width / 4, map.height / 4, { format = format })
end

---Follows the ants, after they have moved.
---@param dt number
function swarm.update(dt)
  swarm.counts = {}
  batch:clear()
  g.push("all")
  g.setCanvas(scent)
  g.setColor(0, 0, 0, 0.3 * dt)
  g.rectangle("fill", 0, 0, scent:getDimensions())
  colony.each_ant(function(row, state, x, y, vx, vy, laden)
    local speed = math.sqrt(vx * vx + vy * vy)
    local heading = speed > 2 and math.atan2(vy, vx) or headings[row] or 0
    headings[row], walked[row] = heading, (walked[row] or row) + math.min(speed * dt / 1.5, 2)
    local stride, color = quads[math.floor(walked[row]) % STRIDES] or quads[0], swarm.color_of(state)
    swarm.counts[state] = (swarm.counts[state] or 0) + 1

    batch:setColor(0, 0, 0, 0.45)
    batch:add(stride, x + 1, y + 2, heading, SCALE, SCALE, CELL / 2, CELL / 2)
    batch:setColor(color)
    batch:add(stride, x, y, heading, SCALE, SCALE, CELL / 2, CELL / 2)
    if laden then
      local tilt = 1.1 * math.sin(row) + 0.15 * math.sin(walked[row] / 3)
      batch:setColor(1, 1, 1)
      batch:add(quads[STRIDES], x + 5 * math.cos(heading), y + 5 * math.sin(heading), heading + tilt, SCALE,
        SCALE * 1.2, CELL / 4, CELL / 2)
    end
    g.setColor(color[1], color[2], color[3], math.min(speed, 70) * dt / 36)
    g.circle("fill", x / 4, y / 4, 1.5, 6)
  end)
  g.pop()
end

function swarm.draw()
  g.push("all")
  g.setBlendMode("screen", "premultiplied")
  g.setColor(0.4, 0.4, 0.4)
  g.draw(scent, 0, 0, 0, 4)
  g.setBlendMode("alpha", "premultiplied")
  g.setColor(1, 1, 1)
  g.draw(batch)
  g.pop()
end

return swarm
