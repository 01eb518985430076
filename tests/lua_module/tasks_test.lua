-- The data and tokens of tasks, and what becomes of them in a save.
local formic = require("formic")
local support = require("support")

local contains, equal, fails, raises = support.contains, support.equal, support.fails, support.raises
local tests = {}

---@param task table
---@return formic.World, formic.Population, formic.Agent
local function walking(task)
  local world, porters = support.world_of([[
    {vars: {x: 0}, host: {walk: {task: [float]}},
     states: {go: {tree: {task: walk(3)}, on: {done: there, failed: lost}}, there: , lost: }}]])
  porters:bind("walk", task)
  local porter = porters:spawn()
  assert(world:tick(1))
  return world, porters, porter
end

---Gives how many ticks it takes to leave `go`, and the state after it.
---@param world formic.World
---@return table
local function outcome(world)
  local porters = world:populations()[1]
  for ticks = 1, 20 do
    assert(world:tick(1))
    local state = porters:active_states(porters:agent_at(1))[1]
    if state ~= "go" then return { ticks, state } end
  end
  error("it hangs")
end

---@param migration formic.Migration?
---@param problem string?
---@return boolean
local function has_restart(migration, problem)
  for _, change in ipairs(assert(migration, problem).changes) do
    if change.part == "task" then return change.name == "walk" and change.fate == "reset" end
  end
  return false
end

local COUNTDOWN = {
  data = { steps = {} },
  start = function(porter, goal, data)
    data.goal, data.own, data.at = goal, data, { porter, formic.vec2(1, 2) }
  end,
  update = function(porter, dt, data)
    assert(data.own == data and rawequal(data.at[1], porter) and data.at[2].y == 2)
    data.steps[#data.steps + 1] = dt
    return #data.steps == data.goal or nil
  end,
}

function tests.data_is_rolled_back_and_saved()
  local world, porters = walking(COUNTDOWN)
  porters:spawn()
  assert(world:tick(1))
  local snapshot, save = world:snapshot(), world:save_bytes()
  equal(outcome(world), { 2, "there" })
  world:restore(snapshot)
  equal(outcome(world), { 2, "there" })
  local later = walking(COUNTDOWN)
  assert(not has_restart(later:load_bytes(save)))
  equal(outcome(later), { 2, "there" })
  equal(COUNTDOWN.data, { steps = {} })
end

function tests.a_task_with_nothing_saved_starts_again()
  local left, starts = {}, 0
  local world = walking({
    start = function(porter, goal) left[porter], starts = goal, starts + 1 end,
    update = function(porter)
      left[porter] = left[porter] - 1
      return left[porter] == 0 or nil
    end,
    halt = function(porter) left[porter] = nil end,
  })
  assert(has_restart(world:load_bytes(world:save_bytes())))
  equal({ outcome(world)[2], starts }, { "there", 2 })
end

function tests.save_and_load_carry_what_the_game_keeps()
  local left, halted_with = nil, {}
  local world = walking({
    start = function(_, goal) left = goal end,
    update = function()
      left = left - 1
      return left == 0 or nil
    end,
    halt = function(_, data) left, halted_with = nil, data end,
    save = function(_, data) data.left = left end,
    load = function(_, data) left = data.left end,
  })
  assert(world:tick(1))
  assert(not has_restart(world:load_bytes(world:save_bytes())))
  equal({ halted_with, outcome(world) }, { {}, { 2, "there" } })
end

function tests.load_can_end_a_run_or_start_it_again()
  for answer, state in pairs({ [true] = "there", [false] = "lost", restart = "lost" }) do
    local starts = 0
    local world = walking({
      start = function()
        starts = starts + 1
        if starts == 2 then return false end
      end,
      load = function() return answer end,
    })
    equal(has_restart(world:load_bytes(world:save_bytes())), answer == "restart")
    equal({ outcome(world)[2], starts }, { state, answer == "restart" and 2 or 1 })
  end
end

function tests.a_token_ends_its_run_and_lapses_with_a_load()
  local token
  local function take(porter) token = porter:task_token() end
  local world = walking({ start = take })
  token:fail()
  token:succeed()
  equal(outcome(world), { 1, "lost" })
  for _, task in ipairs({ { start = take, load = take }, { start = take, data = {} } }) do
    world = walking(task)
    local lapsed = token
    equal(has_restart(world:load_bytes(world:save_bytes())), task.load == nil)
    lapsed:fail()
    assert(world:tick(1))
    token:succeed()
    equal(outcome(world), { 1, "there" })
  end
  assert(world:close())
  token:succeed()
  raises("call a method with ':'", token.succeed)
  raises("only a function of a task", take, select(3, walking({})))
end

function tests.data_that_cannot_be_saved_faults_its_agent()
  for part, value in pairs({
    ["not a function"] = print,
    ["an object of the game's"] = io.stdout,
    ["a metatable"] = setmetatable({}, {}),
    ["more 'data_bytes'"] = ("x"):rep(2000),
  }) do
    local world = walking({ data = {}, update = function(_, _, data) data.value = { value } end })
    fails(part, world:tick(1))
  end
  local world = walking({ data_bytes = 3000, update = function(_, _, data) data.text = ("x"):rep(2000) end })
  assert(world:tick(1))
  raises("not a function", walking, { data = { print } })
  raises("must be a table", walking, { data = 1 })
  raises("from 1 to 65536", walking, { data_bytes = 1e9 })
end

function tests.an_error_in_load_faults_the_agent_and_one_in_save_fails_the_save()
  local world, porters, porter = walking({ load = function() error("no such road") end })
  world:load_bytes(world:save_bytes())
  equal(porters:status(porter), "faulted")
  contains(select(2, world:tick(1)), "no such road")
  world = walking({ save = function() error("no ink") end })
  fails("no ink", world:save(support.new_path(".snap")))
end

function tests.a_faulted_agent_restarts_with_its_data()
  local world, porters, porter = walking({
    update = function(porter)
      porter.x = porter.x + 1
      return assert(porter.x > 1, "too soon")
    end,
  })
  fails("too soon", world:tick(1))
  porters:restart(porter)
  equal({ porters:status(porter), porter.x, outcome(world)[2] }, { "running", 1, "there" })
end

---@param returns string
---@return string
local function searcher(returns)
  return ([[
    {behavior: searcher, enums: {mood: [calm, angry]}, vars: {found: %s},
     host: {search: {task: [], returns: %s}},
     tree: {sequence: [task: found = search(), wait: 9s]}}]]):format(returns, returns)
end

---Its task keeps a token, and `start` returns the values that are given here.
---@param returns string
---@return formic.World, formic.Agent, fun(): formic.TaskToken
local function searching(returns, ...)
  local world, searchers = support.world_of(searcher(returns))
  local answer, count, token = { ... }, select("#", ...), nil
  searchers:bind("search", {
    start = function(agent)
      token = agent:task_token()
      return (table.unpack or unpack)(answer, 1, count)
    end,
  })
  return world, searchers:spawn(), function() return token end
end

function tests.a_value_is_returned_at_once_or_through_the_token()
  local samples =
    { float = 2.5, int = 7, bool = true, vec2 = formic.vec2(1, 2), symbol = "gold", mood = "angry" }
  samples.moment = 0.5
  for returns, value in pairs(samples) do
    local world, agent = searching(returns, true, value)
    assert(world:tick(1))
    equal(agent.found, value)

    local later, slow, token = searching(returns)
    assert(later:tick(1))
    token():succeed(value)
    assert(later:tick(1))
    equal(slow.found, value)
  end
end

function tests.nil_is_the_agent_none_and_no_value_is_a_fault()
  local world, agent = searching("agent", true, nil)
  agent.found = agent
  assert(world:tick(1))
  equal(agent.found, nil)
  fails("it succeeded with no value", searching("agent", true):tick(1))
  fails("it succeeded with no value", searching("int", true, nil):tick(1))
end

function tests.a_value_of_another_type_is_refused()
  fails("the result of 'search' is an int", searching("int", true, 2.5):tick(1))
  local world, agent, token = searching("mood")
  assert(world:tick(1))
  raises("sad", token().succeed, token(), "sad")
  token():succeed("angry")
  assert(world:tick(1))
  equal(agent.found, "angry")
end

function tests.a_token_goes_by_the_type_after_a_reload_and_outlives_its_world()
  local world, agent, token = searching("int")
  assert(world:tick(1))
  assert(world:reload(assert(formic.load_text("test.yaml", searcher("float")))))
  token():succeed(2.5)
  assert(world:tick(1))
  equal(agent.found, 2.5)
  world:close()
  support.collect()
  token():succeed("anything")
end

function tests.resources_have_a_capacity_and_holders()
  local world, jugglers = support.world_of([[
    {resources: {hands: 1},
     tree: {parallel: [{claim: {wait: 9s}, of: hands}, {claim: {wait: 9s}, of: hands}]}}]])
  local juggler = jugglers:spawn()
  assert(world:tick(1))
  equal({ juggler.hands, jugglers:holders(juggler, "hands") }, { 1, 1 })
  jugglers:set(juggler, "hands", 2)
  assert(world:tick(1))
  equal({ juggler.hands, jugglers:holders(juggler, "hands") }, { 2, 2 })
  raises("feet", jugglers.holders, jugglers, juggler, "feet")
end

return tests
