-- Lists, maps and moments in a behaviour's functions: alike in a file, in a table, and in the language.
local formic = require("formic")
local support = require("support")

local equal = support.equal
local tests = {}

local frame = [[
%s
return {
  behavior = "b",
  enums = { mood = { "calm", "angry" } },
  params = { route = { type = "list<int, 4>", default = { 4, 5 } } },
  globals = { posts = { type = "list<int, 2>", default = { 7 } } },
  vars = {
    friend = "agent<b>", temper = "mood", at = "moment", age = 0, xs = "list<int, 4>",
    recent = { type = "list<int, 2>", when_full = "drop_oldest" },
    threat = { type = "map<agent, float, 2>", when_full = "drop_least" },
    stock = "map<symbol, int, 4>",
  },
  update = %s,
}]]

---@param update string
---@param locals string?
---@return formic.Program
local function file_of(update, locals)
  return assert(formic.load_text("b.lua", frame:format(locals or "", update)))
end

---@param program formic.Program
---@return formic.World, formic.Agent[] ring Each is the friend of the one before it.
local function ring_of(program)
  local world = formic.world()
  local agents = world:add(program):create(3)
  for i, agent in ipairs(agents) do agent.friend = agents[i % 3 + 1] end
  return world, agents
end

---@param world formic.World
---@return string[]
local function printed(world)
  assert(world:tick(0.25))
  local lines = {}
  for i, line in ipairs(world:logged()) do lines[i] = line.text end
  return lines
end

function tests.a_function_does_what_code_does()
  local code = [=[[[
    append(recent, size(friend.recent) + route[1] + sum(friend.xs))
    if size(xs) == 4 { remove(xs, 1) }
    append(xs, recent[0] % 7)
    threat[friend] += 1; threat[friend.friend] += 2; threat[self] += 0.5
    for a in threat { threat[a] *= 0.5 }
    if since(at) > 0.6 { at = now; temper = 'angry' }
    age = since(at)
  ]]]=]
  local lua = [[function(self)
    local friend, xs, threat, sum = self.friend, self.xs, self.threat, 0
    for _, x in friend.xs() do sum = sum + x end
    self.recent:append(#friend.recent + self.route[2] + sum)
    if #xs == 4 then xs:remove(2) end
    xs[#xs + 1] = self.recent[1] % 7
    threat[friend] = (threat[friend] or 0) + 1
    if friend.friend then threat[friend.friend] = (threat[friend.friend] or 0) + 2 end
    threat[self] = (threat[self] or 0) + 0.5
    for a, value in threat() do threat[a] = value * 0.5 end
    if self:since(self.at) > 0.6 then self.at, self.temper = self.now, "angry" end
    self.age = self:since(self.at)
  end]]
  local function outcome(program)
    local world, agents = ring_of(program)
    local steps = {}
    for tick = 1, 12 do
      if tick == 8 then world:find("b"):despawn(table.remove(agents)) end
      assert(world:tick(0.25))
      for _, agent in ipairs(agents) do
        local step = { agent.xs:copy(), agent.recent:copy(), agent.at, agent.age, agent.temper }
        for key, value in agent.threat() do step[#step + 1] = { tostring(key), value } end
        steps[#steps + 1] = step
      end
    end
    return steps
  end
  local expected = outcome(file_of(code))
  equal(outcome(file_of(lua)), expected)
  equal(outcome(assert(formic.behavior(assert(load(frame:format("", lua)))()))), expected)
end

function tests.the_library_of_a_file_takes_views_in_both_luas()
  local world = ring_of(file_of([[function(self)
    local xs, seen = self.xs, {}
    for _, x in ipairs(self.route) do table.insert(xs, 1, x) end
    table.insert(xs, 9)
    table.sort(xs, function(a, b) return a > b end)
    self.stock = { wood = 1, axe = 2 }
    self.stock.bread = #xs
    for key, count in pairs(self.stock) do seen[#seen + 1] = key .. count end
    print(table.concat(xs, ","), table.remove(xs), table.concat(seen, ","), xs, table.unpack(xs))
    print((pcall(table.move, xs, 1, 1, 1, {})), (pcall(table.move, { 1 }, 1, 1, 1, xs)))
  end]]))
  local lines = printed(world)
  equal({ lines[1], lines[2] }, { "9,5,4 4 axe2,wood1,bread3 b#0.xs 9 5", "false false" })
end

function tests.a_function_spawns_with_params_and_lists()
  local world = formic.world()
  local agents = world:add(file_of([[function(self)
    self:spawn("b", { route = { 1, 2, 3 }, xs = self.route, threat = { [self] = 2 }, at = self.now })
  end]]))
  local parent = agents:spawn()
  assert(world:tick(0.25))
  local child = assert(agents:agent_at(2))
  equal({ child.route:copy(), child.xs:copy(), child.threat[parent] }, { { 1, 2, 3 }, { 4, 5 }, 2 })
  equal({ child.at, parent.route:copy() }, { 0.25, { 4, 5 } })
end

function tests.a_kept_view_is_saved_and_rolled_back()
  local program = file_of([[function(self)
    kept = kept or { own = self.xs, posts = self.posts, [self.recent] = 1, [self.threat] = 2 }
    if not pcall(kept.own.append, kept.own, #kept.own) then print(#kept.own, kept.posts[1]) end
  end]], "local kept")
  local world, other = ring_of(program), ring_of(program)
  equal(printed(world), { "0 7", "0 7" })
  local snapshot, save, hash = world:snapshot(), world:save_bytes(), world:hash()
  equal(printed(world), { "1 7", "1 7" })
  world:restore(snapshot)
  for _, change in ipairs(assert(other:load_bytes(save)).changes) do assert(change.fate ~= "dropped") end
  for _, resumed in ipairs({ world, other }) do
    equal({ resumed:hash(), printed(resumed) }, { hash, { "1 7", "1 7" } })
  end
end

function tests.a_view_that_leaves_a_function_is_the_games_to_use()
  local kept
  local world, agents = support.world_of({
    vars = { xs = "list<int, 2>" },
    update = function(self) kept = self.xs end,
  })
  local agent = agents:spawn()
  assert(world:tick(1))
  kept:append(3)
  equal(agent.xs:copy(), { 3 })
end

function tests.a_task_can_keep_a_view()
  local world, walkers = support.world_of([[
host: {walk: {task: []}}
vars: {path: {type: "list<int, 4>", default: [1, 2, 3]}}
states: {go: {tree: {task: walk()}, on: {done: rest}}, rest: }
]])
  walkers:bind("walk", {
    data = {},
    start = function(agent, data) data.path = agent.path end,
    update = function(_, _, data) return data.path:remove(1) == 3 or nil end,
  })
  local walker = walkers:spawn()
  for _ = 1, 5 do assert(world:tick(1) and world:load_bytes(world:save_bytes())) end
  assert(walker:is_in("rest") and #walker.path == 0)
end

return tests
