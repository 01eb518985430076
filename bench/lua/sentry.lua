-- Usage: lua sentry.lua [AGENTS]
-- Times the sentry as a plain table FSM and through Formic, turn by turn, and checks the totals of each.
-- The time runs from the arrays of inputs to the updated variables.
local folder = arg[0]:match("^(.*[/\\])") or "./"
package.path = folder .. "?.lua;" .. package.path
local formic = require("formic")

---@class Contender
---@field tick fun(inputs: Inputs, dt: number)
---@field count_in fun(state: string): integer
---@field sum_of fun(variable: string): number

local TICKS, DT = 512, 1 / 64
local LEAVES = { "idle", "patrol", "chase", "attack", "reload", "search", "flee" }
local VARIABLES = { "stamina", "ammo", "x", "alerts" }
local TOTALS = {
  [1000] = { 149, 86, 161, 54, 53, 263, 234, 95995, 4427, -1043.984375, 5126 },
  [100000] = { 13602, 8456, 15950, 5515, 4705, 27113, 24659, 9596799.25, 444633.5, -100767.90625, 511036 },
}

local count = tonumber(arg[1] or 100000)
local totals = assert(TOTALS[count], "the totals are known for 1000 and 100000 agents")

---@alias Feed fun(column: formic.Column, inputs: Inputs, name: string)

---The quickest way in each Lua.
---@type Feed
local function from_tables(column, inputs, name)
  local list = inputs[name]
  if not jit then return column:write(list) end
  for row = 1, #list do column[row] = list[row] end
end

---@type Feed
local function from_bytes(column, inputs, name)
  column:write_bytes(inputs.packed[name])
end

---@param program formic.Program
---@param feed Feed
---@return Contender
local function through_formic(program, feed)
  local world = formic.world()
  local sentries = world:add(program)
  sentries:create(count)
  world:start()
  local dist, hp = sentries:column("dist"), sentries:column("hp")
  return {
    tick = function(inputs, dt)
      feed(dist, inputs, "dist")
      feed(hp, inputs, "hp")
      assert(world:tick(dt))
    end,
    count_in = function(state) return sentries:count_in(state) end,
    sum_of = function(variable)
      local sum = 0
      for _, value in ipairs(sentries:column(variable):read()) do sum = sum + value end
      return sum
    end,
  }
end

local strings = assert(formic.load(folder .. "../sentry.yaml"))
local functions = assert(formic.behavior(require("functions")))
local entries = {
  { name = "table FSM", contender = require("table_fsm")(count) },
  { name = "strings, inputs from packed floats", contender = through_formic(strings, from_bytes) },
  { name = "strings, inputs from Lua tables", contender = through_formic(strings, from_tables) },
  { name = "functions, inputs from Lua tables", contender = through_formic(functions, from_tables) },
}

local inputs_of = require("inputs")(count)
for tick = 0, TICKS - 1 do
  local inputs = inputs_of(tick)
  for _, entry in ipairs(entries) do
    local start = os.clock()
    entry.contender.tick(inputs, DT)
    entry.seconds = (entry.seconds or 0) + os.clock() - start
  end
end

print(("%s, %d sentries"):format(jit and jit.version or _VERSION, count))
print(("%-36s %12s %18s"):format("", "ns an agent", "speed / table FSM"))
for _, entry in ipairs(entries) do
  for place, expected in ipairs(totals) do
    local leaf, variable = LEAVES[place], VARIABLES[place - #LEAVES]
    local found = leaf and entry.contender.count_in(leaf) or entry.contender.sum_of(variable)
    assert(found == expected, ("%s: %s is %s, not %s"):format(entry.name, leaf or variable, found, expected))
  end
  local nanoseconds = 1e9 * entry.seconds / (TICKS * count)
  print(("%-36s %12.1f %18.2f"):format(entry.name, nanoseconds, entries[1].seconds / entry.seconds))
end
