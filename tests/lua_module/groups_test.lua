-- Saving, removing and loading a group of agents.
local support = require("support")

local equal, fails, raises, world_of = support.equal, support.fails, support.raises, support.world_of
local tests = {}

local wolf = "{behavior: wolf, vars: {prey: agent, mate: agent, roll: 0}, update: roll = random()}"

function tests.a_group_comes_back_in_another_world()
  local world, wolves = world_of(wolf)
  local hero, gone = wolves:spawn(), wolves:spawn()
  local first = wolves:spawn({ prey = hero })
  local second = wolves:spawn({ prey = gone, mate = first })
  local bytes = world:save_group({ second, first }, { hero, gone })
  world:remove_group({ second, first })
  assert(not first:alive() and hero:alive())

  local later, others = world_of(wolf)
  others:spawn()
  local heir = others:spawn()
  local loaded = assert(later:load_group(bytes, { outsiders = { heir, false } }))
  equal(loaded.migration.message, "wolf: kept 3 variables and 0 states")
  second, first = loaded.agents[1], loaded.agents[2]
  assert(first.prey == heir and second.mate == first and not second.prey:alive())
end

function tests.a_copy_can_have_random_numbers_of_its_own()
  local world, wolves = world_of(wolf)
  local original = wolves:spawn()
  local bytes = world:save_group({ original })
  local copy = assert(world:load_group(bytes)).agents[1]
  local reseeded = assert(world:load_group(bytes, { reseed = true })).agents[1]
  assert(world:tick(1))
  assert(copy.roll == original.roll and reseeded.roll ~= original.roll)
end

function tests.the_agents_in_the_data_of_a_task_are_relocated()
  local world, wolves =
    world_of("{vars: {mate: agent}, host: {stalk: {task: [agent]}}, tree: {task: stalk(mate)}}")
  local seen = {}
  wolves:bind("stalk", {
    data = {},
    start = function(_, mate, data)
      if mate then data.mate, data.scores = mate, { [mate] = 7 } end
    end,
    update = function(self, _, data) seen[self] = data.mate and { data.mate, data.scores[data.mate] } end,
  })
  local first = wolves:spawn()
  local pack = { first, wolves:spawn({ mate = first }) }
  assert(world:tick(1))
  local bytes = world:save_group(pack)
  world:remove_group(pack)
  pack = assert(world:load_group(bytes)).agents
  assert(world:tick(1))
  assert(seen[pack[2]][1] == pack[1] and seen[pack[2]][2] == 7)
end

function tests.an_unknown_behaviour_is_dropped_only_if_asked()
  local world, wolves = world_of(wolf)
  local bytes, later = world:save_group({ wolves:spawn() }), world_of()
  fails("no behaviour for them", later:load_group(bytes))
  equal(assert(later:load_group(bytes, { drop_unknown_populations = true })).agents, { false })
end

function tests.bad_arguments_are_refused()
  local world, wolves = world_of(wolf)
  local agent, _, strangers = wolves:spawn(), world_of(wolf)
  raises("must be a list of agents", world.save_group, world, agent)
  raises("expected an agent", world.remove_group, world, { agent, false })
  raises("another world", world.save_group, world, { agent }, { strangers:spawn() })
  raises("twice", world.remove_group, world, { agent, agent })
  raises("no option 'outsider'", world.load_group, world, "", { outsider = {} })
  fails("cut short", world:load_group(world:save_group({ agent }):sub(1, -2)))
  assert(agent:alive())
end

return tests
