local formic = require("formic")

local support = {}
local files = {}

support.guard = [[
behavior: guard
params: {sight: {default: 20, max: 60}}
globals: {alarm: 0}
inputs: {dist: 100, position: vec2}
vars: {hp: 100, kills: {type: int}, armed: false, mood: 'calm', target: agent, aim: vec3}
events:
  hit: {damage: float}
  hurt: {left: float}
on:
  hit: {do: [hp -= event.damage, target = event.sender, emit hurt(left = hp), "log 'ouch', hp"]}
states:
  calm:
    transitions: [{when: dist < sight + alarm, to: combat}]
    states: {idle: }
  combat:
    update: kills += 1
]]

---@param found any
---@param expected any Tables are compared by their contents.
---@param where string?
function support.equal(found, expected, where)
  where = where or "the value"
  if type(found) == "table" and type(expected) == "table" then
    for _, keys in ipairs({ found, expected }) do
      for key in pairs(keys) do support.equal(found[key], expected[key], where .. "." .. tostring(key)) end
    end
  elseif found ~= expected then
    error(("%s is %s, not %s"):format(where, tostring(found), tostring(expected)), 2)
  end
end

---@param text string
---@param part string
function support.contains(text, part)
  if not tostring(text):find(part, 1, true) then error(("%q lacks %q"):format(tostring(text), part), 2) end
end

---@param part string Of the error.
---@param body function
function support.raises(part, body, ...)
  local fine, problem = pcall(body, ...)
  if fine then error("there was no error such as: " .. part, 2) end
  support.contains(problem, part)
end

---Takes the results of a call that is to give nil and a message.
---@param part string
---@param result any
---@param problem string?
function support.fails(part, result, problem)
  support.equal(result, nil)
  support.contains(problem, part)
end

---@param behavior string|table|nil YAML or a table; by default the guard.
---@return formic.World, formic.Population
function support.world_of(behavior)
  local world = formic.world()
  if type(behavior) == "table" then return world, world:add(assert(formic.behavior(behavior))) end
  return world, world:add(assert(formic.load_text("test.yaml", behavior or support.guard)))
end

---@param path string
---@return string
function support.read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

---@param path string
---@param text string
---@return string path
function support.write(path, text)
  local file = assert(io.open(path, "wb"))
  file:write(text)
  file:close()
  return path
end

---@param ending string
---@return string
function support.new_path(ending)
  local name = os.tmpname()
  files[#files + 1], files[#files + 2] = name, name .. ending
  return name .. ending
end

function support.remove_files()
  for _, path in ipairs(files) do os.remove(path) end
end

---Makes garbage that calls `finalize` when it is collected.
---@param finalize function
---@return any
function support.on_collection(finalize)
  if not jit then return setmetatable({}, { __gc = finalize }) end
  local proxy = newproxy(true)
  getmetatable(proxy).__gc = finalize
  return proxy
end

function support.collect()
  for _ = 1, 3 do collectgarbage() end
end

---@param command string
---@return boolean
function support.succeeds(command)
  local status = os.execute(command)
  return status == true or status == 0
end

return support
