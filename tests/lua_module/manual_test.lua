-- The manual and the annotations say what the module does.
local formic = require("formic")
local support = require("support")

local tests = {}
local manual = support.read("docs/lua-module.md")
local annotations = support.read("bindings/lua/library/formic.lua")

function tests.the_examples_run()
  local blocks = {}
  for block in manual:gmatch("```lua\n(.-)```") do blocks[#blocks + 1] = block end
  assert(#blocks >= 4)
  local printed
  local globals = setmetatable({ print = function(text) printed = text end }, { __index = _G })
  assert(load(table.concat(blocks), "=manual", "t", globals))()
  support.equal(printed, "no edit")
end

---@param object userdata
---@return table<string, function>
local function methods_of(object)
  local index = debug.getmetatable(object).__index
  return type(index) == "table" and index or select(2, debug.getupvalue(index, 2))
end

function tests.every_function_is_annotated_and_in_the_manual()
  local world, guards = support.world_of()
  local real = {}
  for class, functions in pairs({
    formic = formic,
    Program = methods_of(guards:program()),
    World = methods_of(world),
    Population = methods_of(guards),
    Column = methods_of(guards:column("aim")),
    Snapshot = methods_of(world:snapshot()),
    Watcher = methods_of(formic.watcher(world)),
  }) do
    for name, value in pairs(functions) do
      if type(value) == "function" then
        real[class .. "." .. name] = true
        assert(manual:find("[`:]" .. name .. "[({]"), name)
      end
    end
  end
  local annotated = {}
  for class, name in annotations:gmatch("\nfunction (%a+)[.:]([%w_]+)%(") do
    annotated[class .. "." .. name] = true
  end
  support.equal(annotated, real)
end

function tests.agents_vectors_and_views_have_their_annotated_methods()
  local _, agents = support.world_of("vars: {xs: 'list<int, 2>', m: 'map<int, int, 2>'}")
  local agent = agents:spawn()
  local objects = { Agent = agent, Vector = formic.vec3(1, 2, 3), List = agent.xs, Map = agent.m }
  for class, object in pairs(objects) do
    local count = 0
    for name in annotations:match("@class formic%." .. class .. "\n(.-)\n\n"):gmatch("@field ([%w_]+) fun") do
      support.equal(type(object[name]), "function", name)
      count = count + 1
    end
    assert(count > 1)
  end
end

return tests
