-- The locals and globals of a file are saved, rolled back, hashed and carried over a reload.
local formic = require("formic")
local support = require("support")

local equal = support.equal
local tests = {}

---@param locals string
---@param update string
---@return formic.Program
local function program_of(locals, update)
  local text = ("%s\nreturn {behavior = 'b', vars = {friend = 'agent'}, update = function(self) %s end}")
  return assert(formic.load_text("b.lua", text:format(locals, update)))
end

---@param program formic.Program
---@return formic.World, formic.Population
local function world_with(program)
  local world = formic.world()
  local population = world:add(program)
  population:spawn()
  return world, population
end

---Gives all that is printed in so many ticks.
---@param world formic.World
---@param ticks integer
---@return string
local function run(world, ticks)
  local lines = {}
  for _ = 1, ticks do
    assert(world:tick(1))
    for _, line in ipairs(world:logged()) do lines[#lines + 1] = line.text end
  end
  return table.concat(lines, ", ")
end

---@param migration formic.Migration?
---@param problem string?
---@return string[]
local function dropped(migration, problem)
  local names = {}
  for _, change in ipairs(assert(migration, problem).changes) do
    if change.fate == "dropped" then names[#names + 1] = change.name end
  end
  return names
end

---Checks what the third and fourth ticks print, also after a rollback and after a load into either world.
---@param locals string
---@param update string
---@param expected string
local function goes_on(locals, update, expected)
  local program = program_of(locals, update)
  local world, other = world_with(program), world_with(program)
  local untouched = world:snapshot()
  run(world, 2)
  local snapshot, save, before = world:snapshot(), world:save_bytes(), world:hash()
  equal(run(world, 2), expected)
  local after = world:hash()
  for _, way in ipairs({
    function() return world, world:restore(snapshot) end,
    function() return world, world:restore(untouched), run(world, 2) end,
    function() return world, equal(dropped(world:load_bytes(save)), {}) end,
    function() return other, equal(dropped(other:load_bytes(save)), {}) end,
    function() return world, assert(world:load_bytes(save)), equal(dropped(world:reload(program)), {}) end,
  }) do
    local resumed = way()
    equal({ resumed:hash(), run(resumed, 2), resumed:hash() }, { before, expected, after })
  end
end

function tests.plain_values_go_on()
  goes_on("local n, s, on, at, gone = 0, '', false, vec2(0, 0), 1",
    "n, s, on, at, gone = n + 0.5, s .. '\\0', not on, at + 1 print(n, #s, on, at, gone)",
    "1.5 3 true vec2(3, 3) nil, 2 4 false vec2(4, 4) nil")
  goes_on("total = 0", "total, fresh = total + 1, (fresh or 0) + 2 print(total, fresh)", "3 6, 4 8")
  goes_on("local n = 0 local function count() n = n + 1 return n end", "print(count())", "3, 4")
  goes_on("local nan, zero = 0, 0", "print(nan, 1 / zero) nan, zero = 0 / 0, -0.0", "nan -inf, nan -inf")
end

function tests.tables_keep_their_sharing_and_cycles()
  goes_on("local a, b", [[
    if not a then a = {n = 0} a.own, b = a, {a, a} end
    b[1].n = b[1].n + 1
    print(a.own.own.n, b[2] == a)]], "3 true, 4 true")
  goes_on("local modes = {{'calm'}, {'wild'}} local mode = modes[1]",
    "mode = modes[2] mode[1] = mode[1] .. '!' print(modes[2][1])", "wild!!!, wild!!!!")
  goes_on("local queue = {1, 2, 3, 4, 5}", "print(table.remove(queue, 1), #queue)", "3 2, 4 1")
  goes_on("local set, n = {}, 0", [[
    for _ = 1, 2 do n = n + 1 set[{n}] = true end
    local text = ""
    for key in pairs(set) do text = text .. key[1] end
    print(text)]], "123456, 12345678")
  goes_on("local list", "for _ = 1, 3000 do list = {list, list and list[2] + 1 or 1} end print(list[2])",
    "9000, 12000")
end

function tests.metatables_and_closures_go_on()
  goes_on("local Count, one = {} Count.__index = Count function Count:add() self.n = self.n + 1 end",
    "one = one or setmetatable({n = 0}, Count) one:add() print(one.n)", "3, 4")
  goes_on("local function a() return 'a' end local function b() return 'b' end local now = a",
    "print(now()) now = b", "b, b")
  goes_on("local add, get local step = 1", [[
    if not add then
      local n, object = 0, {}
      function object:add(...) n = n + step * select("#", self, ...) end
      add, get = object.add, function() return n end
    end
    add(1, 2)
    step = step + 1
    print(get())]], "12, 20")
end

function tests.agents_are_the_same_keys_alive_or_dead()
  goes_on("local seen = setmetatable({}, {__mode = 'k'})",
    "seen[self], seen[{}] = (seen[self] or 0) + 1, 1 print(seen[self])", "3, 4")
  local program = program_of("local seen = {}",
    "local f = self.friend if f then seen[f] = (seen[f] or 0) + 1 print(seen[f]) end")
  local world, population = world_with(program)
  local friend = population:spawn()
  population:agent_at(1).friend = friend
  run(world, 1)
  population:despawn(friend)
  assert(world:load_bytes(world:save_bytes()))
  equal(run(world, 2), "2, 3")
end

function tests.the_hash_has_them_and_worlds_do_not_share_them()
  local one = world_with(program_of("local n = 0", "n = 1"))
  local other = world_with(program_of("local n = 0", "n = 2"))
  local same = world_with(program_of("local n = 2", "n = 2"))
  local none = world_with(program_of("", ""))
  for _, world in ipairs({ one, other, same, none }) do run(world, 1) end
  assert(one:hash() ~= other:hash() and other:hash() ~= same:hash())
  equal(same:hash(), none:hash())
  local program = program_of("local n = 0", "n = n + 1 print(n)")
  one, other = world_with(program), world_with(program)
  equal({ run(one, 2), run(other, 1) }, { "1, 2", "1" })
end

---Runs two ticks of one version and one of the other, by a reload and by a load.
---@param first string[] The locals and the update.
---@param second string[]
---@param expected string
---@param lost string[]
local function patched(first, second, expected, lost)
  local world, later = world_with(program_of(first[1], first[2])), program_of(second[1], second[2])
  local other = world_with(later)
  run(world, 2)
  equal({ dropped(other:load_bytes(world:save_bytes())), run(other, 1) }, { lost, expected })
  equal({ dropped(world:reload(later)), run(world, 1) }, { lost, expected })
end

function tests.an_edited_constant_takes_its_new_value()
  local update = "x, config.n = x + speed, config.n + config.step print(x, config.n, config.added)"
  patched({ "local speed, x, config = 3, 0, {n = 0, step = 1}", update },
    { "local config, x, speed = {n = 50, step = 10, added = true}, 100, 4", update }, "10 12 true", {})
  update = "print(table.concat(queue)) table.remove(queue)"
  patched({ "local queue = {1, 2, 3}", update }, { "local queue = {5, 6, 7, 8}", update }, "1", {})
end

function tests.a_local_is_found_by_its_name_wherever_it_is_used()
  patched({ "local n = 0", "n = n + 1" },
    { "local n = 0 local function show() print(n) end", "show()" }, "2", {})
  local counters = "local function counter() local n = 0 return function(by) n = n + by return n end end "
  patched({ counters .. "local a, b = counter(), counter()", "a(1) b(10)" },
    { counters .. "local b, c, a = counter(), counter(), counter()", "print(c(0), b(0), a(0))" },
    "0 20 2", {})
end

function tests.what_cannot_be_kept_is_in_the_report()
  patched({ "local n, t = 0, {}", "n, t.x = 1, 1" }, { "", "print(1)" }, "1", { "n", "t" })
  patched({ "local n = 0", "n = 1" }, { "local n = {7}", "print(n[1])" }, "7", { "n" })
  patched({ "local t = {}", "t.n, t.f = 1, {function() return 1 end}" },
    { "local t = {}", "print(t.n, t.f[1]) t.f = {function() return 2 end}" }, "1 nil", { "t.f" })
  patched({ "", "words = ('a b'):gmatch('%a')" }, { "", "print(words)" }, "nil", { "words" })
end

---Ticks once and reloads. Gives what the next tick prints, and what is dropped.
---@param earlier string
---@param later string
---@param update string
---@return string
local function after_edit(earlier, later, update)
  local world = world_with(program_of(earlier, update))
  run(world, 1)
  local lost = dropped(world:reload(program_of(later, update)))
  return run(world, 1) .. " lost " .. table.concat(lost, " ")
end

function tests.an_item_of_a_shrunk_list_is_found_by_its_content()
  local waves = "local waves = {{name = 'rats'}, {name = 'orcs'}, {name = 'boss'}}"
  local update = "print(table.remove(waves, 1).name)"
  equal(after_edit(waves, (waves:gsub("{{", "{{name = 'bats'}, {")), update), "orcs lost ")
  equal(after_edit(waves, (waves:gsub("{name = 'rats'}, ", "")), update), "orcs lost ")
  equal(after_edit(waves, (waves:gsub("orcs", "trolls")), update), "trolls lost ")
end

function tests.a_table_whose_two_names_have_parted_is_reported()
  local kinds = "local kinds = {easy = {kills = 0}, hard = {kills = 0}} local chosen = kinds."
  local update = "chosen.kills = chosen.kills + 1 print(kinds.easy.kills, kinds.hard.kills)"
  equal(after_edit(kinds .. "easy", kinds .. "easy", update), "2 0 lost ")
  equal(after_edit(kinds .. "easy", kinds .. "hard", update), "0 1 lost chosen")
end

function tests.a_local_that_was_nil_does_not_replace_a_table()
  local update = "seen = seen or 1 print(type(seen))"
  equal(after_edit("local seen", "local seen = {}", update), "table lost seen")
end

function tests.a_closure_keeps_a_constant()
  local locals = ("local BONUS %s = 3 local give"):format(_VERSION == "Lua 5.4" and "<const>" or "")
  local update = "give = give or function() return BONUS end print(give())"
  equal(after_edit(locals, locals, update), "3 lost ")
end

return tests
