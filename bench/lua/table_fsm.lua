-- The sentry as a scripter would write it without Formic: a table for each state, and one for each agent.
local min = math.min

---@class TableSentry
---@field state TableState
---@field time number In its state.
---@field speed number
---@field stamina number
---@field ammo number
---@field x number
---@field alerts number

---@class TableState
---@field name string
---@field group string? The state around it.
---@field enter fun(agent: TableSentry)?
---@field update fun(agent: TableSentry, dt: number)?
---@field exit fun(agent: TableSentry)?
---@field next fun(agent: TableSentry, dist: number, hp: number): TableState?

local idle = { name = "idle", group = "calm" }
local patrol = { name = "patrol", group = "calm" }
local chase = { name = "chase", group = "combat" }
local attack = { name = "attack", group = "combat" }
local reload = { name = "reload", group = "combat" }
local search = { name = "search" }
local flee = { name = "flee" }

function idle.enter(agent) agent.speed = 0 end
function idle.update(agent, dt) agent.stamina = min(agent.stamina + 8 * dt, 100) end
function idle.next(agent, dist)
  if dist < 20 then return chase elseif agent.time >= 0.5 then return patrol end
end

function patrol.enter(agent) agent.speed = 1 end
function patrol.update(agent, dt)
  agent.stamina = agent.stamina - 2 * dt
  agent.x = agent.x + agent.speed * dt
end
function patrol.next(agent, dist)
  if dist < 20 then return chase elseif agent.time >= 1 then return idle end
end

function chase.enter(agent) agent.speed = 4 end
function chase.update(agent, dt)
  agent.stamina = agent.stamina - 6 * dt
  agent.x = agent.x + agent.speed * dt
end
function chase.next(_, dist, hp)
  if hp < 25 then return flee elseif dist > 30 then return search elseif dist < 5 then return attack end
end

function attack.enter(agent) agent.speed = 0 end
function attack.update(agent, dt) agent.ammo = agent.ammo - 16 * dt end
function attack.next(agent, dist, hp)
  if hp < 25 then return flee elseif dist > 30 then return search end
  if agent.ammo <= 0 then return reload elseif dist > 8 then return chase end
end

function reload.exit(agent) agent.ammo = 6 end
function reload.next(agent, dist, hp)
  if hp < 25 then return flee elseif dist > 30 then return search end
  if agent.time >= 0.25 then return chase end
end

function search.enter(agent) agent.speed = 2 end
function search.update(agent, dt) agent.x = agent.x + agent.speed * dt end
function search.next(agent, dist)
  if dist < 20 then return chase elseif agent.time >= 0.75 then return idle end
end

function flee.enter(agent) agent.speed = 6 end
function flee.update(agent, dt) agent.x = agent.x - agent.speed * dt end
function flee.next(_, dist, hp)
  if hp > 60 and dist > 15 then return idle end
end

---@param agent TableSentry
---@param state TableState
local function change(agent, state)
  local left = agent.state
  if left.exit then left.exit(agent) end
  if state.group == "combat" and left.group ~= "combat" then agent.alerts = agent.alerts + 1 end
  agent.state, agent.time = state, 0
  if state.enter then state.enter(agent) end
end

---@param count integer
---@return Contender
return function(count)
  local agents = {}
  for i = 1, count do
    agents[i] = { state = idle, time = 0, speed = 0, stamina = 100, ammo = 6, x = 0, alerts = 0 }
  end
  return {
    tick = function(inputs, dt)
      local dist, hp = inputs.dist, inputs.hp
      for i = 1, count do
        local agent = agents[i]
        agent.time = agent.time + dt
        local target = agent.state.next(agent, dist[i], hp[i])
        if target then change(agent, target) end
        local update = agent.state.update
        if update then update(agent, dt) end
      end
    end,
    count_in = function(name)
      local found = 0
      for _, agent in ipairs(agents) do found = found + (agent.state.name == name and 1 or 0) end
      return found
    end,
    sum_of = function(name)
      local sum = 0
      for _, agent in ipairs(agents) do sum = sum + agent[name] end
      return sum
    end,
  }
end
