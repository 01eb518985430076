-- Whatever is closed or collected, and whenever, there is an error at worst.
local formic = require("formic")
local support = require("support")

local collect, equal, raises, world_of = support.collect, support.equal, support.raises, support.world_of
local tests = {}

---@return formic.World, function[] uses One for each kind of object that the world hands out.
local function world_and_uses()
  local world, guards = world_of()
  local guard, hp, watcher = guards:spawn(), guards:column("hp"), formic.watcher(world)
  return world, {
    function() return world:tick(1) end,
    function() return guards:spawn() end,
    function() return guard.hp end,
    function() guard.hp = 1 end,
    function() return guard.mood, tostring(guard) end,
    function() return hp[1] end,
    function() hp[1] = 1 end,
    function() return hp:read() end,
    function() return watcher:poll() end,
  }
end

function tests.all_of_a_closed_world_raises()
  local world, uses = world_and_uses()
  for _, use in ipairs(uses) do use() end
  assert(world:close() and world:close())
  for _, use in ipairs(uses) do raises("the world has been closed", use) end
end

if not jit then
  function tests.a_world_can_be_a_variable_that_closes()
    local world = assert(load("local world <close> = ...; return world"))(formic.world())
    raises("closed", world.time, world)
  end
end

function tests.each_object_keeps_its_world_alive()
  for index = 1, 9 do
    local use = select(2, world_and_uses())[index]
    collect()
    use()
  end
end

function tests.a_world_that_its_callbacks_capture_is_collected()
  local seen = setmetatable({}, { __mode = "k" })
  coroutine.wrap(function()
    local world, population
    world, population = world_of({
      host = { act = { action = {} } },
      update = { "act()", function() return world end },
    })
    population:bind("act", function() return world, population end)
    population:spawn()
    assert(world:tick(1))
    seen[world] = true
  end)()
  collect()
  equal(next(seen), nil)
end

function tests.a_program_keeps_its_functions_without_its_first_world()
  local behavior = { vars = { n = 0 }, update = function(self) self.n = 4 end }
  local program = select(2, world_of(behavior)):program()
  behavior.update = nil
  collect()
  local world = formic.world()
  local agent = world:add(program):spawn()
  assert(world:tick(1) and agent.n == 4)
end

function tests.a_world_lasts_through_a_tick_in_which_it_is_forgotten()
  local holder = {}
  holder.world, holder.population = world_of({
    update = function()
      holder.world, holder.population = nil, nil
      collect()
    end,
  })
  holder.population:create(3)
  assert(holder.world:tick(1))
end

function tests.resurrected_objects_raise()
  for _, finalizer_is_older in ipairs({ true, false }) do
    local back
    coroutine.wrap(function()
      local things = {}
      local function resurrect() back = things end
      things.keeper = finalizer_is_older and support.on_collection(resurrect)
      things.uses = select(2, world_and_uses())
      things.program = assert(formic.behavior({ vars = { n = 0 } }))
      things.snapshot = formic.world():snapshot()
      things.keeper = things.keeper or support.on_collection(resurrect)
    end)()
    collect()
    for _, use in ipairs(back.uses) do raises("the world has been closed", use) end
    raises("collected", back.program.name, back.program)
    raises("collected", back.snapshot.size, back.snapshot)
  end
end

function tests.a_metamethod_cannot_close_or_reload_in_the_middle_of_a_call()
  local world, guards = world_of()
  local guard, position = guards:spawn(), guards:column("position")
  for _, meddle in ipairs({ world.close, function() world:reload(guards:program()) end }) do
    local vector = setmetatable({}, { __index = function() meddle(world) end })
    raises("in the middle", function() guard.position = vector end)
    raises("in the middle", guards.spawn, guards, { position = vector })
    raises("in the middle", position.fill, position, vector)
  end
  local growing = setmetatable({}, {
    __index = function(_, key) return key ~= "z" and #guards:create(500) or nil end,
  })
  position[1] = growing
  equal(guard.position, formic.vec2(500, 500))
end

function tests.finalizers_can_meddle_at_any_allocation()
  local meddled = 0
  for round = 1, 12 do
    local world, uses = world_and_uses()
    local guards, is_over = world:find("guard"), false
    local function meddle()
      if is_over then return end
      meddled = meddled + 1
      pcall(round % 2 == 0 and world.close or function() world:reload(guards:program()) end, world)
      pcall(guards.create, guards, 3)
      support.on_collection(meddle)
    end
    support.on_collection(meddle)
    for _ = 1, 4 do
      for _, use in ipairs(uses) do
        local fine, problem = pcall(use)
        if not fine then support.contains(problem, "closed") end
      end
      collectgarbage("step", 100)
    end
    is_over = true
  end
  assert(meddled > 0)
end

function tests.a_write_lands_although_a_finalizer_moves_its_column()
  local world, guards = world_of()
  local guard, hp, moves, is_over = guards:spawn(), guards:column("hp"), 0, false
  local function move()
    if is_over or moves == 100 then return end
    moves = moves + (pcall(function() world:reload(guards:program()) end) and 1 or 0)
    support.on_collection(move)
  end
  local function write(value) hp[1] = value end
  if jit then jit.off(write) end
  support.on_collection(move)
  for value = 1, 3000 do
    local _ = ("x"):rep(value % 200) .. value -- So that the collector steps in different places.
    write(value)
    equal(guard.hp, value)
  end
  is_over = true
end

function tests.the_state_can_close_with_anything_still_open()
  local recording = support.new_path(".rec")
  local script = support.write(support.new_path(".lua"), [[
    local world, population, agent
    local function use() print(pcall(function() agent.n = agent.n + 1; return world:tick(1) end)) end
    local function finalizer()
      if not jit then return setmetatable({}, {__gc = use}) end
      local proxy = newproxy(true)
      getmetatable(proxy).__gc = use
      return proxy
    end
    EARLY = finalizer()
    local formic = require("formic")
    world = formic.world({threads = 2})
    local text = "{vars: {n: 0}, host: {act: {action: []}}, update: act()}"
    population = world:add(formic.load_text("a.yaml", text))
    population:bind("act", function() return arg[2] and os.exit(0, true) end)
    assert(world:record(arg[1]))
    agent = population:spawn()
    LATE = finalizer()
    assert(world:tick(1))
  ]])
  local output = support.new_path(".txt")
  for _, ending in ipairs({ "", "from_a_callback" }) do
    assert(support.succeeds(("'%s' '%s' '%s' %s > '%s'"):format(arg[-1], script, recording, ending, output)))
    support.contains(support.read(output), "the world has been closed")
  end
end

return tests
