local formic = require("formic")
local support = require("support")

local equal = support.equal
local tests = {}

local guard = [[
behavior: guard
params: {sight: {default: 20, max: 60, renamed_from: range}}
vars: {mood: 'calm', kills: {type: int, default: -3}, armed: true, aim: {type: vec2, default: [1, 2]}}
events: {hit: {by: agent<guard>}}
host: {sees: {query: [vec2], returns: bool}}
states:
  calm:
    history: deep
    states: {idle: }
    transitions: [{on: hit, random: {combat: 3}}]
  combat:
    tree: {parallel: [{wait: 1s}, {machine: fight}], needs: any}
    states: {fight: {states: {swing: }}}
]]

local function load_guard() return assert(formic.load_text("test.yaml", guard)) end

function tests.declarations_are_plain_tables()
  local about = load_guard():reflection()
  equal(about.variables[1], {
    name = "sight", kind = "param",
    type = { name = "float", base = "float", behavior = "", enumeration = "", parts = {}, capacity = 0 },
    initial = "", default_keys = {}, default_items = {}, when_full = "fault", resource = false,
    default_value = 20, default_symbol = "", max = 60, renamed_from = { "range" },
    place = { file = "test.yaml", line = 2, column = 10 },
  })
  for index, default in ipairs({ 20, "calm", -3, true, formic.vec2(1, 2) }) do
    equal(about.variables[index].default_value, default)
  end
  local by = about.events[1].fields[1]
  equal({ by.kind, by.type.name, by.default_value }, { "field", "agent<guard>", nil })
  local sees = about.host_functions[1]
  equal({ sees.kind, sees.called }, { "query", false })
  equal({ sees.arguments[1].base, sees.result.base }, { "vec2", "bool" })
end

function tests.maps_enums_and_moments_have_their_parts()
  local about = assert(formic.load_text("test.yaml", [[
behavior: archer
enums: {mood: [calm, angry]}
vars:
  counts: {type: "map<mood, int, 2>", default: {angry: 3}, when_full: drop_least}
  seen_at: {type: moment, initial: now}
events: {hit: }
on: {hit: {do: seen_at = now, continue: true}}
]])):reflection()
  equal({ about.kinds, about.enums }, { {}, { { name = "mood", values = { "calm", "angry" } } } })
  local counts, seen_at = about.variables[1], about.variables[2]
  equal({ counts.type.base, counts.type.capacity, counts.type.parts[1].enumeration }, { "map", 2, "mood" })
  equal({ counts.when_full, counts.default_value }, { "drop_least", nil })
  equal(counts.default_keys, { { value = "angry", symbol = "angry" } })
  equal(counts.default_items, { { value = 3, symbol = "" } })
  equal({ seen_at.type.base, seen_at.default_value, seen_at.initial }, { "moment", -math.huge, "now" })
  equal(about.transitions[1].continues, true)
end

function tests.indexes_count_from_one()
  local program = load_guard()
  local about = program:reflection()
  local calm = about.states[2]
  equal({ calm.parent, calm.children, calm.initial, calm.transitions }, { 1, { 3 }, { 3 }, { 1 } })
  equal({ calm.history, calm.restores }, { "deep", nil })
  equal({ about.states[1].parent, program:state_path(1), program:state_path(3) }, { nil, "", "calm.idle" })
  local hit = about.transitions[1]
  equal({ hit.source, hit.kind, hit.events }, { 2, "on", { 1 } })
  equal(hit.routes, { { kind = "to", targets = { 4 }, domain = 1, weight = "3" } })
  local top = about.nodes[about.states[4].tree]
  equal({ top.kind, top.needs, about.nodes[top.children[2]].machine }, { "parallel", 1, 5 })
  for _, wrong in ipairs({ 0, 7, 1.5, "calm" }) do
    support.raises("the index of a state", program.state_path, program, wrong)
  end
end

function tests.what_is_added_for_functions_does_not_show()
  local about = assert(formic.behavior({
    behavior = "guard",
    events = { hit = {} },
    states = {
      { name = "calm", update = function() end, states = { { name = "idle" } } },
      { name = "dazed", states = { { name = "reeling", transitions = { { on = "hit", pop = true } } } } },
    },
    transitions = { { on = "hit", push = "dazed" } },
  })):reflection()
  equal({ #about.variables, #about.events, #about.transitions }, { 0, 1, 2 })
  equal({ about.states[1].transitions, about.states[2].transitions }, { { 1 }, {} })
  equal(#about.transitions[2].routes, 1)
  equal(about.events[1].emitted, true)
end

function tests.shows_resources_defer_and_the_settings_of_nodes()
  local about = assert(formic.load_text("worker.yaml", [[
resources: {seats: 2}
events: {wage: }
defer: [wage]
tree: {claim: {wait_for: wage, when: true, do: log 1}, of: seats, priority: 3,
       patience: 2s, id: sit, finally: log 2}
]])):reflection()
  local wait, claim = about.nodes[1], about.nodes[2]
  equal({ about.variables[1].resource, about.states[1].defer, about.transitions }, { true, { "wage" }, {} })
  equal({ wait.code, wait.when, wait.actions }, { "wage", "true", "log 1" })
  equal({ claim.priority, claim.patience, claim.id, claim.finally, claim.memory },
    { "3", "2s", "sit", "log 2", false })
end

function tests.every_field_is_annotated()
  local annotations = support.read("bindings/lua/library/formic.lua")
  local about = load_guard():reflection()
  for class, item in pairs({
    Reflection = about,
    ReflectedVariable = about.variables[1],
    ReflectedEvent = about.events[1],
    ReflectedFunction = about.host_functions[1],
    ReflectedState = about.states[2],
    ReflectedTransition = about.transitions[1],
    ReflectedRoute = about.transitions[1].routes[1],
    ReflectedNode = about.nodes[3],
  }) do
    local fields = annotations:match("@class formic%." .. class .. "\n(.-)\n\n")
    for name in pairs(item) do support.contains(fields, "@field " .. name .. " ") end
    for name, kind in fields:gmatch("@field (%S+) (%S+)") do
      assert(item[name] ~= nil or kind:find("%?$") or kind:find("nil$"), name)
    end
  end
end

function tests.the_manuals_example_runs()
  local page = support.read("docs/reflection.md")
  local lines = {}
  local globals = setmetatable({
    print = function(line) lines[#lines + 1] = line .. "\n" end,
    require = function()
      return { load = function(name) return formic.load_text(name, page:match("```yaml\n(.-)```")) end }
    end,
  }, { __index = _G })
  assert(load(page:match("```lua\n(.-)```"), "=manual", "t", globals))()
  equal(table.concat(lines), page:match("```text\n(.-)```"))
end

return tests
