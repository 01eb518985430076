local formic = require("formic")
local support = require("support")

local equal, fails, world_of = support.equal, support.fails, support.world_of
local tests = {}

function tests.values_of_every_type_go_in_and_out()
  local _, guards = world_of()
  local other = guards:spawn()
  local values = {
    hp = 2.5, kills = -7, armed = true, mood = "愤怒", target = other, sight = 30,
    position = formic.vec2(1, 2), aim = formic.vec3(1, 2, 3),
  }
  local guard = guards:spawn(values)
  for name, value in pairs(values) do
    equal(guard[name], value, name)
    equal(guards:get(guard, name), value, name)
    guards:set(other, name, value)
    equal(other[name], value, name)
  end
  guard.target = nil
  equal(guard.target, nil)
end

function tests.populations_and_agents_are_always_the_same_objects()
  local world, guards = world_of()
  local agents = guards:create(3)
  assert(rawequal(world:find("guard"), guards) and rawequal(world:find(agents[1]), guards))
  assert(rawequal(guards:agent_at(2), agents[2]) and rawequal(world:populations()[1], guards))
  equal({ world:find("wolf"), guards:row(agents[3]), guards:program():name() }, { nil, 3, "guard" })
  guards:despawn(agents[2])
  equal({ guards:size(), guards:alive(agents[2]), guards:status(agents[2]) }, { 2, false, "dead" })
  equal({ guards:agent_at(2), guards:row(agents[2]), guards:agent_at(9) }, {})
end

function tests.params_and_globals_steer_transitions_which_are_traced()
  local world, guards = world_of()
  local near, far = guards:spawn({ dist = 25 }), guards:spawn({ dist = 45 })
  world:set_tracing(true)
  guards:set_param("sight", 30)
  assert(world:tick(0.5))
  local cause = "when dist < sight + alarm"
  equal(world:trace(), { { from = "calm.idle", to = "combat", time = 0.5, agent = near, cause = cause } })
  equal({ guards:is_in(far, "calm"), guards:active_states(far), guards:count_in("combat") },
    { true, { "calm.idle" }, 1 })
  world:set_global("alarm", 20)
  assert(world:tick(0.5))
  equal({ world:global("alarm"), world:transitions(), world:time(), world:ticks() }, { 20, 2, 1, 2 })
end

function tests.messages_lead_to_emissions_and_lines_of_the_log()
  local world, guards = world_of()
  local guard, enemy = guards:spawn(), guards:spawn()
  guards:send(guard, "hit", { damage = 30 }, { sender = enemy, delay = 2 })
  guards:send(enemy, "hit", { damage = 30 }, { delay = 2 })
  guards:cancel(enemy, "hit")
  assert(world:tick(1))
  equal(world:emitted(), {})
  assert(world:tick(1))
  equal(world:emitted(), { { agent = guard, event = "hurt", fields = { left = 70 } } })
  equal(world:logged(), { { agent = guard, time = 2, text = "ouch 70" } })
  equal(guard.target, enemy)

  guards:broadcast("hit", { damage = 1 })
  assert(world:tick(1))
  equal({ guard.hp, enemy.hp }, { 69, 99 })

  world:set_tracing(true)
  guards:despawn(enemy)
  guards:send(enemy, "hit")
  assert(world:tick(1))
  equal({ world:dropped()[1].event, world:dropped()[1].receiver }, { "hit", enemy })
end

function tests.agents_can_be_paused_and_paced()
  local world, guards = world_of()
  local agents = guards:create(3)
  guards:column("dist"):fill(0)
  world:start()
  guards:set_paused(agents[1], true)
  guards:set_tick_interval(agents[2], 4)
  for _ = 1, 8 do assert(world:tick(1)) end
  equal(guards:column("kills"):read(), { 0, 2, 8 })
  equal({ guards:status(agents[1]), guards:status(agents[3]) }, { "paused", "running" })
end

function tests.tables_that_refer_to_each_other_make_a_squad()
  local programs = assert(formic.behaviors({
    { behavior = "captain", members = "soldier", vars = { power = 0 }, update = "power = sum(members, hp)" },
    { behavior = "soldier", vars = { hp = 10 }, update = function(self) self.hp = self.hp + 1 end },
  }))
  local world = formic.world()
  local leader, members = world:add(programs[1]):spawn(), world:add(programs[2]):create(3)
  for _, member in ipairs(members) do world:join(member, leader) end
  world:leave(members[2])
  assert(world:tick(1))
  equal(world:members(leader), { members[1], members[3] })
  equal({ leader.power, members[1].hp }, { 20, 11 })
  equal({ world:leader(members[1]), world:leader(members[2]) }, { leader })
end

function tests.files_and_texts_can_refer_to_others()
  local programs = assert(formic.load_all({ "examples/ant/spider.yaml", "examples/ant/ant.yaml" }))
  equal({ programs[1]:name(), programs[2]:name() }, { "spider", "ant" })
  local ant, spider = support.read("examples/ant/ant.yaml"), support.read("examples/ant/spider.yaml")
  assert(formic.load_text("ant.yaml", ant, { ["spider.yaml"] = spider }))
  fails("spider", formic.load_text("ant.yaml", ant))
end

function tests.a_bad_behaviour_gives_a_located_message()
  fails("nowhere.yaml", formic.load("nowhere.yaml"))
  fails("nowhere.yaml", formic.load_all({ "examples/ant/ant.yaml", "nowhere.yaml" }))
  fails("bad.yaml:1:9: error", formic.load_text("bad.yaml", "update: hp = 1"))
  fails("bad.lua:2", formic.load_text("bad.lua", "return {\nvars = io.read() }"))
  fails("nobody", formic.behaviors({ { behavior = "chief", members = "nobody" } }))
  fails("did you mean 'update'", formic.behavior({ behavior = "bad", updat = function() end }))
end

function tests.the_seed_decides_and_threads_do_not()
  local program = assert(formic.load_text("die.yaml", "{vars: {x: 0}, update: x += random()}"))
  local function hash_with(options)
    local world = formic.world(options)
    world:add(program):create(10)
    assert(world:tick(1))
    return world:hash()
  end
  equal(hash_with({ seed = 5 }), hash_with({ seed = 5, threads = 3 }))
  assert(hash_with({ seed = 5 }) ~= hash_with({ seed = 6 }) and #hash_with() == 16)
end

return tests
