local formic = require("formic")
local support = require("support")

local equal, fails, raises, world_of = support.equal, support.fails, support.raises, support.world_of
local tests = {}

---@param step number
---@return table
local function counter(step)
  return { behavior = "counter", vars = { n = 0 }, update = function(self) self.n = self.n + step end }
end

function tests.a_snapshot_rolls_functions_back()
  local world, counters = world_of(counter(1))
  local agent, snapshot = counters:spawn(), world:snapshot()
  assert(world:tick(1))
  assert(rawequal(world:snapshot(snapshot), snapshot) and snapshot:size() > 0)
  assert(world:tick(1))
  counters:despawn(agent)
  world:restore(snapshot)
  equal({ agent.n, world:time() }, { 1, 1 })
  raises("another world", world.restore, world_of(), snapshot)
end

function tests.an_agent_is_the_same_key_after_a_rollback()
  local world, counters = world_of(counter(1))
  local agent = counters:spawn()
  local snapshot = world:snapshot()
  counters:despawn(agent)
  counters:spawn()
  world:restore(snapshot)
  assert(rawequal(counters:agent_at(1), agent))
end

function tests.a_save_opens_in_another_world()
  local world, counters = world_of(counter(1))
  local path = support.new_path(".снимок")
  counters:spawn({ n = 5 })
  assert(world:save(path))
  local later, loaded = world_of(counter(1))
  assert(later:load(path))
  equal(later:hash(), world:hash())
  assert(later:tick(1))
  equal(loaded:agent_at(1).n, 6)
  fails("cut short", later:load_bytes(world:save_bytes():sub(1, -2)))
  fails("missing", later:load(path .. "missing"))
  fails(path, later:save(path .. "/in a file"))
end

function tests.a_load_drops_an_unknown_population_only_if_asked()
  local world, counters = world_of(counter(1))
  counters:spawn({ n = 5 })
  world:add(assert(formic.load_text("retired.yaml", "vars: {x: 0}"))):spawn()
  local path = support.new_path(".snap")
  assert(world:save(path))
  for method, save in pairs({ load = path, load_bytes = world:save_bytes() }) do
    local later, loaded = world_of(counter(1))
    fails("retired", later[method](later, save))
    raises("has no option 'drop'", later[method], later, save, { drop = true })
    local migration = assert(later[method](later, save, { drop_unknown_populations = true }))
    support.contains(migration.message, "retired")
    equal(loaded:agent_at(1).n, 5)
  end
end

function tests.a_reload_takes_the_new_functions_and_keeps_them_alive()
  local world, counters = world_of(counter(1))
  local agent = counters:spawn()
  assert(world:tick(1))
  local edited = counter(10)
  edited.vars.added = 3
  local migration = assert(world:reload({ assert(formic.behavior(edited)) }))
  support.collect()
  assert(world:tick(1))
  equal({ agent.n, agent.added }, { 11, 3 })
  local fates = {}
  for _, change in ipairs(migration.changes) do fates[change.part .. " " .. change.name] = change.fate end
  equal({ fates["variable n"], fates["variable added"] }, { "kept", "added" })

  local unbound = "{behavior: counter, host: {f: {action: []}}, update: f()}"
  fails("'f'", world:reload(assert(formic.load_text("unbound.yaml", unbound))))
  support.collect()
  assert(world:tick(1))
  equal(agent.n, 21)
end

function tests.functions_are_bound_ahead_of_a_reload()
  local world, askers = world_of("{vars: {x: 0}, host: {f: {query: [], returns: float}}, update: x = f()}")
  local later = assert(formic.load_text("test.yaml", [[{vars: {x: 0}, update: x = f(2) + g(),
    host: {f: {query: [float], returns: float}, g: {query: [], returns: float}}}]]))
  raises("call prepare_for first", askers.bind, askers, "unheard_of", print)
  askers:prepare_for(later)
  askers:bind("f", function(_, n) return n or 1 end)
  askers:bind("g", function() return 10 end)
  local asker = askers:spawn()
  assert(world:tick(1) and asker.x == 1)
  assert(world:reload(later))
  assert(world:tick(1) and asker.x == 12)
end

function tests.reports_can_be_read_after_their_behaviour_is_gone()
  local world, guards = world_of()
  world:set_tracing(true)
  guards:send(guards:spawn({ dist = 0 }), "hit", { damage = 1 })
  assert(world:tick(1))
  assert(world:reload(assert(formic.load_text("guard.yaml", "vars: {other: 0}"))))
  support.collect()
  equal({ world:trace()[2].cause, world:emitted()[1].fields }, { "when dist < sight + alarm", { left = 99 } })
end

function tests.the_watcher_gives_edits_and_their_errors()
  local text = "return {behavior = 'walker', vars = {x = 0}, update = function(self) self.x = %s end}"
  local path = support.write(support.new_path(".lua"), text:format("1"))
  local world = formic.world()
  local walker, watcher = world:add(assert(formic.load(path))):spawn(), formic.watcher(world)
  world:add(assert(formic.behavior(counter(1))))
  local function poll()
    for _ = 1, 5 do
      local migration, problem = watcher:poll()
      if migration or problem then return migration, problem end
    end
  end
  equal({ poll() }, {})
  support.write(path, text:format("1 +"))
  fails(".lua:1", poll())
  assert(world:tick(1) and walker.x == 1)
  support.write(path, text:format("2.50"))
  support.contains(poll().message, "walker")
  assert(world:tick(1) and walker.x == 2.5)
end

function tests.a_recording_is_complete_however_its_world_ends()
  local command = assert(os.getenv("FORMIC"), "FORMIC must name the formic command")
  for _, ending in ipairs({ "stop_recording", "close", "time" }) do
    local path = support.new_path(".rec")
    local hash = (function()
      local world, rollers =
        world_of("{vars: {x: 0}, host: {roll: {query: [], returns: float}}, update: x += roll()}")
      rollers:bind("roll", function() return math.random() + world:time() end)
      assert(world:record(path, { keyframe_interval = 2, note = "a test" }))
      rollers:spawn()
      for _ = 1, 5 do assert(world:tick(1)) end
      return world:hash(), assert(world[ending](world))
    end)()
    support.collect()
    local report = support.new_path(".txt")
    assert(support.succeeds(("'%s' replay '%s' > '%s' 2>&1"):format(command, path, report)))
    support.contains(support.read(report), hash)
    assert(not support.read(report):find("cut short"))
  end
  fails("load it from a file", world_of(counter(1)):record(support.new_path(".rec")))
end

return tests
