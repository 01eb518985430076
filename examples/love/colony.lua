-- The world of the ants. This is all of the game that talks to Formic.
local formic = require("formic")
local map = require("map")

local ANTS = 320
local STEP = 1 / 60
local TICKS_BETWEEN_POLLS = 10

---@class Colony
---@field world formic.World
---@field ants formic.Population
---@field watcher formic.Watcher
---@field columns table<string, formic.Column>
---@field problem string? What is wrong with the behaviour, until its next good edit.
---@field reloaded_at number? In the world's time.
local colony = { delivered = 0 }
local unspent, steps = 0, 0

---@param ant formic.Agent
---@return formic.Vector
local function choose_leaf(ant)
  local plant = map.plants[ant:random(#map.plants)]
  local angle, distance = 2 * math.pi * ant:random(), plant.radius * (0.3 + 0.6 * ant:random())
  return formic.vec2(plant.x + distance * math.cos(angle), plant.y + distance * math.sin(angle))
end

---@param path string The ants' behaviour.
function colony.open(path)
  colony.world = formic.world({ seed = 1 })
  colony.ants = colony.world:add(assert(formic.load(path)))
  colony.ants:bind("choose_leaf", choose_leaf)
  colony.world:set_global("home", map.home)
  colony.watcher = formic.watcher(colony.world)
  colony.columns = {
    x = colony.ants:column("position.x"),
    y = colony.ants:column("position.y"),
    vx = colony.ants:column("velocity.x"),
    vy = colony.ants:column("velocity.y"),
    laden = colony.ants:column("laden"),
  }
end

local function follow_edits()
  local migration, problem = colony.watcher:poll()
  if migration then
    colony.problem, colony.reloaded_at = nil, colony.world:time()
  elseif problem then
    colony.problem = problem
  end
end

---@param threat formic.VectorLike
local function tick(threat)
  local world = colony.world
  world:set_global("threat", threat)
  if colony.ants:size() < ANTS and steps % 3 == 0 then
    colony.ants:spawn({ position = map.home })
  end
  assert(world:tick(STEP))
  for _, emission in ipairs(world:emitted()) do
    if emission.event == "delivered" then
      colony.delivered = colony.delivered + 1
    end
  end
end

---@param dt number
---@param threat formic.VectorLike
function colony.update(dt, threat)
  unspent = math.min(unspent + dt, 8 * STEP)
  while unspent >= STEP do
    unspent = unspent - STEP
    steps = steps + 1
    if steps % TICKS_BETWEEN_POLLS == 0 then
      follow_edits()
    end
    -- An edit that compiles can still fault an ant, or take away a name that the game uses.
    local fine, problem = pcall(tick, threat)
    if not fine then
      colony.problem = problem
      for _, fault in ipairs(colony.world:faults()) do
        if fault.agent:alive() then
          colony.ants:despawn(fault.agent)
        end
      end
    end
  end
end

---Calls `visit` for each ant.
---@param visit fun(row: integer, state: string, x: number, y: number, vx: number, vy: number, laden: boolean)
function colony.each_ant(visit)
  local ants, c = colony.ants, colony.columns
  -- A column is empty while the behaviour lacks its variable.
  for row = 1, math.min(#c.x, #c.vx) do
    local ant = ants:agent_at(row)
    if ant then
      local state = ants:active_states(ant)[1] or ""
      visit(row, state, c.x[row], c.y[row], c.vx[row], c.vy[row], row <= #c.laden and c.laden[row])
    end
  end
end

return colony
