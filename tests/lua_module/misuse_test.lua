local formic = require("formic")
local support = require("support")

local raises, world_of = support.raises, support.world_of
local tests = {}

function tests.an_error_says_what_is_wrong_and_where()
  local world, guards = world_of()
  local guard, stranger = guards:spawn(), select(2, world_of()):spawn()
  for part, mistake in pairs({
    ["call a method with ':'"] = function() world.tick(1) end,
    ["expected a world, not a population"] = function() world.tick(guards, 1) end,
    ["dt must be a number, not a string"] = function() world:tick("1") end,
    ["not negative"] = function() world:tick(-1) end,
    ["did you mean 'seed'"] = function() formic.world({ sed = 1 }) end,
    ["threads must be a whole number from 1 to 256"] = function() formic.world({ threads = 0 }) end,
    ["expected a program, not nil"] = function() world:add(nil) end,
    ["already has a behaviour"] = function() world:add(guards:program()) end,
    ["did you mean 'dist'"] = function() guards:spawn({ dst = 1 }) end,
    ["cannot take a boolean"] = function() guard.hp = true end,
    ["must be at most 60"] = function() guard.sight = 61 end,
    ["did you mean 'combat'"] = function() guards:count_in("combt") end,
    ["did you mean 'damage'"] = function() guards:send(guard, "hit", { damge = 1 }) end,
    ["a delay cannot be"] = function() guards:send(guard, "hit", nil, { delay = -1 }) end,
    ["belongs to another world"] = function() guards:despawn(stranger) end,
    ["an agent of another world"] = function() guard.target = stranger end,
    ["declares no host function"] = function() guards:bind("see", print) end,
    ["only for self"] = function() guard:transition("combat") end,
    ["zero byte"] = function() formic.load("a\0b") end,
  }) do
    raises(part, mistake)
    raises(("misuse_test.lua:%d: "):format(debug.getinfo(mistake).linedefined), mistake)
  end
end

function tests.a_stale_agent_does_not_reach_the_next_in_its_row()
  local _, guards = world_of()
  local stale = guards:spawn()
  stale.hp = stale.hp + 1
  guards:despawn(stale)
  local next = guards:spawn()
  raises("not alive", function() return stale.hp end)
  raises("living", function() stale.hp = 1 end)
  raises("living", guards.despawn, guards, stale)
  assert(next.hp == 100 and next ~= stale and not stale:is_in("calm"))
end

function tests.any_arguments_give_a_result_or_an_error()
  local seed = 1
  local function draw(list, count)
    seed = seed * 16807 % 2147483647
    return list[seed % (count or #list) + 1]
  end
  local outcomes = { [true] = 0, [false] = 0 }
  for _ = 1, 3 do
    local world, guards = world_of()
    local column, dead = guards:column("position"), guards:spawn()
    guards:despawn(dead)
    local objects = { world, guards, guards:program(), world:snapshot(), formic.watcher(world) }
    local values = {
      world, guards, guards:program(), objects[4], column, guards:spawn(), dead, formic.vec2(1, 2),
      io.stdout, print, 0, 1, -1, 0.5, 0 / 0, math.huge, true, "", "hp", "hit", "calm", "alarm",
      {}, { 1, 2 }, { hp = {} }, { dead },
    }
    local calls = {}
    for _, object in ipairs(objects) do
      for name, method in pairs(debug.getmetatable(object).__index) do
        local leaves_a_mark = name == "save" or name == "record" or name == "close"
        if not leaves_a_mark then calls[#calls + 1] = { name, method, object } end
      end
    end
    for _, name in ipairs({ "read", "write", "fill", "read_bytes", "write_bytes" }) do
      calls[#calls + 1] = { name, column[name], column }
    end
    for name, value in pairs(formic) do calls[#calls + 1] = name ~= "version" and { name, value } or nil end
    table.sort(calls, function(a, b) return a[1] .. tostring(a[3] ~= nil) < b[1] .. tostring(b[3] ~= nil) end)
    for round = 1, 1500 do
      local call, most = draw(calls), #values + 3
      local first = round % 8 > 0 and call[3] or draw(values, most)
      local fine, problem = pcall(call[2], first, draw(values, most), draw(values, most), draw(values, most))
      assert(fine or type(problem) == "string")
      outcomes[fine] = outcomes[fine] + 1
      if round == 1400 then world:close() end
    end
  end
  assert(outcomes[true] > 500 and outcomes[false] > 500)
end

return tests
