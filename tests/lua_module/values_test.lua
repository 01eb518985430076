-- Moments, enums, kinds and user values, as the game has them.
local formic = require("formic")
local support = require("support")

local equal, raises = support.equal, support.raises
local tests = {}

local bull = [[
behavior: bull
enums: {mood: [calm, angry]}
params: {usual: mood, max_hp: 100}
globals: {season: mood}
inputs: {given_at: moment}
vars: {temper: mood, seen_at: moment, is_same: false, age: 0, hp: {type: float, initial: max_hp}}
events: {taunt: {as: mood}}
on: {taunt: {do: temper = event.as}}
update: |
  is_same = given_at == seen_at
  age = since(given_at)
  seen_at = now
]]

function tests.a_moment_is_a_time_and_comes_back_exactly()
  local world, bulls = support.world_of(bull)
  local agent = bulls:spawn()
  equal({ agent.seen_at, agent:since(agent.seen_at) }, { -math.huge, math.huge })
  for _, dt in ipairs({ 1 / 60, 1 / 61, 0.123456789, 86400 * 90, 1 / 61, 1e-9, 86400 * 900, 1 / 61, 1e-9 }) do
    assert(world:tick(dt))
    assert(agent.is_same and agent.seen_at == world:time() and world:now() == agent.now)
    agent.given_at = agent.seen_at
  end
end

function tests.a_moment_that_is_past_comes_back_exactly_too()
  local world, bulls = support.world_of("vars: {a: moment, b: moment, same: false}\n" ..
    "enter: a = now\nupdate: same = a == b")
  local agents = {}
  for i = 1, 40 do
    assert(world:tick(i * 9876.54321 + 1 / 61))
    agents[i] = bulls:spawn()
  end
  bulls:column("b"):write(bulls:column("a"):read())
  assert(world:tick(1))
  for _, agent in ipairs(agents) do assert(agent.same) end
end

function tests.any_time_can_be_a_moment()
  local world, bulls = support.world_of(bull)
  local early, later = bulls:spawn({ given_at = -5 }), bulls:spawn({ given_at = 1.5 })
  assert(world:tick(2))
  equal({ early.given_at, early.age, later.age, later:since(later.given_at) }, { 0, 2, 0.5, 0.5 })
  later.given_at = -math.huge
  equal(later.given_at, -math.huge)
  later.given_at = math.huge
  assert(later.given_at > 1e9)
  raises("cannot be NaN", function() later.given_at = 0 / 0 end)
  raises("has the type moment, and cannot take nil", function() later.given_at = nil end)
  raises("only a whole column of floats", bulls:column("seen_at").read_bytes, bulls:column("seen_at"))
end

function tests.an_enum_takes_only_its_values()
  local world, bulls = support.world_of(bull)
  local agent, column = bulls:spawn(), bulls:column("temper")
  for _, give in ipairs({
    function(value) agent.temper = value end,
    function(value) bulls:set(agent, "usual", value) end,
    function(value) bulls:set_param("usual", value) end,
    function(value) bulls:spawn({ temper = value }) end,
    function(value) world:set_global("season", value) end,
    function(value) bulls:send(agent, "taunt", { as = value }) end,
    function(value) column[1] = value end,
    function(value) column:fill(value) end,
    function(value) column:write({ value, value }) end,
  }) do
    raises("the enum 'mood', which has no 'agnry'; did you mean 'angry'?", give, "agnry")
    raises("has the type mood, and cannot take a number", give, 1)
    give("angry")
  end
  equal({ agent.temper, agent.usual, world:global("season") }, { "angry", "angry", "angry" })
  assert(world:reload(assert(formic.load_text("b.yaml", (bull:gsub("angry", "angry, tired"))))))
  column[1] = "tired"
  equal(agent.temper, "tired")
end

function tests.a_zero_before_the_start_takes_the_place_of_initial()
  local world, bulls = support.world_of(bull)
  local agents = bulls:create(3)
  for i = 1, 2 do agents[i].hp = 0 end
  world:start()
  equal({ agents[1].hp, agents[2].hp, agents[3].hp, bulls:spawn({ max_hp = 7 }).hp }, { 0, 0, 100, 7 })
end

function tests.an_agent_is_of_the_kinds_that_it_uses()
  local world = formic.world()
  local calves = world:add(assert(formic.load_text("calf.yaml", "use: bull", { ["bull.yaml"] = bull })))
  local calf = calves:spawn()
  assert(calf:is("calf") and calf:is("bull") and not calf:is("wolf"))
  calves:despawn(calf)
  assert(not calf:is("calf"))
end

function tests.a_user_value_keeps_all_its_bits()
  local world, bulls = support.world_of(bull)
  local agent = bulls:spawn()
  equal({ agent:user_value(), world:user_value(nil) }, { 0, 0 })
  for digits in ("1 1FFFFFFFFFFFFF 20000000000001 8000000000000001 FFFFFFFFFFFFFFFF"):gmatch("%x+") do
    local exact = assert(load("return 0x" .. digits .. (jit and "ULL" or "")))()
    bulls:set_user_value(agent, exact)
    local twin, save = bulls:spawn(nil, { user_value = "0x" .. digits }), world:save_bytes()
    bulls:set_user_value(agent, 0)
    assert(world:load_bytes(save))
    for _, found in ipairs({ agent:user_value(), bulls:user_value(twin), world:user_value(twin) }) do
      assert(found == exact and found ~= exact - 1, digits)
      equal(type(found), jit and found >= 2 ^ 53 and "cdata" or "number")
    end
  end
  local last = bulls:spawn({}, { user_value = "18446744073709551615" })
  assert(last:user_value() == agent:user_value())
  bulls:set_user_value(last, assert(load(jit and "return -1LL" or "return -1"))())
  assert(last:user_value() == agent:user_value())
  bulls:despawn(agent)
  equal({ agent:user_value(), bulls:spawn():user_value() }, { 0, 0 })
  raises("living", bulls.set_user_value, bulls, agent, 1)
end

function tests.a_user_value_is_never_rounded()
  local _, bulls = support.world_of(bull)
  local agent = bulls:spawn({}, { user_value = 2 ^ 53 - 1 })
  for _, wrong in ipairs({ 2 ^ 53, 1e30, 0.5, -1.0, 0 / 0 }) do
    raises("must be exact", bulls.set_user_value, bulls, agent, wrong)
    raises("must be exact", bulls.spawn, bulls, {}, { user_value = wrong })
  end
  for _, wrong in ipairs({ "", "0x", "-1", "1.0", " 1", "18446744073709551616", {}, true, print, agent }) do
    raises("whole number of 64 bits", bulls.set_user_value, bulls, agent, wrong)
  end
  if jit then raises("64 bits", bulls.set_user_value, bulls, agent, require("ffi").new("double", 1)) end
  raises("did you mean 'user_value'", bulls.spawn, bulls, {}, { uservalue = 1 })
  equal({ bulls:size(), agent:user_value() }, { 1, 2 ^ 53 - 1 })
end

function tests.a_user_value_is_there_for_the_first_enter()
  local world, births =
    support.world_of("host: {born: {action: []}}\nparams: {xs: 'list<int, 2>'}\nenter: born()")
  local seen = {}
  births:bind("born", function(agent)
    seen[#seen + 1] = { agent:user_value(), agent.xs:copy() }
    if #seen == 1 then births:spawn({ xs = { 5 } }, { user_value = 42 }) end
  end)
  births:spawn({}, { user_value = 41 })
  assert(world:tick(1))
  equal(seen, { { 41, {} }, { 42, { 5 } } })
end

return tests
