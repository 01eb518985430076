-- The steps of examples/enemy/duel.yaml, through the module.
local formic = require("formic")
local support = require("support")

local FOLDER, DT = "examples/enemy/", 1 / 64

---Each step is one line in YAML's flow style, which is nearly a table of Lua.
---@return {kind: string, value: any}[]
local function read_steps()
  local text, steps = support.read(FOLDER .. "duel.yaml"), {}
  support.contains(text, "dt: 1/64\n")
  for kind, value in text:match("\nsteps:(.*)"):gmatch("\n  %- (%a+): ([^#\n]*)") do
    local code = value:gsub("(%d)s%f[%W]", "%1"):gsub("%a[%w.]*", '"%0"'):gsub('(%b""):', "[%1] =")
    steps[#steps + 1] = { kind = kind, value = assert(load("return " .. code))() }
  end
  assert(#steps > 20)
  return steps
end

---@param program formic.Program
local function duel(program)
  local world = formic.world()
  local enemies = world:add(program)
  local enemy, emitted, take = enemies:spawn(), {}, {}
  function take.tick(count)
    emitted = {}
    for _ = 1, count do
      assert(world:tick(DT))
      for _, emission in ipairs(world:emitted()) do emitted[emission.event] = true end
    end
  end
  function take.wait(seconds) take.tick(seconds / DT) end
  function take.send(message) enemies:send(enemy, message.event, message.data) end
  function take.set(values)
    for name, value in pairs(values) do enemy[name:match("^e%.(.*)")] = value end
  end
  function take.expect(agents)
    for name, expected in pairs(agents.e) do
      if name == "in" then
        support.equal(enemies:active_states(enemy), { expected })
      elseif name == "emitted" then
        assert(emitted[expected], expected)
      else
        support.equal(enemy[name], expected, name)
      end
    end
  end
  for _, step in ipairs(read_steps()) do take[step.kind](step.value) end
end

return {
  from_the_lua_file = function() duel(assert(formic.load(FOLDER .. "enemy.lua"))) end,
  from_the_lua_table = function() duel(assert(formic.behavior(dofile(FOLDER .. "enemy.lua")))) end,
  from_its_twin = function() duel(assert(formic.load(FOLDER .. "twin.yaml"))) end,
}
