-- Lists and maps, as the game reads and writes them.
local formic = require("formic")
local support = require("support")

local equal, raises, vec2 = support.equal, support.raises, formic.vec2
local tests = {}

local warden = [[
behavior: warden
enums: {weather: [clear, rain]}
params:
  route: {type: "list<vec2, 4>", default: [[1, 2] ]}
globals:
  wanted: "map<agent, int, 4>"
  posts: {type: "list<int, 3>", default: [7]}
inputs: {xs: "list<int, 3>"}
vars:
  left: {type: "list<vec2, 4>", initial: route}
  recent: {type: "list<int, 2>", when_full: drop_oldest}
  first: {type: "list<bool, 1>", when_full: ignore}
  friends: "list<agent, 4>"
  days: "list<weather, 4>"
  threat: {type: "map<agent, float, 2>", when_full: drop_least}
  scores: "map<int, int, 4>"
  stock: "map<symbol, int, 3>"
  spells: "map<weather, moment, 2>"
  entered_with: int
  total: int
enter: entered_with = size(route)
update: total = sum(xs) + sum(posts) + size(route) + size(wanted)
]]

---@return formic.World, formic.Population, formic.Agent
local function one_warden()
  local world, wardens = support.world_of(warden)
  return world, wardens, wardens:spawn()
end

---@param view formic.List|formic.Map
---@return any[] flat Each key, and then its item.
local function entries(view)
  local flat, count = {}, 0
  for key, item in view() do
    flat[count + 1], flat[count + 2], count = key, item, count + 2
  end
  return flat
end

function tests.a_list_is_read_and_written_in_place()
  local world, wardens, agent = one_warden()
  local xs = agent.xs
  equal({ #xs, xs[0], xs[1], xs[9] }, { 0 })
  xs:append(5)
  xs[2], agent.xs[1] = 6, 4
  xs[#xs + 1] = 8
  equal(entries(wardens:get(agent, "xs")), { 1, 4, 2, 6, 3, 8 })
  assert(world:tick(1))
  equal(agent.total, 18 + 7 + 1)
  assert(xs:contains(6) and not xs:contains(7) and xs == agent.xs and xs ~= agent.recent)
  equal({ xs:remove(1), xs:copy() }, { 4, { 6, 8 } })
  xs[#xs] = nil
  equal(xs:copy(), { 6 })
  xs:clear()
  equal({ #agent.xs, tostring(xs), tostring(world:global("posts")) }, { 0, "warden#0.xs", "posts" })
end

function tests.lua_54_takes_a_view_for_a_table()
  if jit then return end
  local _, _, agent = one_warden()
  local xs, seen = agent.xs, {}
  equal(table.remove(xs), nil)
  for _, item in ipairs({ 3, 1, 2 }) do table.insert(xs, 1, item) end
  table.sort(xs)
  equal({ table.concat(xs, " "), table.remove(xs, 1) }, { "1 2 3", 1 })
  agent.stock.wood = 4
  for _, item in ipairs(xs) do seen[#seen + 1] = item end
  for key in pairs(agent.stock) do seen[#seen + 1] = key end
  equal(seen, { 2, 3, "wood" })
end

function tests.a_map_keeps_the_order_of_insertion()
  local _, _, agent = one_warden()
  local scores = agent.scores
  for _, key in ipairs({ 9, -2, 4, 9 }) do scores[key] = (scores[key] or 0) + 1 end
  equal(entries(scores), { 9, 2, -2, 1, 4, 1 })
  scores[9] = nil
  scores[9] = 0
  scores:remove(-2)
  scores:remove(100)
  equal({ entries(scores), scores:copy(), #scores }, { { 4, 1, 9, 0 }, { [4] = 1, [9] = 0 }, 2 })
  assert(scores:contains(9) and not scores:contains(1) and scores[1] == nil)
end

function tests.every_string_is_a_key_of_a_map_of_symbols()
  local _, _, agent = one_warden()
  equal({ agent.stock.remove, agent.spells.clear }, {})
  agent.stock.remove, agent.spells.clear = 3, 0.5
  equal({ entries(agent.stock), entries(agent.spells) }, { { "remove", 3 }, { "clear", 0.5 } })
end

function tests.a_loop_can_change_what_it_goes_through()
  local _, _, agent = one_warden()
  agent.scores, agent.xs = { 10, 20, 30, 40 }, { 1, 2, 3 }
  local met = {}
  for key, item in agent.scores() do
    met[#met + 1] = item
    agent.scores[key], agent.scores[2], agent.scores[4], agent.scores[key + 10] = nil, nil, 41, nil
    if key == 3 then agent.scores[50] = 1 end
  end
  for _, item in agent.xs() do met[#met + 1] = item + agent.xs:remove(1) end
  equal(met, { 10, 30, 41, 2, 4, 6 })
end

function tests.a_full_one_does_as_declared()
  local _, wardens, agent = one_warden()
  for i = 1, 3 do
    agent.recent:append(i)
    agent.first:append(i == 1)
    agent.xs:append(i)
  end
  raises("'xs' is full", agent.xs.append, agent.xs, 4)
  raises("'xs' is full", wardens.set, wardens, agent, "xs", { 5, 6, 7, 8 })
  equal({ agent.recent:copy(), agent.first:copy(), agent.xs:copy() }, { { 2, 3 }, { true }, { 1, 2, 3 } })
  agent.recent = agent.xs
  equal(agent.recent:copy(), { 2, 3 })
  local a, b, c = wardens:spawn(), wardens:spawn(), wardens:spawn()
  agent.threat[a] = 5
  agent.threat[b] = 1
  agent.threat[c] = 3
  equal(entries(agent.threat), { a, 5, c, 3 })
end

function tests.a_map_forgets_the_dead_and_a_list_does_not()
  local world, wardens, agent = one_warden()
  local a, b = wardens:spawn(), wardens:spawn()
  agent.threat, agent.friends = { [b] = 2, [a] = 1 }, { a, nil, b }
  world:global("wanted")[a] = 1
  equal(entries(agent.threat), { a, 1, b, 2 })
  wardens:despawn(a)
  agent.threat[a], agent.threat[nil] = 9, 9
  equal({ entries(agent.threat), #world:global("wanted") }, { { b, 2 }, 0 })
  equal(entries(agent.friends), { 1, a, 2, nil, 3, b })
  agent.friends:remove(a)
  agent.friends:remove(nil)
  equal(agent.friends:copy(), { b })
end

function tests.a_table_is_taken_wherever_a_value_is_set()
  local world, wardens, plain = one_warden()
  local own = wardens:spawn({ route = { { 0, 1 }, vec2(2, 3) }, stock = { wood = 3, axe = 1, ore = 2 } })
  equal({ own.entered_with, own.left:copy() }, { 2, { vec2(0, 1), vec2(2, 3) } })
  equal(entries(own.stock), { "axe", 1, "ore", 2, "wood", 3 })
  wardens:set_param("route", {})
  world:set_global("posts", { 1, 2 })
  wardens:set(plain, "xs", world:global("posts"))
  assert(world:tick(1))
  equal({ plain.total, own.total }, { 6, 5 })
end

function tests.a_change_of_a_param_is_one_agents_and_that_of_a_global_is_the_worlds()
  local world, wardens, agent = one_warden()
  local other = wardens:spawn()
  agent.route:append({ 3, 4 })
  agent.posts[1] = 100
  wardens:set_param("route", { { 0, 0 }, { 0, 0 }, { 0, 0 } })
  assert(world:tick(1))
  equal({ agent.route:copy(), agent.total, other.total }, { { vec2(1, 2), vec2(3, 4) }, 102, 103 })
end

function tests.a_change_before_the_start_takes_the_place_of_initial()
  local world, wardens = support.world_of(warden)
  local agents = wardens:create(2)
  agents[1].left:clear()
  world:start()
  equal({ #agents[1].left, #agents[2].left }, { 0, 1 })
end

function tests.mistakes_are_told_with_their_line()
  local _, wardens, agent = one_warden()
  local stranger = select(3, one_warden())
  agent.xs = { 1 }
  for part, mistake in pairs({
    ["'xs' has no item 3: it has 1"] = function() agent.xs[3] = 1 end,
    ["'xs' has no item 0"] = function() agent.xs:remove(0) end,
    ["is a whole number, not 1.5"] = function() return agent.xs[1.5] end,
    ["an item of 'xs' has the type int, and cannot take a string"] = function() agent.xs[1] = "1" end,
    ["a key of 'scores' is an int, which cannot hold 0.5"] = function() agent.scores[0.5] = 1 end,
    ["did you mean 'append'"] = function() agent.xs:apend(1) end,
    ["call a method with ':'"] = function() agent.xs.append(1) end,
    ["assign to a key"] = function() agent.scores:append(1) end,
    ["what to remove"] = function() agent.xs:remove() end,
    ["no 'rian'; did you mean 'rain'"] = function() agent.days:append("rian") end,
    ["no 'claer'; did you mean 'clear'"] = function() return agent.spells.claer end,
    ["no 'snow'"] = function() wardens:spawn({ spells = { snow = 1 } }) end,
    ["is a list<int, 3>, and cannot take a number"] = function() agent.xs = 1 end,
    ["and cannot take a map<int, int, 4>"] = function() agent.xs = agent.scores end,
    ["only have the keys 1, 2, 3"] = function() agent.route = { x = 1, y = 2 } end,
    ["no holes"] = function() agent.xs = { 1, nil, 3 } end,
    ["have no holes"] = function() agent.friends = { [1e12] = agent } end,
    ["a map of another world"] = function() agent.xs = stranger.xs end,
    ["an agent of another world"] = function() agent.threat[stranger] = 1 end,
    ["use agent.xs"] = function() wardens:column("xs") end,
  }) do
    raises(part, mistake)
    raises(("views_test.lua:%d: "):format(debug.getinfo(mistake).linedefined), mistake)
  end
  equal(agent.xs:copy(), { 1 })
end

function tests.a_view_lasts_through_growth_rollback_and_load()
  local world, wardens, agent = one_warden()
  local xs = agent.xs
  xs:append(1)
  wardens:create(3000)
  local snapshot, save = world:snapshot(), world:save_bytes()
  xs:append(2)
  equal(xs:copy(), { 1, 2 })
  wardens:despawn(agent)
  wardens:spawn({ xs = { 9 } })
  raises("not alive", function() return #xs end)
  raises("not alive", xs.append, xs, 1)
  world:restore(snapshot)
  equal(xs:copy(), { 1 })
  xs:clear()
  assert(world:load_bytes(save))
  equal(xs:copy(), { 1 })
  assert(world:close())
  raises("closed", function() return xs[1] end)
  raises("closed", xs)
end

function tests.a_view_follows_a_reload()
  local function version(vars) return assert(formic.load_text("b.yaml", "vars: {" .. vars .. "}")) end
  local world = formic.world()
  local agent = world:add(version("xs: 'list<int, 2>', m: 'map<int, bool, 2>'")):spawn({ xs = { 1, 2 } })
  agent.m = { true, false }
  local xs, step, map = agent.xs, agent.m()
  equal({ step(map) }, { 1, true })
  assert(world:reload(version("ys: {type: 'list<int, 3>', renamed_from: xs}, m: 'map<agent, bool, 2>'")))
  xs:append(3)
  equal(agent.ys:copy(), { 1, 2, 3 })
  raises("changed its type", step, map)
  assert(world:reload(version("m: 1")))
  raises("no param, input or var 'xs'", function() return #xs end)
  raises("is no list or map", function() return #map end)
end

function tests.a_view_keeps_its_world()
  local xs = select(3, one_warden()).xs
  support.collect()
  xs:append(4)
  equal(xs:copy(), { 4 })
end

function tests.lua_that_runs_while_an_item_is_read_can_move_or_end_the_agent()
  local world, wardens, agent = one_warden()
  local function point(meanwhile)
    return setmetatable({}, { __index = function(_, part)
      if part == "x" then meanwhile() end
      return part ~= "z" and 5 or nil
    end })
  end
  agent.left[1] = point(function() wardens:create(3000) end)
  equal(agent.left:copy(), { vec2(5, 5) })
  local left = agent.left
  raises("in the middle of another call", left.append, left, point(function() world:close() end))
  raises("not alive", left.append, left, point(function() wardens:despawn(agent) end))
end

function tests.finalizers_can_move_the_columns_at_any_time()
  local _, wardens, agent = one_warden()
  local other, left = wardens:spawn(), agent.left
  for round = 1, 150 do
    support.on_collection(function() pcall(wardens.reserve, wardens, 64 * round) end)
    left[1], agent.threat, agent.friends = { round, 0 }, { [other] = round }, { other, agent }
    for _, point in left() do equal(point, vec2(round, 0)) end
    equal({ entries(agent.threat), agent.friends:copy() }, { { other, round }, { other, agent } })
  end
end

function tests.a_query_gives_a_table_or_a_view()
  local world, skulkers = support.world_of([[
host: {cover: {query: [int], returns: "list<vec2, 2>"}}
vars: {wanted: int, found: "list<vec2, 2>", spare: {type: "list<vec2, 8>", default: [[7, 7] ]}}
update: found = cover(wanted)
]])
  skulkers:bind("cover", function(agent, count)
    if count < 0 then return count == -1 and agent.spare or nil end
    local points = {}
    for i = 1, count do points[i] = { i, 0 } end
    return points
  end)
  local agents = {}
  for i, wanted in ipairs({ 0, 3, 2, -2, -1 }) do agents[i] = skulkers:spawn({ wanted = wanted }) end
  assert(not world:tick(1))
  equal({ agents[1].found:copy(), agents[5].found:copy() }, { {}, { vec2(7, 7) } })
  equal(agents[3].found:copy(), { vec2(1, 0), vec2(2, 0) })
  local faults = world:faults()
  equal({ #faults, faults[1].agent, faults[2].agent }, { 2, agents[2], agents[4] })
  support.contains(faults[1].text, "holds at most 2")
  support.contains(faults[2].text, "cannot take nil")
end

function tests.changes_through_views_are_recorded()
  local command = assert(os.getenv("FORMIC"), "FORMIC must name the formic command")
  local world, path = formic.world(), support.new_path(".rec")
  local wardens = world:add(assert(formic.load(support.write(support.new_path(".yaml"), warden))))
  assert(world:record(path))
  local agent = wardens:spawn({ route = { { 1, 1 } } }, { user_value = 3 })
  for i = 1, 2 do
    agent.xs:append(i)
    agent.route:append({ i, i })
    agent.posts:append(i)
    agent.stock["ore" .. i] = i
    assert(world:tick(1))
  end
  assert(world:close())
  assert(support.succeeds(("%s replay %s >%s"):format(command, path, support.new_path(".txt"))))
end

return tests
