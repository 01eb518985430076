-- The ant colony. Run it with `make love`, or as `love examples/love [BEHAVIOR]`.
local colony = require("colony")
local map = require("map")
local overlay = require("overlay")
local scenery = require("scenery")
local swarm = require("swarm")

local ground, file
local threat = { x = -1000, y = -1000 }

---Fits the map into the window.
---@return love.Transform
local function view()
  local width, height = love.graphics.getDimensions()
  local scale = math.min(width / map.width, height / map.height)
  return love.math.newTransform(width / 2, height / 2, 0, scale, scale, map.width / 2, map.height / 2)
end

---@param arguments string[]
function love.load(arguments)
  local path = arguments[1] or love.filesystem.getSource() .. "/ant.yaml"
  file = path:match("[^/\\]*$")
  colony.open(path)
  ground = scenery.paint()
  swarm.load()
  overlay.load()
  love.graphics.setBackgroundColor(0.06, 0.05, 0.04)
  love.mouse.setVisible(false)
end

function love.mousemoved(x, y)
  threat.x, threat.y = view():inverseTransformPoint(x, y)
end

function love.keypressed(key)
  if key == "escape" then
    love.event.quit()
  end
end

---@param dt number
function love.update(dt)
  colony.update(dt, threat)
  swarm.update(math.min(dt, 0.1))
end

function love.draw()
  love.graphics.applyTransform(view())
  love.graphics.setColor(1, 1, 1)
  love.graphics.draw(ground)
  swarm.draw()
  overlay.draw(threat, file)
end
