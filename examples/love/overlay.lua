-- What is drawn over the ants: the threat, the legend and news of the behaviour file.
local colony = require("colony")
local map = require("map")
local swarm = require("swarm")
local utf8 = require("utf8")

local g = love.graphics
local MOST_LINES = 9
local overlay = {}
local small, large
---@type string[]
local states = { "rest", "find_leaf", "cut_leaf", "go_home", "run_away" }

function overlay.load()
  small, large = g.newFont(14), g.newFont(30)
end

---A spider under the cursor.
---@param threat {x: number, y: number}
local function draw_threat(threat)
  local time = colony.world:time()
  g.push("all")
  g.translate(threat.x, threat.y)
  for radius = 90, 10, -5 do
    g.setColor(1, 0.25, 0.2, 0.018)
    g.circle("fill", 0, 0, radius, 48)
  end
  g.setLineWidth(2.2)
  g.setColor(0.93, 0.88, 0.84)
  for side = -1, 1, 2 do
    for leg = 1, 4 do
      local knee = 0.62 * leg - 1.5 + 0.07 * math.sin(5 * time + 2 * leg + side)
      local foot = 1.4 * knee
      g.line(0, -4, 20 * side * math.cos(knee), 20 * math.sin(knee) - 6, 36 * side * math.cos(foot),
        36 * math.sin(foot) - 2)
    end
  end
  g.ellipse("fill", 0, 10, 11, 14, 32)
  g.circle("fill", 0, -7, 7, 24)
  g.setColor(0.85, 0.15, 0.15)
  g.polygon("fill", 0, 3, 4, 11, 0, 19, -4, 11)
  g.circle("fill", -2.6, -10, 1.4, 8)
  g.circle("fill", 2.6, -10, 1.4, 8)
  g.pop()
end

local function list_new_states()
  local new = {}
  for state in pairs(swarm.counts) do
    new[state] = true
  end
  for _, state in ipairs(states) do
    new[state] = nil
  end
  for state in pairs(new) do
    states[#states + 1] = state
  end
end

local function draw_legend()
  list_new_states()
  g.setColor(0.05, 0.04, 0.04, 0.72)
  g.rectangle("fill", 20, 20, 220, 88 + 26 * #states, 12)
  g.setColor(0.62, 0.88, 0.42)
  g.print(colony.delivered, large, 38, 30)
  g.setColor(1, 0.96, 0.9, 0.65)
  g.print("leaves brought home", small, 38, 66)
  for place, state in ipairs(states) do
    local y, count = 72 + 26 * place, swarm.counts[state] or 0
    g.setColor(swarm.color_of(state))
    g.circle("fill", 44, y + 8, 5, 16)
    g.print(state, small, 58, y)
    g.setColor(1, 0.96, 0.9, 0.85)
    g.printf(count, small, 160, y, 62, "right")
  end
end

---@param problem string
local function draw_problem(problem)
  local text = utf8.len(problem) and problem or problem:gsub("[\128-\255]", "?")
  local _, lines = small:getWrap(text, map.width - 90)
  local count = math.min(#lines, MOST_LINES)
  local top = map.height - 72 - 20 * count
  g.setColor(0.3, 0.04, 0.06, 0.93)
  g.rectangle("fill", 20, top, map.width - 40, 52 + 20 * count, 12)
  g.setColor(1, 0.62, 0.55)
  g.print("The behaviour has an error. Mend it and save again.", small, 40, top + 14)
  g.setColor(1, 0.95, 0.92)
  for number = 1, count do
    -- The letters differ in width, so a caret is placed by the line above it.
    local line, above = lines[number], lines[number - 1] or ""
    local indent, caret = line:match("^([ |]*)(%^[%^~]*)$")
    local before = caret and above:sub(1, (utf8.offset(above, #indent + 1) or 0) - 1) or ""
    g.print(caret or line, small, 40 + small:getWidth(before), top + 18 + 20 * number)
  end
end

---@param threat {x: number, y: number}
---@param file string The name of the behaviour.
function overlay.draw(threat, file)
  draw_threat(threat)
  draw_legend()
  if colony.problem then
    return draw_problem(colony.problem)
  end
  local is_fresh = colony.reloaded_at and colony.world:time() - colony.reloaded_at < 3
  g.setColor(is_fresh and { 0.62, 0.95, 0.42 } or { 1, 0.96, 0.9, 0.6 })
  local hint = ("Chase the ants with the mouse, or edit %s and save it."):format(file)
  g.print(is_fresh and ("Reloaded %s."):format(file) or hint, small, 260, map.height - 32)
end

return overlay
