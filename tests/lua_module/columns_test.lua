local formic = require("formic")
local support = require("support")

local equal, raises, world_of = support.equal, support.raises, support.world_of
local tests = {}

function tests.elements_and_lists_of_every_type()
  local _, guards = world_of()
  local agents = guards:create(2)
  for name, values in pairs({
    hp = { 1.5, -2 }, kills = { 3, -4 }, armed = { true, false }, mood = { "glad", "sad" },
    target = { agents[2], agents[1] }, aim = { formic.vec3(1, 2, 3), formic.vec3(4, 5, 6) },
  }) do
    local column = guards:column(name)
    column:write(values)
    equal({ agents[1][name], agents[2][name] }, values, name)
    column[1], column[agents[2]] = column[agents[2]], column[1]
    equal(column:read({ 7, 8, 9, 10 }), { values[2], values[1] }, name)
    column:fill(values[1])
    equal(column:read(), { values[1], values[1] }, name)
  end
end

function tests.a_part_of_a_vector_is_a_column()
  local _, guards = world_of()
  local agents, y = guards:create(2), guards:column("aim.y")
  y[2] = 5
  guards:column("aim.z"):write({ 6, 7 })
  equal({ agents[1].aim, agents[2].aim, y[2] }, { formic.vec3(0, 0, 6), formic.vec3(0, 5, 7), 5 })
  raises("has no part 'z'", guards.column, guards, "position.z")
  raises("has no part 'x'", guards.column, guards, "hp.x")
  raises("is a param", guards.column, guards, "sight")
end

function tests.bytes_are_packed_numbers()
  local _, guards = world_of()
  local hp, kills = guards:column("hp"), guards:column("kills")
  equal(hp:read_bytes(), "")
  guards:create(2)
  hp:write({ 1, -2 })
  kills:write_bytes(hp:read_bytes())
  equal(kills:read(), { 0x3F800000, -0x40000000 })
  -- LuaJIT would take such a NaN for an object.
  hp:write_bytes(("\255"):rep(8))
  assert(type(hp[1]) == "number" and hp[1] ~= hp[1])
  raises("2 rows of 4 bytes", hp.write_bytes, hp, "short")
  for _, name in ipairs({ "armed", "target", "mood", "aim.x" }) do
    raises("only a whole column", hp.write_bytes, guards:column(name), "")
  end
end

function tests.wrong_rows_and_values_are_refused()
  local _, guards = world_of()
  local dead = guards:create(2)[2]
  guards:despawn(dead)
  for _, name in ipairs({ "hp", "kills", "armed" }) do
    local column = guards:column(name)
    for _, row in ipairs({ 0, 3, -1, 1.5, 0 / 0, 2 ^ 32 + 1, math.huge }) do
      raises("a row must be a whole number from 1 to 2", function() return column[row] end)
      raises("a row must be", function() column[row] = column[1] end)
    end
    raises("not a living one", function() return column[dead] end)
    raises("cannot take a string", function() column[1] = "1" end)
    raises("cannot take a string", column.write, column, { column[1], "1" })
    raises("has 2 rows, and the list has 1", column.write, column, { column[1] })
  end
  raises("cannot hold 0.5", function() guards:column("kills")[1] = 0.5 end)
end

-- The loops are long enough for LuaJIT to compile them.
function tests.a_column_follows_growth_reloads_and_closing()
  local world, guards = world_of()
  local hp = guards:column("hp")
  for row = 1, 300 do
    guards:spawn()
    hp[row] = row
  end
  local function sum()
    local total = 0
    for row = 1, 300 do total = total + hp[row] end
    return total
  end
  equal(sum(), 45150)
  assert(world:load_bytes(world:save_bytes()))
  equal(sum(), 45150)
  assert(world:reload(assert(formic.load_text("guard.yaml", "vars: {other: 0}"))))
  equal(#hp, 0)
  raises("a row must be", sum)
  assert(world:reload(assert(formic.load_text("guard.yaml", "vars: {hp: 2}"))))
  equal(sum(), 600)
  world:close()
  raises("closed", sum)
end

if jit then
  function tests.a_loop_over_a_column_is_compiled_without_calls()
    local _, guards = world_of()
    guards:create(500)
    local hp, x = guards:column("hp"), guards:column("position.x")
    local function copy() for row = 1, 500 do x[row] = hp[row] + row end end
    local kinds = {}
    local function note(event, trace)
      if event == "stop" then kinds[require("jit.util").traceinfo(trace).linktype] = true end
    end
    jit.flush()
    jit.attach(note, "trace")
    copy()
    jit.attach(note)
    assert(kinds.loop and not kinds.stitch)
    equal(guards:agent_at(500).position, formic.vec2(600, 0))
  end
end

return tests
