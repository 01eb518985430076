-- A file gives the same results in both Luas, and under any locale.
local formic = require("formic")
local support = require("support")

local contains, equal, fails = support.contains, support.equal, support.fails
local tests = {}

---Runs code in a function of a file, and gives the line that it has printed, or nil and the fault.
---@param code string
---@return string?, string?
local function printed(code)
  local text = "return {vars = {n = 1, zero = 'int'}, update = function(self) " .. code .. "\nend}"
  local program, problem = formic.load_text("test.lua", text)
  if not program then return nil, problem end
  local world = formic.world()
  world:add(program):spawn()
  local fine, fault = world:tick(1)
  return fine and world:logged()[1].text, fault
end

---@param cases string[][] Each has the arguments of `print`, and the line.
local function check(cases)
  for _, case in ipairs(cases) do
    local line, problem = printed(case[1]:find("print") and case[1] or "print(" .. case[1] .. ")")
    equal(line or problem, case[2], case[1])
  end
end

local TEXTS = {
  { "'post' .. self.n, 4 / 2 .. '', 1 .. 2, -self.zero .. '', 4.5 .. 'x'", "post1 2 12 0 4.5x" },
  { "1e15, 2^53, 1e100, 0.1 + 0.2, 1 / 3", "1000000000000000 9007199254740992 1e+100 0.3 0.33333333333333" },
  { "0 / 0, -(0 / 0), 1 / 0, vec2(1, 2.5), tostring(3.0)", "nan nan inf vec2(1, 2.5) 3" },
  { "table.concat({1.0, 2.5, 'a'}, 0.0), string.rep(1.0, 2), #tostring(self.n)", "102.50a 11 1" },
  { "('%s|%4s|%-4s|%.1s|%d|%03x|%c|%%'):format(1.0, 2.5, 'a', 'bc', 3, 255, 65)", "1| 2.5|a   |b|3|0ff|A|%" },
  { "('%.1f %.0f %.0f %g %q %q'):format(0.25, 0.5, 2.5, 4.5, 2.0, 'a\"')", '0.2 0 2 4.5 2 "a\\""' },
  { "tonumber('4.5'), tonumber('4,5'), tonumber('inf'), tonumber('0b1')", "4.5 nil nil nil" },
  { "('a b'):gsub('%w*', 'x')", "x x 2" },
  { "('$a $b $c'):gsub('%$(%a)', {a = 1.0, b = false})", "1 $b $c 3" },
  { "('aaa'):gsub('^a', 2.0), ('abc'):gsub('()(%a)', '%2%1%%%0', 2)", "2aa a1%ab2%bc 2" },
  { "('abc'):gsub('', '-'), ('ab'):gsub('.', function(c) return #c / 1 end)", "-a-b-c- 11 2" },
  { "local s = '' for w in ('a,,b'):gmatch('[^,]*') do s = s .. '<' .. w .. '>' end print(s)", "<a><><b>" },
  { "('abc'):find('', 5), ('abc'):match('()', 4), ('abc'):find('', 4)", "nil 4 4 3" },
  { "'B' < 'a', ('\\228'):upper():byte(), ('\\228'):find('%a')", "true 228 nil" },
  { "load('return 1.0 .. x', 'chunk', 't', {x = 2.0})(), (load('1 +'))", "12 nil" },
}

local ORDERS = {
  { "local s = '' for k in pairs{b = 1, B = 1, a = 1, _ = 1, [2] = 1, [-1.5] = 1} do s = s .. k end print(s)",
    "-1.52B_ab" },
  { "local s = '' for k in next, {d = 1, b = 1, c = 1, a = 1} do s = s .. k end print(s, next({}))",
    "abcd nil" },
  { "local t, s = {a = 1, b = 1, c = 1}, '' for k in next, t do s, t[k], t.b = s .. k end print(s)", "ac" },
  { "local t = {} for i = 1, 9 do t[{i}] = 1 end "
      .. "local s = '' for k in pairs(t) do s = s .. k[1] end print(s)",
    "123456789" },
  { "local t = {'b', 'C', 'a'} table.sort(t) print(table.concat(t))", "Cab" },
  { "local t = {} for i = 1, 1000 do t[i] = i end table.sort(t, function(a, b) return a % 3 < b % 3 end) "
      .. "for i = 2, 1000 do assert(t[i - 1] % 3 < t[i] % 3 or t[i - 1] + 3 == t[i]) end "
      .. "print(t[1], t[1000])",
    "3 998" },
}

function tests.numbers_have_one_text()
  check(TEXTS)
end

function tests.orders_repeat()
  check(ORDERS)
end

function tests.numbers_are_doubles()
  check({
    { "1 / -self.zero, 1 / (#'' * -1), 1 / -math.floor(0.5), 1 / math.ceil(-0.5)", "-inf -inf -inf inf" },
    { "('%.17g'):format(4294967295 * 4294967295), 0xFF, 1 % 0", "1.8446744065119617e+19 255 nan" },
    { "('%.17g'):format(5.5 % 0.1), -1 % 3, 1 % -3, 1 % math.huge", "0.0999999999999997 2 -2 1" },
    { "for i in ipairs{0} do print(1 / ((i - i) * -i)) end", "-inf" },
    { "math.max(0 / 0, 1), math.min(1, 0 / 0), math.modf(-3)", "nan 1 -3 0" },
  })
  fails("no integer representation", printed("print(('%d'):format(2.5))"))
  fails("no integer representation", printed("print(('abc'):sub(1.5))"))
end

function tests.a_file_that_uses_integers_keeps_them_or_is_refused()
  if jit then return fails("test.lua:1: error: '9007199254740993' needs", printed("x = 9007199254740993")) end
  check({
    { "9007199254740993 % 10", "3" },
    { "4294967295 * 4294967295 & 0xFF, 7 // 2, 'post' .. self.n", "1 3 post1" },
    { "math.type(1), math.type(#''), math.type(self.zero), math.type(2^2)", "integer integer integer float" },
  })
end

function tests.maths_gives_the_nearest_double()
  local cases = {
    { "math.sin(1)", "0.8414709848078965" },
    { "math.sin(math.pi)", "1.2246467991473532e-16" },
    { "math.cos(1e22)", "0.52321478539513899" },
    { "math.tan(-2)", "2.1850398632615189" },
    { "math.asin(0.5)", "0.52359877559829893" },
    { "math.acos(-0.5)", "2.0943951023931957" },
    { "math.atan(1, -1)", "2.3561944901923448" },
    { "math.exp(1)", "2.7182818284590451" },
    { "math.log(10)", "2.3025850929940459" },
    { "math.log(243, 3) + math.log10(1000)", "8" },
    { "10^15 + (-2)^3", "999999999999992" },
    { "2^0.25", "1.189207115002721" },
    { "math.tanh(0.5)", "0.46211715726000974" },
  }
  for _, case in ipairs(cases) do case[1] = "('%.17g'):format(" .. case[1] .. ")" end
  check(cases)
end

function tests.lists_behave_alike()
  check({
    { "#{1, nil, 3}, #setmetatable({}, {__len = function() return 7 end}), rawlen({1})", "3 7 1" },
    { "local a, b = {}, {} for i = 1, 99 do a[i], b[100 - i] = i, i end a[64], b[64] = nil print(#a, #b)",
      "63 63" },
    { "local t = {1, 3} table.insert(t, 2, 2) table.insert(t, 4) print(table.remove(t, 1), unpack(t))",
      "1 2 3 4" },
    { "table.pack(nil, nil).n, table.remove({}), table.unpack({1, 2, 3}, 2)", "2 nil 2 3" },
    { "for _, v in ipairs(setmetatable({}, {__index = {'x'}})) do print(v) end", "x" },
  })
  fails("out of bounds", printed("table.insert({}, 3, 1)"))
end

function tests.operators_keep_their_grammar_and_metamethods()
  check({
    { "-2^2, 2^-1, 2^3^2, 1 + 2 .. 3 * 4, 7 % 4 % 2, -#'ab' * 2", "-4 0.5 512 312 1 -4" },
    { "local function two() return 1, 2 end print('a' .. two(), #{two()}, 2 ^ two())", "a1 2 2" },
    { "local s = 1 .. 'b' (print)(s)", "1b" },
    { "local t = {} function t.f(a) return a .. --[[..]] '#' end (print)(t.f'x', [[%]] .. 0x1e+1)",
      "x# %31" },
    { "local function kind(_, b) return type(b) end local t = setmetatable({}, {__concat = kind, "
        .. "__pow = kind, __mod = kind}) print(t .. 1, t ^ 3, 1 % t)", "number number table" },
    { "for i = 1, 2 do if i % 2 == 1 then goto next end print(i) ::next:: end", "2" },
  })
  fails("lua:2: error: test#0 has faulted: attempt to concatenate", printed("\nreturn 'a' .. self.event"))
  fails("attempt to get length of a nil value", printed("return #self.event"))
  fails("attempt to perform arithmetic on a nil value", printed("return self.event ^ 3"))
end

function tests.a_world_has_one_hash()
  local world = formic.world({ seed = 1 })
  world:add(assert(formic.load_text("test.lua", [[
    local seed, seen, later = 1, {}, nil
    local function draw() seed = (seed * 1103515245 + 12345) % 2147483648 return seed end
    return {behavior = "b", vars = {x = 0, slot = "none"}, update = function(self)
      local drawn = draw()
      seen[self], later = {drawn, vec2(drawn, math.sin(drawn)), later}, function() return drawn .. seed end
      self.x, self.slot, total = drawn ^ 0.3, "post" .. math.random(9), (total or 0) + #later()
    end}]]))):create(3)
  for _ = 1, 5 do assert(world:tick(1)) end
  equal(world:hash(), "b8886296037bb4fa")
end

function tests.a_number_is_stored_as_the_nearest_float()
  local _, guards = support.world_of()
  local guard, step = guards:spawn(), 2 ^ -24
  for given, stored in pairs({
    [1 + step] = 1, [1 + 3 * step] = 1 + 4 * step, [-1 - 1.5 * step] = -1 - 2 * step, [2 - step] = 2,
    [1e39] = math.huge, [1.5 * 2 ^ -149] = 2 ^ -148,
  }) do
    guard.hp = given
    equal(guard.hp, stored)
  end
end

if jit then
  function tests.the_games_rounding_reaches_only_its_own_callbacks()
    local ffi = require("ffi")
    pcall(ffi.cdef, "int fegetround(); int fesetround(int);")
    local upward, seen = jit.arch == "x64" and 0x800 or 0x400000, {}
    local function note() seen[#seen + 1] = ffi.C.fegetround() end
    local world, population = support.world_of({ vars = { x = 0 }, update = note })
    local text = "return {update = function() print(1 + 2^-60 == 1) end}"
    world:add(assert(formic.load_text("a.lua", text))):spawn()
    local agent, more = population:spawn(), 1 + 2 ^ -30
    ffi.C.fesetround(upward)
    agent.x = more
    local ticked = world:tick(1)
    note()
    ffi.C.fesetround(0)
    equal({ ticked, agent.x, world:logged()[1].text, seen }, { true, 1, "true", { upward, upward } })
  end
end

---@param body function
local function in_german(body)
  assert(os.setlocale("de_DE"), "LOCPATH must have the locale de_DE")
  local fine, problem = pcall(body)
  local kept = os.setlocale()
  os.setlocale("C")
  assert(fine, problem)
  equal(kept, "de_DE")
end

function tests.the_games_locale_does_not_reach_a_file()
  in_german(function()
    check(TEXTS)
    check(ORDERS)
    local world = formic.world()
    local text = "return {vars = {x = 9}, update = 'x = min(x, ' .. 4.5 .. ')'}"
    local agent = world:add(assert(formic.load_text("test.lua", text))):spawn()
    assert(world:tick(1))
    equal(agent.x, 4.5)
  end)
end

function tests.the_games_callbacks_have_its_locale()
  in_german(function()
    local world = formic.world()
    local population = world:add(assert(formic.load_text("test.lua", [[return {host = {ask = {action = {}}},
      update = {"ask()", function(self) self:ask() print(("%.1f"):format(0.5)) end}}]])))
    local months = {}
    population:bind("ask", function() months[#months + 1] = os.date("!%B", 0) end)
    population:spawn()
    assert(world:tick(1))
    equal({ months, world:logged()[1].text }, { { "Januar", "Januar" }, "0.5" })
    contains(os.date("!%A", 0), "Donnerstag")
  end)
end

return tests
