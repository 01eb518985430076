-- Hooks and host functions that are the game's own closures.
local formic = require("formic")
local support = require("support")

local contains, equal, fails, world_of = support.contains, support.equal, support.fails, support.world_of
local tests = {}

local ASKER = "{vars: {n: 0, x: 0}, host: {ask: {query: [float], returns: float}}, update: x = ask(n)}"

---Gives a world in which `body` is a hook, and one in which it is a host function. Each has two agents.
---@param body fun(agent: formic.Agent, world: formic.World)
---@return fun(): formic.World?, formic.Agent[]?
local function each_kind(body)
  return coroutine.wrap(function()
    local world, population
    local function callback(agent)
      if agent.n == 1 then body(agent, world) end
      agent.x = 7
      return 7
    end
    for _, behavior in ipairs({ { behavior = "test", vars = { n = 0, x = 0 }, update = callback }, ASKER }) do
      world, population = world_of(behavior)
      if behavior == ASKER then population:bind("ask", callback) end
      coroutine.yield(world, { population:spawn({ n = 1 }), population:spawn() })
    end
  end)
end

---@param part string Of the fault, which must be on the line that defines `culprit`.
---@param body function
---@param culprit function?
local function faults_one_agent(part, body, culprit)
  for world, agents in each_kind(body) do
    fails(part, world:tick(1))
    local fault = world:faults()[1]
    equal({ #world:faults(), fault.agent, agents[1].x, agents[2].x }, { 1, agents[1], 0, 7 })
    equal(fault.line, debug.getinfo(culprit or body).linedefined)
    contains(fault.file, "callbacks_test.lua")
    contains(fault.text, "stack traceback:")
    assert(world:tick(1))
  end
end

function tests.an_error_faults_its_agent()
  faults_one_agent("out of luck", function() error("out of luck") end)
  faults_one_agent("a table as an error", function() error({}) end)
  faults_one_agent("has no param, input or var 'nn'", function(agent) agent.nn = 1 end)
  faults_one_agent("yield", function() coroutine.yield() end)
end

function tests.an_endless_loop_faults_its_agent()
  local function spin() while true do end end
  faults_one_agent("endless loop", function() while true do end end)
  faults_one_agent("endless loop", function() spin() end, spin)
  faults_one_agent("endless loop", function() while true do pcall(spin) end end)
  equal(debug.gethook(), nil)
  assert(not jit or jit.status())
end

function tests.an_endless_loop_in_a_file_faults_its_agent()
  local world = formic.world()
  local text = "local function spin()\nwhile true do end end\nreturn {update = function() spin() end}"
  world:add(assert(formic.load_text("spinner.lua", text))):spawn()
  fails("spinner.lua:2: error: spinner#0 has faulted: it has run too many", world:tick(1))
end

function tests.a_callback_cannot_pull_its_world_away()
  for _, name in ipairs({ "close", "tick", "start", "add", "reload", "restore", "load", "hash" }) do
    faults_one_agent("in the middle of another call", function(_, world) world[name](world) end)
  end
end

function tests.a_callback_can_run_another_world_also_from_a_coroutine()
  local inner, counters = world_of({ vars = { n = 0 }, update = function(self) self.n = self.n + 1 end })
  local counter = counters:spawn()
  for world in each_kind(function()
    assert(inner:tick(1))
    assert(coroutine.wrap(inner.tick)(inner, 1))
  end) do
    assert(coroutine.wrap(world.tick)(world, 1))
    support.collect()
    assert(world:tick(1))
  end
  equal(counter.n, 8)
end

function tests.a_host_function_can_spawn_send_and_despawn()
  local world, hens = world_of([[
    {vars: {age: 0}, events: {feed: }, on: {feed: {do: age += 1}},
     host: {lay: {action: []}}, transitions: [{after: 1s, do: lay()}]}]])
  local chick
  hens:bind("lay", function(hen)
    chick = hens:spawn({ age = 10 })
    hens:send(chick, "feed")
    hens:despawn(hen)
  end)
  local hen = hens:spawn()
  assert(world:tick(1) and world:tick(0.5))
  equal({ hen:alive(), chick.age, hens:size() }, { false, 11, 1 })
end

function tests.a_task_starts_updates_and_is_halted()
  local world, porters = world_of([[
    {vars: {x: 0}, host: {walk: {task: [float]}},
     states: {go: {tree: {task: walk(2)}, on: {done: rest}}, rest: }}]])
  local goals, halted = {}, {}
  porters:bind("walk", {
    start = function(porter, goal) goals[porter] = goal end,
    update = function(porter, dt)
      porter.x = porter.x + dt
      return porter.x >= goals[porter] or nil
    end,
    halt = function(porter) halted[#halted + 1] = porter end,
  })
  local steady, unlucky = porters:spawn(), porters:spawn()
  assert(world:tick(1))
  porters:despawn(unlucky)
  for _ = 1, 4 do assert(world:tick(1)) end
  equal({ steady.x, steady:is_in("rest"), halted }, { 2, true, { unlucky } })
end

-- LuaJIT's compiled code must find its own thread again after such an error.
function tests.hot_code_goes_on_after_a_call_that_ran_callbacks_and_then_raised()
  local world, askers = world_of(ASKER)
  askers:bind("ask", function(_, n) return n end)
  askers:spawn()
  local sum = 0
  for round = 1, 100 do
    assert(not pcall(function() return assert(world:tick(1)) and world:tick(-1) end))
    for i = 1, 100 do sum = sum + (i % round == 0 and 1 or 0) end
  end
  equal(sum, 482)
end

return tests
